#include "track/learn/ensemble.hpp"

namespace deadeye::detail {
namespace {

/// The ensemble starts from these weights, and 0 for the other experts, and learns how to depart from that.
struct StartingWeight {
    std::size_t expert;
    float weight;
};
constexpr std::array<StartingWeight, 6> starting_weights{{
    // The neural network and the regression are about as good, and err in different ways.
    {Expert::neural_network, 0.45F},
    // The neural network has found most of what these know.
    {Expert::motion_residual, 0.2F},
    {Expert::motion_repeat, 0.15F},
    // Only these know the map, so between them they count for most.
    {Expert::position_residual, 0.2F},
    {Expert::close_position_residual, 0.25F},
    {Expert::close_position_repeat, 0.15F},
}};

}  // namespace

void Ensemble::combine(ExpertPredictions& predictions) const {
    predictions.prior = predictions.regression;
    for (const auto& [expert, weight] : starting_weights)
        add_scaled(predictions.prior, predictions.corrections[expert], weight);
    predictions.combined = predictions.prior;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (std::size_t expert = 0; expert < Expert::count; ++expert) {
            const Vec3f& correction = predictions.corrections[expert][k];
            const float weight = weights_[k][horizontal][expert];
            const float vertical_weight = weights_[k][vertical][expert];
            predictions.combined[k] += {correction.x * weight, correction.y * weight, correction.z * vertical_weight};
        }
    }
}

void Ensemble::add(const ExpertPredictions& predictions, std::size_t horizon, const Vec3f& truth, double weight) {
    assert(horizon < horizon_count);
    for (const auto axis : {&Vec3f::x, &Vec3f::y, &Vec3f::z}) {
        Fit::Sample sample;
        for (std::size_t expert = 0; expert < Expert::count; ++expert)
            sample[expert] = predictions.corrections[expert][horizon].*axis;
        sample.back() = truth.*axis - predictions.prior[horizon].*axis;
        fits_[horizon][axis == &Vec3f::z ? vertical : horizontal].add(sample, weight);
    }
}

void Ensemble::finish_evaluation() {
    // Evaluations fade over this many, which is soon enough to follow the experts as they improve.
    constexpr double fading_evaluations = 2048;
    // One evaluation hardly moves the fit, so the cost of solving it is shared among this many.
    constexpr std::uint32_t evaluations_per_refit = 16;
    ++evaluations_;
    if (evaluations_ % evaluations_per_refit == 0) refit(1 - evaluations_per_refit / fading_evaluations);
}

/// Solves for the weights, and then keeps only the fraction `retained` of the evidence.
void Ensemble::refit(double retained) {
    // Successive evaluations overlap and say much the same, so it takes this many to outweigh the starting weights.
    constexpr double prior_samples = 800;
    Fit::Matrix scratch;
    std::array<double, Expert::count> priors;
    priors.fill(prior_samples);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (const Direction direction : {horizontal, vertical}) {
            const NormalEquations equations = fits_[k][direction].refit(scratch, priors, retained);
            equations.solve(Expert::count, weights_[k][direction].data(), 1);
        }
    }
}

}  // namespace deadeye::detail
