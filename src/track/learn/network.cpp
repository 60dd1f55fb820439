#include "track/learn/network.hpp"

#include "math/random.hpp"

namespace deadeye::detail {
namespace {

using Floats = Pack<float>;

// Three times Adam's usual rate, since a match gives few steps. The mean of the weights takes out the jitter.
constexpr float learning_rate = 3e-3F;
// Decay is strong while there are so few episodes that the network could learn them by heart, and then tends to this.
constexpr float weight_decay = 0.2F;
constexpr float early_decay_episodes = 1000, most_early_decay = 5;
// About the inverse root of a layer's width, which keeps the size of the units from one layer to the next.
constexpr float widest_first_weight = 0.15F;
// In deviations. A collision or a knock-back should not count as dozens of ordinary lessons.
constexpr float widest_input = 8, widest_error = 1.5F;
// Scales follow as many episodes as are remembered.
constexpr float most_measured = 8192;
// Adam's energy, and the weights that predict, are means over about this many steps.
constexpr float averaged_steps = 200;
// While the network is young, that mean is over the last eighth of its steps.
constexpr float young_average_rate = 8;
constexpr float least_variance = 1e-30F;

}  // namespace

void Network::reset() {
    std::memset(static_cast<void*>(this), 0, sizeof(*this));
    // The last layer starts at 0, and so does what the network says.
    for (std::uint32_t i = 0; i < starts[layer_count - 1]; ++i) {
        const std::uint32_t word = random_words(Draw::first_weight, i, 0U).first;
        weights_[i] = (unit_interval<float>(&word) - 0.5F) * 2 * widest_first_weight;
    }
}

void Network::measure(const InputRow& inputs, const Outcome& change) {
    measured_ = min(measured_ + 1, most_measured);
    const float share = 1 / measured_;
    // Every input is a speed. One that hardly varies is not blown up to the size of the rest.
    constexpr float least_share_of_speed = 1e-3F;
    const float floor =
        least_share_of_speed * (input_variances_[0] + input_means_[0] * input_means_[0]) + least_variance;
    for (std::size_t i = 0; i < input_count; ++i) {
        const float deviation = inputs[i] - input_means_[i];
        input_means_[i] += deviation * share;
        input_variances_[i] += (deviation * (inputs[i] - input_means_[i]) - input_variances_[i]) * share;
        input_scales_[i] = 1 / sqrt(input_variances_[i] + floor);
    }
    for (std::size_t k = 0; k < horizon_count; ++k)
        change_variances_[k] += (dot(change[k], change[k]) / 3 - change_variances_[k]) * share;
}

void Network::standardise(const InputRow& inputs, float* units) const {
    for (std::size_t i = 0; i < input_count; i += width_of<Floats>) {
        const Floats unit =
            (load<Floats>(&inputs[i]) - load<Floats>(&input_means_[i])) * load<Floats>(&input_scales_[i]);
        store(units + i, max(min(unit, Floats(widest_input)), Floats(-widest_input)));
    }
    units[offsetof(MotionInputs, constant) / sizeof(float)] = 1;
}

void Network::run_layer(const Weights& weights, std::size_t layer, const float* before, float* after,
                        std::size_t rows) {
    const std::size_t width = widths[layer + 1];
    run_job(jobs::MatrixProduct{.left = before,
                                .left_row_step = widths[layer],
                                .left_column_step = 1,
                                .right = &weights[starts[layer]],
                                .result = after,
                                .rows = rows,
                                .depth = widths[layer],
                                .columns = width});
    if (layer + 1 == layer_count) return;
    for (std::size_t i = 0; i < rows * width; i += width_of<Floats>)
        store(after + i, max(load<Floats>(after + i), Floats(0)));
    for (std::size_t row = 1; row <= rows; ++row) after[row * width - 1] = 1;
}

Outcome Network::operator()(const InputRow& inputs) const {
    std::array<Units<1>, layer_count + 1> units;
    standardise(inputs, units[0].data());
    for (std::size_t layer = 0; layer < layer_count; ++layer)
        run_layer(averaged_, layer, units[layer].data(), units[layer + 1].data(), 1);
    Outcome change;
    std::memcpy(static_cast<void*>(&change), units.back().data(), sizeof(change));
    for (std::size_t k = 0; k < horizon_count; ++k) change[k] = change[k] * sqrt(change_variances_[k]);
    return change;
}

/// The slope of the pseudo-Huber loss.
void Network::find_errors(const Batch& batch) {
    errors_ = units_.back();
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const float scale = 1 / sqrt(change_variances_[k] + least_variance);
        for (std::size_t row = 0; row < batch_size; ++row) {
            Vec3f& error = reinterpret_cast<Outcome&>(errors_[row * padded_outcome_size])[k];
            error -= batch.changes[row][k] * scale;
            error = error * (1 / sqrt(1 + dot(error, error) / (widest_error * widest_error)));
        }
    }
}

