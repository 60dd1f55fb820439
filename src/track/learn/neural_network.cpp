#include "track/learn/neural_network.hpp"

#include "math/random.hpp"

namespace deadeye::detail {
namespace {

using Floats = Pack<float>;

// Three times Adam's usual rate, since a match gives few steps. The mean of the weights takes out the jitter.
constexpr float network_learning_rate = 3e-3F;
// Decay is strong while there are so few samples that the network could learn them by heart, and then tends to this.
constexpr float weight_decay = 0.2F;
constexpr float early_decay_samples = 1000;
constexpr float max_early_decay = 5;
// About the inverse root of a layer's width, which keeps the size of the units from one layer to the next.
constexpr float max_initial_weight = 0.15F;
// A collision or a knock-back should not count as dozens of ordinary samples. So features are clamped to the first of
// these, and errors count for less beyond the second. Both are in standard deviations.
constexpr float max_deviations = 8;
constexpr float huber_threshold = 1.5F;
// Scales follow as many samples as are stored.
constexpr float max_scale_samples = 8192;
// Adam's second moment, and the weights that predict, are means over about this many steps.
constexpr float averaged_steps = 200;
// While the network is young, that mean is over the last eighth of its steps.
constexpr float young_average_rate = 8;
// This is added so that nothing is divided by 0.
constexpr float min_variance = 1e-30F;

}  // namespace

void NeuralNetwork::reset() {
    std::memset(static_cast<void*>(this), 0, sizeof(*this));
    // The last layer starts at 0, and so does what the network says.
    for (std::uint32_t i = 0; i < layer_starts[layer_count - 1]; ++i) {
        const std::uint32_t word = random_words(LearnerSeed::initial_weight, i, 0U).first;
        weights_[i] = (unit_interval<float>(&word) - 0.5F) * 2 * max_initial_weight;
    }
}

void NeuralNetwork::update_scales(const FeatureVector& features, const MeanVelocities& change) {
    scale_samples_ = min(scale_samples_ + 1, max_scale_samples);
    const float fraction = 1 / scale_samples_;
    // Every feature is a speed, and the first is the forward speed. One that varies far less than that is not blown up
    // to the size of the rest.
    constexpr float min_fraction_of_speed = 1e-3F;
    const float variance_floor =
        min_fraction_of_speed * (feature_variances_[0] + feature_means_[0] * feature_means_[0]) + min_variance;
    for (std::size_t i = 0; i < feature_count; ++i) {
        const float deviation = features[i] - feature_means_[i];
        feature_means_[i] += deviation * fraction;
        feature_variances_[i] += (deviation * (features[i] - feature_means_[i]) - feature_variances_[i]) * fraction;
        feature_scales_[i] = 1 / sqrt(feature_variances_[i] + variance_floor);
    }
    for (std::size_t k = 0; k < horizon_count; ++k)
        change_variances_[k] += (dot(change[k], change[k]) / 3 - change_variances_[k]) * fraction;
}

void NeuralNetwork::standardise(const FeatureVector& features, float* activations) const {
    for (std::size_t i = 0; i < feature_count; i += width_of<Floats>) {
        const Floats activation =
            (load<Floats>(&features[i]) - load<Floats>(&feature_means_[i])) * load<Floats>(&feature_scales_[i]);
        store(activations + i, max(min(activation, Floats(max_deviations)), Floats(-max_deviations)));
    }
    activations[offsetof(MotionFeatures, bias) / sizeof(float)] = 1;
}

void NeuralNetwork::run_layer(const Weights& weights, std::size_t layer, const float* before, float* after,
                              std::size_t rows) {
    assert(layer < layer_count && rows <= batch_size);
    const std::size_t width = widths[layer + 1];
    run_job(jobs::MatrixProduct{.left = before,
                                .left_row_step = widths[layer],
                                .left_column_step = 1,
                                .right = &weights[layer_starts[layer]],
                                .result = after,
                                .rows = rows,
                                .depth = widths[layer],
                                .columns = width});
    if (layer + 1 == layer_count) return;
    // A hidden layer is rectified, and its last unit becomes the bias of the next.
    for (std::size_t i = 0; i < rows * width; i += width_of<Floats>)
        store(after + i, max(load<Floats>(after + i), Floats(0)));
    for (std::size_t row = 1; row <= rows; ++row) after[row * width - 1] = 1;
}

MeanVelocities NeuralNetwork::predict(const FeatureVector& features) const {
    std::array<Activations<1>, layer_count + 1> activations;
    standardise(features, activations[0].data());
    for (std::size_t layer = 0; layer < layer_count; ++layer)
        run_layer(averaged_, layer, activations[layer].data(), activations[layer + 1].data(), 1);
    MeanVelocities change;
    std::memcpy(static_cast<void*>(&change), activations.back().data(), sizeof(change));
    for (std::size_t k = 0; k < horizon_count; ++k) change[k] = change[k] * sqrt(change_variances_[k]);
    return change;
}

/// Sets `errors_` to the slope of the pseudo-Huber loss by each output.
void NeuralNetwork::set_output_errors(const Batch& batch) {
    errors_ = activations_.back();
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const float scale = 1 / sqrt(change_variances_[k] + min_variance);
        for (std::size_t row = 0; row < batch_size; ++row) {
            Vec3f& error = reinterpret_cast<MeanVelocities&>(errors_[row * padded_output_count])[k];
            error -= batch.changes[row][k] * scale;
            error = error * (1 / sqrt(1 + dot(error, error) / (huber_threshold * huber_threshold)));
        }
    }
}

