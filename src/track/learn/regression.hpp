#pragma once

#include "track/learn/ridge.hpp"
#include "track/learn/situation.hpp"

namespace deadeye::detail {

/// A linear model from the inputs to how the mean velocity will change. It learns the change, and not the velocity, so
/// that its penalty pulls towards dead reckoning and not towards rest. Valid when zeroed.
class Regression {
public:
    /// `episodes` is how many are remembered.
    void add(const InputRow& inputs, const Outcome& change, double weight, std::uint32_t episodes);

    [[nodiscard]] Outcome operator()(const InputRow& inputs) const;
    /// The best model of the motion inputs alone, for when there is no time to gather the rest.
    [[nodiscard]] Outcome from_motion(const MotionInputs& inputs) const;

private:
    friend class ModelFile;
    using Fit = Ridge<input_count, outcome_size>;

    void refit(double kept);

    std::array<float, input_count * padded_outcome_size> weights_;
    std::array<float, motion_input_count * padded_outcome_size> motion_weights_;
    Fit fit_;
    Fit::Cells room_;
    std::uint32_t since_refit_;
};

}  // namespace deadeye::detail
