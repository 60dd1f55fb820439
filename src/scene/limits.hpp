#pragma once

#include "math/base.hpp"

namespace deadeye::detail {

/// Lengths and speeds stay under this, so that squares fit even in the floats of an index.
inline constexpr double largest_size = 1e15;
/// Seconds.
inline constexpr double longest_tick = 60;
inline constexpr double latest_time = 1e11;

/// A bound on the error of a distance, as a share of the coordinates that it was worked out from.
inline constexpr double relative_rounding = 0x1p-48;

/// Each stretch of flight owns the contacts from this long before its start to this long before its end. A contact
/// exactly on a tick's boundary, as round numbers often give, is then never left to rounding.
inline constexpr double time_slack = 0x1p-30;

inline bool is_in_range(const Vec3& v) { return dot(v, v) < largest_size * largest_size; }

inline Status check_in_range(const Body& body) {
    DEADEYE_TRY(require(is_in_range(body.position), Status::bad_position));
    return require(is_in_range(body.velocity), Status::bad_velocity);
}

}  // namespace deadeye::detail
