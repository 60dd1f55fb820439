#pragma once

#include "math/base.hpp"

namespace deadeye::detail {

/// Lengths and speeds stay under this, so that squares fit even in the broad phase's floats.
inline constexpr double largest_size = 1e15;
inline constexpr double longest_tick = 60;

/// Each stretch of flight owns the contacts from this long before its start to this long before its end. A contact
/// exactly on a tick's boundary, as round numbers often give, is then never left to rounding.
inline constexpr double time_slack = 0x1p-30;

inline bool is_in_range(const Vec3& v) { return dot(v, v) < largest_size * largest_size; }

inline Status check_in_range(const Body& body) {
    DEADEYE_TRY(require(is_in_range(body.position), Status::bad_position));
    return require(is_in_range(body.velocity), Status::bad_velocity);
}

}  // namespace deadeye::detail
