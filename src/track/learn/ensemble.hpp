#pragma once

// Combines the experts' predictions by stacking (Wolpert, 1992): a small regression learns how far to trust each, at
// each horizon. Which expert is best depends on the game, so no fixed weights would do.

#include "track/learn/horizons.hpp"
#include "track/learn/ridge.hpp"

namespace deadeye::detail {

/// Each gives a correction to the regression. A residual is how the regression erred at the neighbours, and a repeat is
/// doing just what they did. A `close` expert reads only the nearest few.
struct Expert {
    enum : std::uint8_t {
        neural_network,           ///< What the neural network expects.
        dead_reckoning,           ///< Keeping its velocity, for when the regression is too bold.
        standing,                 ///< Going nowhere, for when all the rest are.
        motion_residual,          ///< From samples of similar motion.
        close_motion_residual,    ///< From the most similar.
        motion_repeat,            ///< From samples of similar motion.
        close_motion_repeat,      ///< From the most similar: a scripted move.
        position_residual,        ///< From samples near here: a ledge, or a bend in the road.
        close_position_residual,  ///< From the nearest passes.
        close_position_repeat,    ///< From the nearest passes.
        position_pull,            ///< Towards the line that those took.
        count
    };
};

/// What each model makes of an observation, in its frame.
struct ExpertPredictions {
    MeanVelocities regression;
    std::array<MeanVelocities, Expert::count> corrections;
    MeanVelocities prior;     ///< The regression plus the corrections at their starting weights.
    MeanVelocities combined;  ///< The same at the weights that were learned.
};

/// Valid when zeroed, and then it uses the starting weights.
class Ensemble {
public:
    /// Fills in `prior` and `combined`.
    void combine(ExpertPredictions& predictions) const;
    /// Takes in the true mean velocity at one horizon.
    void add(const ExpertPredictions& predictions, std::size_t horizon, const Vec3f& truth, double weight);
    /// Call it once all the horizons of an evaluation have been added.
    void finish_evaluation();

private:
    friend class ModelFile;
    /// Horizontal and vertical motion have weights of their own, since only the second has gravity.
    enum Direction : std::uint8_t { horizontal, vertical, direction_count };
    using Fit = Ridge<Expert::count, 1>;

    void refit(double retained);

    std::array<std::array<Fit, direction_count>, horizon_count> fits_;
    /// These are added to the starting weights.
    std::array<std::array<std::array<float, Expert::count>, direction_count>, horizon_count> weights_;
    std::uint32_t evaluations_;
};

}  // namespace deadeye::detail
