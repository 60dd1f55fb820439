#pragma once

// The blend is a small regression that learns how far to trust each expert: stacking (Wolpert, 1992).

#include "track/learn/horizons.hpp"
#include "track/learn/ridge.hpp"

namespace deadeye::detail {

/// Each gives a correction to the regression.
struct Expert {
    enum : std::uint8_t {
        network,               ///< What the network expects.
        dead_reckoning,        ///< Keeping its velocity, for when the regression is too bold.
        standing,              ///< Going nowhere, for when all the rest are.
        move_surprise,         ///< How the regression erred at moments of alike movement.
        close_move_surprise,   ///< The same at the most alike.
        move_repeat,           ///< Doing just what followed those moments.
        close_move_repeat,     ///< The same after the most alike: a scripted move.
        place_surprise,        ///< How the regression erred near here: a ledge, or a bend in the road.
        close_place_surprise,  ///< The same on the nearest passes.
        close_place_repeat,    ///< Doing just what was done on those.
        place_pull,            ///< Towards the line that they took.
        count
    };
};

/// What each part of the predictor makes of a situation, in its frame.
struct Opinions {
    Outcome regressed;
    std::array<Outcome, Expert::count> corrections;
    Outcome presumed;  ///< The regression with the corrections at their starting weights,
    Outcome blended;   ///< and at those that were learned.
};

/// Valid when zeroed.
class Blender {
public:
    /// Fills in `presumed` and `blended`.
    void blend(Opinions& opinions) const;
    /// Takes in what came true at one horizon.
    void add(const Opinions& opinions, std::size_t horizon, const Vec3f& truth, double weight);
    /// Call it after each trial.
    void finish_trial();

private:
    friend class ModelFile;
    /// Motion on the level and vertical motion have weights of their own.
    enum Plane : std::uint8_t { across, vertical, plane_count };
    using Fit = Ridge<Expert::count, 1>;

    void refit(double kept);

    std::array<std::array<Fit, plane_count>, horizon_count> fits_;
    std::array<std::array<std::array<float, Expert::count>, plane_count>, horizon_count> weights_;
    std::uint32_t trials_;
};

}  // namespace deadeye::detail
