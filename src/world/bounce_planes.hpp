#pragma once

// Guesses a bank shot from the planes that a throw has bounced on. Between planes a throw is a parabola, so its whole
// path has a closed form, and solving for it is far cheaper than flying it through the level.

#include <optional>

#include "deadeye/bank_shot.hpp"
#include "math/least_squares.hpp"

namespace deadeye::detail {

/// How a throw leaves the hand.
struct ThrowLaunch {
    Vec3 direction{1};
    double speed = 0;
};

/// The launches that a request allows, and how a solver steps from one to another.
struct ThrowLimits {
    /// A step turns a launch by radians across and upwards, and changes its speed by a share.
    enum Unknown : std::uint8_t { across, upwards, speed, count };

    bool is_flat;
    double least_speed, most_speed;

    /// Whether the solver may change an unknown.
    [[nodiscard]] bool is_free(std::size_t unknown) const {
        if (unknown == upwards) return !is_flat;
        return unknown != speed || least_speed < most_speed;
    }
    /// Returns a step along one unknown that is small enough to measure a slope by.
    [[nodiscard]] LeastSquares::Row nudge(const ThrowLaunch& launch, std::size_t unknown) const;
    /// Returns the launch after a step, with its speed kept within the limits.
    [[nodiscard]] ThrowLaunch changed(const ThrowLaunch& launch, const LeastSquares::Row& step) const;
};

/// The plane that a projectile's centre bounced on, taken to have no edges.
struct BouncePlane {
    Vec3 point, normal;
    Reaction reaction;
};

/// Returns the launch near `start` whose parabolas get to the target by these planes in turn, if there is one within
/// `most_time` seconds. It knows of no other wall and of no drag, so its answer is only a guess.
std::optional<ThrowLaunch> aim_by_planes(const BankRequest& request, const ThrowLimits& limits, const Vec3& gravity,
                                         std::span<const BouncePlane> planes, const ThrowLaunch& start,
                                         double most_time);

}  // namespace deadeye::detail
