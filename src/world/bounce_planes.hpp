#pragma once

#include <optional>

#include "deadeye/bank_shot.hpp"
#include "math/least_squares.hpp"

namespace deadeye::detail {

/// How a throw leaves the hand.
struct ThrowLaunch {
    Vec3 direction{1};
    double speed = 0;
};

/// The releases that a request allows.
struct ThrowLimits {
    /// A step turns a release by radians across and upwards, and changes its speed by a share.
    enum Unknown : std::uint8_t { across, upwards, speed, count };

    bool is_flat;
    double least_speed, most_speed;

    [[nodiscard]] bool is_free(std::size_t unknown) const {
        return unknown == upwards ? !is_flat : unknown != speed || least_speed < most_speed;
    }
    /// A step along one unknown that is small enough to measure a slope by.
    [[nodiscard]] LeastSquares::Row nudge(const ThrowLaunch& launch, std::size_t unknown) const;
    [[nodiscard]] ThrowLaunch changed(const ThrowLaunch& launch, const LeastSquares::Row& step) const;
};

/// The plane that a projectile's centre bounced on, taken to have no edges.
struct BouncePlane {
    Vec3 point, normal;
    Reaction reaction;
};

/// The release near `start` whose parabolas get to the target by these mirrors in turn, if there is one within the
/// time. It knows of no other wall, so it takes no casts, and its answer is only a guess.
std::optional<ThrowLaunch> aim_by_planes(const BankRequest& request, const ThrowLimits& limits, const Vec3& gravity,
                                         std::span<const BouncePlane> planes, const ThrowLaunch& start,
                                         double most_time);

}  // namespace deadeye::detail
