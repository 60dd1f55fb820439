#include "track/learn/network.hpp"

#include "math/random.hpp"

namespace deadeye::detail {
namespace {

using Floats = Pack<float>;
constexpr float learning_rate = 2e-3F, weight_decay = 0.2F;

/// sum += row * weight
template <std::size_t size>
void add_scaled(std::array<float, size>& sum, const std::array<float, size>& row, float weight) {
    using N = Twin<Floats>;
    for (std::size_t i = 0; i < size; i += width_of<N>) store(&sum[i], load<N>(&sum[i]) + load<N>(&row[i]) * N(weight));
}

Vec3f velocity_of(const Features& features) { return {features[0], features[1], features[2]}; }

}  // namespace

void Network::reset() {
    std::memset(static_cast<void*>(this), 0, sizeof(*this));
    for (std::uint32_t i = 0; i <= feature_count; ++i) {
        for (std::uint32_t j = 0; j < hidden; ++j) {
            const std::uint32_t word = random_words(0, i, j).first;
            weights_.first[i][j] = (unit_interval<float>(&word) - 0.5F) * 0.4F;
        }
    }
}

void Network::measure(const Example& example) {
    measured_ = smaller(measured_ + 1, 8192.0F);
    const Features& features = *example.features;
    for (std::size_t i = 0; i < feature_count; ++i)
        feature_squares_[i] += (features[i] * features[i] - feature_squares_[i]) / measured_;
    // Every feature is a speed. One that is nearly always zero is not blown up to the size of the rest.
    for (std::size_t i = 0; i < feature_count; ++i)
        feature_scales_[i] = 1 / sqrt(feature_squares_[i] + 1e-3F * feature_squares_[0] + FLT_MIN);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const Vec3f change = (*example.outcome)[k] - velocity_of(features);
        outcome_squares_[k] += (dot(change, change) / 3 - outcome_squares_[k]) / measured_;
    }
}

Network::Pass Network::forward(const Weights& weights, const Features& features) const {
    Pass pass{};
    for (std::size_t i = 0; i < feature_count; ++i)
        pass.input[i] = std::clamp(features[i] * feature_scales_[i], -8.0F, 8.0F);
    pass.input.back() = 1;
    for (std::size_t i = 0; i <= feature_count; ++i) add_scaled(pass.activation, weights.first[i], pass.input[i]);
    for (std::size_t j = 0; j < hidden; ++j)
        add_scaled(pass.output, weights.second[j],
                   pass.activation[j] = (pass.activation[j] + abs(pass.activation[j])) / 2);
    return pass;
}

Outcome Network::operator()(const Features& features) const {
    auto outcome = std::bit_cast<Outcome>(forward(averaged_, features).output);
    for (std::size_t k = 0; k < horizon_count; ++k)
        outcome[k] = velocity_of(features) + outcome[k] * sqrt(outcome_squares_[k]);
    return outcome;
}

void Network::train(std::span<const Example> batch) {
    for (const Example& example : batch) {
        const Pass pass = forward(weights_, *example.features);
        auto errors = std::bit_cast<Outcome>(pass.output);
        for (std::size_t k = 0; k < horizon_count; ++k) {
            errors[k] -= ((*example.outcome)[k] - velocity_of(*example.features)) / sqrt(outcome_squares_[k] + FLT_MIN);
            // A collision or a knock-back should not count as dozens of ordinary lessons.
            errors[k] = errors[k] / sqrt(1 + dot(errors[k], errors[k]) / 9.0F);
        }
        const auto error = std::bit_cast<Outputs>(errors);
        Hidden blame{};
        for (std::size_t j = 0; j < hidden; ++j) {
            if (pass.activation[j] == 0) continue;
            add_scaled(gradient_.second[j], error, pass.activation[j]);
            std::array<float, 4> sums{};
            for (std::size_t k = 0; k < outputs; ++k) sums[k % 4] += weights_.second[j][k] * error[k];
            blame[j] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        }
        for (std::size_t i = 0; i <= feature_count; ++i) add_scaled(gradient_.first[i], blame, pass.input[i]);
    }

    steps_ = smaller(steps_ + 1, 4096.0F);
    const Floats rate(learning_rate), kept(1 - learning_rate * weight_decay), energy_share(larger(1 / steps_, 0.005F)),
        average_share(larger(smaller(8 / steps_, 1.0F), 0.01F));
    // Tiny terms keep idle units out of the denormals, which are slow, and which some hosts flush.
    const Floats tiny(1e-12F);
    const auto step = [&](auto layer) {
        for (std::size_t row = 0; row < (weights_.*layer).size(); ++row) {
            for (std::size_t i = 0; i < (weights_.*layer)[row].size(); i += width_of<Floats>) {
                const auto at = [&](Weights& weights) { return &(weights.*layer)[row][i]; };
                const Floats gradient = load<Floats>(at(gradient_)) + tiny, energy = load<Floats>(at(energy_)),
                             average = load<Floats>(at(averaged_));
                const Floats momentum = load<Floats>(at(momentum_)) * Floats(0.9F) + gradient * Floats(0.1F),
                             new_energy = energy + (gradient * gradient - energy) * energy_share;
                const Floats weight =
                    load<Floats>(at(weights_)) * kept - rate * momentum / sqrt(new_energy + Floats(1e-8F));
                store(at(gradient_), Floats(0)), store(at(momentum_), momentum), store(at(energy_), new_energy);
                store(at(weights_), weight), store(at(averaged_), average + (weight - average) * average_share);
            }
        }
    };
    step(&Weights::first);
    step(&Weights::second);
}

}  // namespace deadeye::detail