/// From the errors of a layer's outputs, works out its gradient, and replaces them with the errors of its inputs.
void NeuralNetwork::backpropagate(std::size_t layer) {
    const std::size_t before = widths[layer];
    const std::size_t after = widths[layer + 1];
    run_job(jobs::MatrixProduct{.left = activations_[layer].data(),
                                .left_row_step = 1,
                                .left_column_step = before,
                                .right = errors_.data(),
                                .result = &gradient_[layer_starts[layer]],
                                .rows = before,
                                .depth = batch_size,
                                .columns = after});
    if (layer == 0) return;

    // Transposing the errors is far cheaper than transposing the weights.
    for (std::size_t row = 0; row < batch_size; ++row) {
        for (std::size_t i = 0; i < after; ++i) transposed_[i * batch_size + row] = errors_[row * after + i];
    }
    run_job(jobs::MatrixProduct{.left = &weights_[layer_starts[layer]],
                                .left_row_step = after,
                                .left_column_step = 1,
                                .right = transposed_.data(),
                                .result = input_errors_.data(),
                                .rows = before,
                                .depth = after,
                                .columns = batch_size});
    for (std::size_t row = 0; row < batch_size; ++row) {
        for (std::size_t i = 0; i < before; ++i) errors_[row * before + i] = input_errors_[i * batch_size + row];
        // The bias is held at 1, so no error goes back through it.
        errors_[row * before + before - 1] = 0;
    }
    // Nor does any go through a unit that was rectified to 0.
    for (std::size_t i = 0; i < batch_size * before; i += width_of<Floats>)
        store(&errors_[i],
              select(load<Floats>(&activations_[layer][i]) > Floats(0), load<Floats>(&errors_[i]), Floats(0)));
}

void NeuralNetwork::train(const Batch& batch) {
    for (std::size_t row = 0; row < batch_size; ++row)
        standardise(batch.features[row], &activations_[0][row * feature_count]);
    for (std::size_t layer = 0; layer < layer_count; ++layer)
        run_layer(weights_, layer, activations_[layer].data(), activations_[layer + 1].data(), batch_size);
    set_output_errors(batch);
    for (std::size_t end = layer_count; end > 0; --end) backpropagate(end - 1);

    // The counts matter only while they are small, and must stay where a float can still add 1.
    constexpr float max_step_count = 1e6;
    adam_steps_ = min(adam_steps_ + 1, max_step_count);
    total_steps_ = min(total_steps_ + 1, max_step_count);
    const float decay = weight_decay + early_decay_samples / (scale_samples_ + early_decay_samples / max_early_decay);
    run_job(jobs::AdamStep{.gradient = gradient_.data(),
                           .weights = weights_.data(),
                           .averaged = averaged_.data(),
                           .first_moment = first_moment_.data(),
                           .second_moment = second_moment_.data(),
                           .count = weights_.size(),
                           .learning_rate = network_learning_rate,
                           .decay_factor = 1 - network_learning_rate * decay,
                           .second_moment_rate = max(1 / adam_steps_, 1 / averaged_steps),
                           .average_rate = std::clamp(young_average_rate / total_steps_, 1 / averaged_steps, 1.0F)});
}

}  // namespace deadeye::detail
