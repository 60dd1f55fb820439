#include "track/learn/regression.hpp"

namespace deadeye::detail {
namespace {

// Samples fade over this many: a minute or two of a match.
constexpr double fading_samples = 16'384;

/// How many samples it takes to outweigh the belief that a feature does not matter. Successive samples overlap, so
/// these are large. They are least for what physics says must matter, and greatest for what only may.
struct FeaturePrior {
    std::size_t from_byte;  ///< It holds from here in Features, up to the next.
    double samples;
};
constexpr std::size_t level_features_offset = offsetof(Features, level);
constexpr std::array<FeaturePrior, 8> feature_priors{{
    {offsetof(MotionFeatures, velocity), 250},
    {offsetof(MotionFeatures, mean_differences) + sizeof(Vec3f), 2000},
    {offsetof(MotionFeatures, bias), 750},
    {offsetof(Features, rival), 6000},
    {offsetof(Features, gaze), 1800},
    {level_features_offset + offsetof(LevelFeatures, whiskers), 900},
    {level_features_offset + offsetof(LevelFeatures, deflections), 200},
    {level_features_offset + offsetof(LevelFeatures, grounded), 900},
}};

MeanVelocities apply_weights(const float* features, std::span<const float> weights) {
    std::array<float, padded_output_count> sums;
    run_job(jobs::MatrixProduct{.left = features,
                                .left_column_step = 1,
                                .right = weights.data(),
                                .result = sums.data(),
                                .rows = 1,
                                .depth = weights.size() / padded_output_count,
                                .columns = padded_output_count});
    MeanVelocities change;
    std::memcpy(static_cast<void*>(&change), sums.data(), sizeof(change));
    return change;
}

}  // namespace

MeanVelocities Regression::predict(const FeatureVector& features) const {
    return apply_weights(features.data(), weights_);
}

MeanVelocities Regression::predict_from_motion(const MotionFeatures& features) const {
    return apply_weights(reinterpret_cast<const float*>(&features), motion_weights_);
}

void Regression::add(const FeatureVector& features, const MeanVelocities& change, double weight,
                     std::uint32_t stored_samples) {
    Fit::Sample sample;
    copy_to(features, sample.begin());
    copy_to(bits_as<std::array<float, output_count>>(change), &sample[feature_count]);
    fit_.add(sample, weight);
    // A fit changes little once it rests on many samples, so it is made less and less often.
    constexpr std::uint32_t min_refit_interval = 16;
    constexpr std::uint32_t samples_per_extra_interval = 32;
    ++since_refit_;
    if (since_refit_ < min_refit_interval + stored_samples / samples_per_extra_interval) return;
    refit(1 - since_refit_ / fading_samples);
}

/// Solves for both sets of weights, and then keeps only the fraction `retained` of the evidence.
void Regression::refit(double retained) {
    std::array<double, feature_count> samples;
    for (const FeaturePrior& prior : feature_priors)
        std::fill(samples.data() + prior.from_byte / sizeof(float), samples.data() + feature_count, prior.samples);
    const NormalEquations equations = fit_.refit(scratch_, samples, retained);
    equations.solve(feature_count, weights_.data(), padded_output_count);
    equations.solve(motion_feature_count, motion_weights_.data(), padded_output_count);
    since_refit_ = 0;
}

}  // namespace deadeye::detail
