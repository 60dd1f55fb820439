#pragma once

#include "track/learn/situation.hpp"

namespace deadeye::detail {

/// A small neural network from the inputs to how the mean velocity will change: two hidden layers of rectified units,
/// trained by Adam on remembered episodes. It finds what a linear model cannot, such as landings and speed limits.
/// Valid when zeroed, and then it says that nothing changes.
class Network {
public:
    static constexpr std::size_t batch_size = 16;
    struct Batch {
        std::array<InputRow, batch_size> inputs;
        std::array<Outcome, batch_size> changes;
    };

    /// Gives it its starting weights.
    void reset();
    /// Takes in the scale of a new episode.
    void measure(const InputRow& inputs, const Outcome& change);
    void train(const Batch& batch);
    Outcome operator()(const InputRow& inputs) const;

private:
    friend class ModelFile;
    static constexpr std::size_t layer_count = 3;
    /// The units before and after each layer. The last of each but the outputs is held at 1, as the next one's bias.
    static constexpr std::array<std::size_t, layer_count + 1> widths{input_count, 64, 48, padded_outcome_size};
    static constexpr std::size_t widest = *std::max_element(widths.begin(), widths.end());
    /// Where each layer's weights start. They are stored with a row for each unit before it.
    static constexpr std::array<std::size_t, layer_count + 1> starts{
        0, widths[0] * widths[1], (widths[0] + widths[2]) * widths[1],
        (widths[0] + widths[2]) * widths[1] + widths[2] * widths[3]};
    using Weights = std::array<float, starts.back()>;
    /// The units of one depth, with a row for each example.
    template <std::size_t rows>
    using Units = std::array<float, rows * widest>;

    void standardise(const InputRow& inputs, float* units) const;
    static void run_layer(const Weights& weights, std::size_t layer, const float* before, float* after,
                          std::size_t rows);
    void find_errors(const Batch& batch);
    void pass_back(std::size_t layer);

    /// Predictions use `averaged_`, a running mean of `weights_` that is free of the training's jitter.
    Weights weights_, averaged_, gradient_, momentum_, energy_;
    InputRow input_means_, input_variances_, input_scales_;
    std::array<float, horizon_count> change_variances_;
    float measured_;  ///< Episodes.
    float age_;       ///< Steps that the weights have taken,
    float steps_;     ///< and that Adam's running means have.

    // Room for a step of training.
    std::array<Units<batch_size>, layer_count + 1> units_;
    Units<batch_size> errors_, transposed_, blame_;
};

}  // namespace deadeye::detail
