#pragma once

// A small multilayer perceptron from the features to how the mean velocity will change. It has two hidden layers of
// rectified linear units, and is trained by Adam on batches of stored samples. It finds what a linear model cannot,
// such as landings and speed limits.

#include "track/learn/observation.hpp"

namespace deadeye::detail {

/// Valid when zeroed, and then it says that nothing changes.
class NeuralNetwork {
public:
    /// Backpropagation has a column for each sample, and a kernel needs a whole block of columns.
    static constexpr std::size_t batch_size = jobs::learner_block;
    struct Batch {
        std::array<FeatureVector, batch_size> features;
        std::array<MeanVelocities, batch_size> changes;
    };

    /// Gives it its starting weights.
    void reset();
    /// Takes a new sample into the means and variances by which features and outputs are standardised.
    void update_scales(const FeatureVector& features, const MeanVelocities& change);
    /// Takes one step of gradient descent.
    void train(const Batch& batch);
    [[nodiscard]] MeanVelocities predict(const FeatureVector& features) const;

private:
    friend class ModelFile;
    static constexpr std::size_t layer_count = 3;
    /// The units before and after each layer. The last of each but the outputs is held at 1, as the next one's bias.
    static constexpr std::array<std::size_t, layer_count + 1> widths{feature_count, 64, 48, padded_output_count};
    static constexpr std::size_t max_width = *std::max_element(widths.begin(), widths.end());
    /// Where each layer's weights start. They are stored with a row for each unit before it.
    static constexpr std::array<std::size_t, layer_count + 1> layer_starts{
        0, widths[0] * widths[1], (widths[0] + widths[2]) * widths[1],
        (widths[0] + widths[2]) * widths[1] + widths[2] * widths[3]};
    using Weights = std::array<float, layer_starts.back()>;
    /// What goes into one layer or comes out of it, with a row for each sample.
    template <std::size_t rows>
    using Activations = std::array<float, rows * max_width>;

    void standardise(const FeatureVector& features, float* activations) const;
    static void run_layer(const Weights& weights, std::size_t layer, const float* before, float* after,
                          std::size_t rows);
    void set_output_errors(const Batch& batch);
    void backpropagate(std::size_t layer);

    Weights weights_;
    /// What predictions use: a running mean of the weights, which is free of the training's jitter.
    Weights averaged_;
    Weights gradient_;
    // Adam's running means of the gradient and of its square.
    Weights first_moment_;
    Weights second_moment_;
    FeatureVector feature_means_;
    FeatureVector feature_variances_;
    FeatureVector feature_scales_;  ///< About 1 over each standard deviation.
    std::array<float, horizon_count> change_variances_;
    float scale_samples_;  ///< How many samples those means and variances are of.
    float total_steps_;    ///< That the weights have taken.
    float adam_steps_;     ///< That Adam's running means have taken. Those are not saved, so a load restarts them.

    // Scratch for a step of training.
    std::array<Activations<batch_size>, layer_count + 1> activations_;
    Activations<batch_size> errors_;  ///< The slope of the loss by each output of the layer that is being worked on.
    Activations<batch_size> transposed_;    ///< The same, with a column for each sample.
    Activations<batch_size> input_errors_;  ///< The slope by each of its inputs, with a column for each sample.
};

}  // namespace deadeye::detail
