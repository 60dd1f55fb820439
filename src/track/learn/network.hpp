#pragma once

#include "track/learn/situation.hpp"

namespace deadeye::detail {

/// A small neural network from features to an outcome less the present velocity: one hidden layer of rectified units,
/// trained by Adam on remembered episodes. It finds what a linear model cannot, such as landings and speed limits.
class Network {
public:
    struct Example {
        const Features* features;
        const Outcome* outcome;
    };

    /// Gives it its starting weights.
    void reset();
    /// Takes in the scale of a new episode.
    void measure(const Example& example);
    void train(std::span<const Example> batch);
    Outcome operator()(const Features& features) const;

private:
    static constexpr std::size_t hidden = 96, outputs = 3 * horizon_count;
    using Hidden = std::array<float, hidden>;
    using Outputs = std::array<float, outputs>;
    struct Weights {
        std::array<Hidden, feature_count + 1> first;  ///< The last row is the bias.
        std::array<Outputs, hidden> second;
    };
    struct Pass {
        std::array<float, feature_count + 1> input;
        Hidden activation;
        Outputs output;
    };
    [[nodiscard]] Pass forward(const Weights& weights, const Features& features) const;

    /// Predictions use `averaged`, a running mean of `weights` that is free of the training's jitter.
    Weights weights_, averaged_, gradient_, momentum_, energy_;
    Features feature_squares_, feature_scales_;
    std::array<float, horizon_count> outcome_squares_;
    float measured_, steps_;
};

}  // namespace deadeye::detail
