#pragma once

// A linear model from the features to how the mean velocity will change, by ridge regression. It is solved exactly, and
// so is useful after a few seconds of samples, long before the neural network is.
//
// It learns the change, and not the velocity, so that its penalty pulls towards dead reckoning and not towards rest.

#include "track/learn/observation.hpp"
#include "track/learn/ridge.hpp"

namespace deadeye::detail {

/// Valid when zeroed, and then it says that nothing changes.
class Regression {
public:
    /// Takes one sample. The more `stored_samples` there are, the less often it solves again.
    void add(const FeatureVector& features, const MeanVelocities& change, double weight, std::uint32_t stored_samples);

    [[nodiscard]] MeanVelocities predict(const FeatureVector& features) const;
    /// The best model of the motion features alone, for when there is no time to gather the rest.
    [[nodiscard]] MeanVelocities predict_from_motion(const MotionFeatures& features) const;

private:
    friend class ModelFile;
    using Fit = Ridge<feature_count, output_count>;

    void refit(double retained);

    // Each has a row for each feature.
    std::array<float, feature_count * padded_output_count> weights_;
    std::array<float, motion_feature_count * padded_output_count> motion_weights_;
    Fit fit_;
    Fit::Matrix scratch_;
    std::uint32_t since_refit_;  ///< Samples.
};

}  // namespace deadeye::detail
