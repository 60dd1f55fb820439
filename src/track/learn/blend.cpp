#include "track/learn/blend.hpp"

namespace deadeye::detail {
namespace {

/// The blend starts from these shares of the experts' corrections, and learns how to depart from that.
struct StartingShare {
    std::size_t expert;
    float share;
};
constexpr std::array<StartingShare, 6> starting_shares{{
    // The network and the regression are about as good, and err in different ways.
    {Expert::network, 0.45F},
    // The network has found most of what these know.
    {Expert::move_surprise, 0.2F},
    {Expert::move_repeat, 0.15F},
    // Only these know the place, so between them they count for most.
    {Expert::place_surprise, 0.2F},
    {Expert::close_place_surprise, 0.25F},
    {Expert::close_place_repeat, 0.15F},
}};
// Successive trials overlap and say much the same, so it takes this many samples to outweigh that start.
constexpr double starting_samples = 800;
// Trials fade over this many, which is soon enough to follow the experts as they improve.
constexpr double trial_span = 2048;
constexpr std::uint32_t trials_per_refit = 16;

}  // namespace

void Blender::blend(Opinions& opinions) const {
    opinions.presumed = opinions.regressed;
    for (const auto& [expert, share] : starting_shares) add_to(opinions.presumed, opinions.corrections[expert], share);
    opinions.blended = opinions.presumed;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (std::size_t expert = 0; expert < Expert::count; ++expert) {
            const Vec3f& correction = opinions.corrections[expert][k];
            const float weight = weights_[k][across][expert];
            opinions.blended[k] +=
                {correction.x * weight, correction.y * weight, correction.z * weights_[k][vertical][expert]};
        }
    }
}

void Blender::add(const Opinions& opinions, std::size_t horizon, const Vec3f& truth, double weight) {
    for (const auto axis : {&Vec3f::x, &Vec3f::y, &Vec3f::z}) {
        Fit::Sample sample;
        for (std::size_t expert = 0; expert < Expert::count; ++expert)
            sample[expert] = opinions.corrections[expert][horizon].*axis;
        sample.back() = truth.*axis - opinions.presumed[horizon].*axis;
        fits_[horizon][axis == &Vec3f::z ? vertical : across].add(sample, weight);
    }
}

void Blender::finish_trial() {
    if (++trials_ % trials_per_refit == 0) refit(1 - trials_per_refit / trial_span);
}

void Blender::refit(double kept) {
    Fit::Cells room;
    std::array<double, Expert::count> priors;
    priors.fill(starting_samples);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (const Plane plane : {across, vertical})
            fits_[k][plane].refit(room, priors, kept).solve(Expert::count, weights_[k][plane].data(), 1);
    }
}

}  // namespace deadeye::detail