/// From the errors of a layer's outputs: its gradient, and the errors of its inputs.
void Network::pass_back(std::size_t layer) {
    const std::size_t before = widths[layer];
    const std::size_t after = widths[layer + 1];
    run_job(jobs::MatrixProduct{.left = units_[layer].data(),
                                .left_row_step = 1,
                                .left_column_step = before,
                                .right = errors_.data(),
                                .result = &gradient_[starts[layer]],
                                .rows = before,
                                .depth = batch_size,
                                .columns = after});
    if (layer == 0) return;

    // Turning the errors on their side is far cheaper than turning the weights.
    for (std::size_t row = 0; row < batch_size; ++row) {
        for (std::size_t i = 0; i < after; ++i) transposed_[i * batch_size + row] = errors_[row * after + i];
    }
    run_job(jobs::MatrixProduct{.left = &weights_[starts[layer]],
                                .left_row_step = after,
                                .left_column_step = 1,
                                .right = transposed_.data(),
                                .result = blame_.data(),
                                .rows = before,
                                .depth = after,
                                .columns = batch_size});
    for (std::size_t row = 0; row < batch_size; ++row) {
        for (std::size_t i = 0; i < before; ++i) errors_[row * before + i] = blame_[i * batch_size + row];
        errors_[row * before + before - 1] = 0;
    }
    for (std::size_t i = 0; i < batch_size * before; i += width_of<Floats>)
        store(&errors_[i], select(load<Floats>(&units_[layer][i]) > Floats(0), load<Floats>(&errors_[i]), Floats(0)));
}

void Network::train(const Batch& batch) {
    for (std::size_t row = 0; row < batch_size; ++row) standardise(batch.inputs[row], &units_[0][row * input_count]);
    for (std::size_t layer = 0; layer < layer_count; ++layer)
        run_layer(weights_, layer, units_[layer].data(), units_[layer + 1].data(), batch_size);
    find_errors(batch);
    for (std::size_t layer = layer_count; layer-- > 0;) pass_back(layer);

    constexpr float most_steps = 1e6;
    steps_ = min(steps_ + 1, most_steps);
    age_ = min(age_ + 1, most_steps);
    const float decay = weight_decay + early_decay_episodes / (measured_ + early_decay_episodes / most_early_decay);
    run_job(jobs::AdamStep{.gradient = gradient_.data(),
                           .weights = weights_.data(),
                           .averaged = averaged_.data(),
                           .momentum = momentum_.data(),
                           .energy = energy_.data(),
                           .count = weights_.size(),
                           .rate = learning_rate,
                           .kept = 1 - learning_rate * decay,
                           .energy_share = max(1 / steps_, 1 / averaged_steps),
                           .average_share = std::clamp(young_average_rate / age_, 1 / averaged_steps, 1.0F)});
}

}  // namespace deadeye::detail
