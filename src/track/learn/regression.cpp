#include "track/learn/regression.hpp"

namespace deadeye::detail {
namespace {

// Episodes fade over this many: a minute or two of a match.
constexpr double episode_span = 16'384;

/// How many samples it takes to outweigh the belief that an input does not matter. Successive samples overlap, so these
/// are large. They are least for what physics says must matter, and greatest for what only may.
struct Prior {
    std::size_t from_byte;  ///< It holds from here in Inputs, up to the next.
    double samples;
};
constexpr std::size_t level_start = offsetof(Inputs, level);
constexpr std::array<Prior, 8> priors{{
    {offsetof(MotionInputs, velocity), 250},
    {offsetof(MotionInputs, drifts) + sizeof(Vec3f), 2000},
    {offsetof(MotionInputs, constant), 750},
    {offsetof(Inputs, rival), 6000},
    {offsetof(Inputs, view), 1800},
    {level_start + offsetof(LevelInputs, whiskers), 900},
    {level_start + offsetof(LevelInputs, deflections), 200},
    {level_start + offsetof(LevelInputs, grounded), 900},
}};

Outcome product(const float* inputs, std::span<const float> weights) {
    std::array<float, padded_outcome_size> sums;
    run_job(jobs::MatrixProduct{.left = inputs,
                                .left_column_step = 1,
                                .right = weights.data(),
                                .result = sums.data(),
                                .rows = 1,
                                .depth = weights.size() / padded_outcome_size,
                                .columns = padded_outcome_size});
    Outcome change;
    std::memcpy(static_cast<void*>(&change), sums.data(), sizeof(change));
    return change;
}

}  // namespace

Outcome Regression::operator()(const InputRow& inputs) const { return product(inputs.data(), weights_); }

Outcome Regression::from_motion(const MotionInputs& inputs) const {
    return product(reinterpret_cast<const float*>(&inputs), motion_weights_);
}

void Regression::add(const InputRow& inputs, const Outcome& change, double weight, std::uint32_t episodes) {
    Fit::Sample sample;
    copy_to(inputs, sample.begin());
    copy_to(bits_as<std::array<float, outcome_size>>(change), &sample[input_count]);
    fit_.add(sample, weight);
    // A fit changes little once it rests on many episodes, so it is made less and less often.
    constexpr std::uint32_t least_between_refits = 16, episodes_per_delay = 32;
    if (++since_refit_ < least_between_refits + episodes / episodes_per_delay) return;
    refit(1 - since_refit_ / episode_span);
}

void Regression::refit(double kept) {
    std::array<double, input_count> samples;
    for (const Prior& prior : priors)
        std::fill(samples.data() + prior.from_byte / sizeof(float), samples.data() + input_count, prior.samples);
    const NormalEquations equations = fit_.refit(room_, samples, kept);
    equations.solve(input_count, weights_.data(), padded_outcome_size);
    equations.solve(motion_input_count, motion_weights_.data(), padded_outcome_size);
    since_refit_ = 0;
}

}  // namespace deadeye::detail
