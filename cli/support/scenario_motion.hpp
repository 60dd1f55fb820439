#pragma once

#include <cmath>
#include <cstddef>

#include "deadeye/rig.hpp"

namespace deadeye::cli {

/// A rotation, and then a turn about an axis of the world.
Quat turned(const Quat& rotation, const Vec3& axis, double angle);

/// A wall or a placed level that turns, sets off late, or is removed. Times are from the scenario's start.
struct WallMotion {
    bool is_level = false;
    std::size_t index = 0;  ///< Into the scenario's colliders, or its levels.
    Transform start{};
    Vec3 velocity{};
    double turn_rate = 0;  ///< Radians a second.
    Vec3 axis{0, 0, 1};
    Vec3 pivot{};
    double move_at = 0;
    double remove_at = INFINITY;

    [[nodiscard]] Transform place_at(double seconds) const;
    [[nodiscard]] Vec3 velocity_at(double seconds) const { return seconds >= move_at ? velocity : Vec3{}; }
};

}  // namespace deadeye::cli
