#pragma once

// The ranges that the scene and the world accept, and the margins that they allow for rounding.

#include "math/base.hpp"

namespace deadeye::detail {

/// Lengths and speeds stay under this, so that squares fit even in the floats of an index.
inline constexpr double largest_size = 1e15;
/// The most seconds that one tick, preview or cast may reach ahead. It bounds the work of a single call.
inline constexpr double longest_tick = 60;
/// Clock times stay within this many seconds of 0. That is 3,000 years, and a double still resolves 15 microseconds.
inline constexpr double latest_time = 1e11;

/// A bound on the error of a distance, as a share of the coordinates that it was worked out from. It is 32 times the
/// error of one operation on doubles.
inline constexpr double relative_rounding = 0x1p-48;

// The margins below are shares of the coordinates too. Each is four times the one before, so that it also covers a
// result that was worked out with the smaller ones. Only that order matters, and not their exact values.

/// What a cull adds, so that it never rules out something that the exact test would touch.
inline constexpr double cull_rounding = relative_rounding * 16;
/// Two positions that are closer than this count as one.
inline constexpr double merge_rounding = relative_rounding * 64;
/// A point that is closer than this to a surface is on it.
inline constexpr double surface_rounding = relative_rounding * 256;
/// What a promise of clearance adds, so that it holds whatever the exact tests allow for.
inline constexpr double clearance_rounding = relative_rounding * 1024;

/// The share of a size that covers its being stored or worked on in float: 16 times the error of one operation.
inline constexpr double float_margin = 0x1p-20;

/// Seconds: about a nanosecond, which is far below any tick. Each stretch of flight owns the contacts from this long
/// before its start to this long before its end. A contact exactly on a tick's boundary, as round numbers often give,
/// is then never left to rounding.
inline constexpr double time_slack = 0x1p-30;

/// False for a vector that holds NaN too.
inline bool is_in_range(const Vec3& v) { return dot(v, v) < largest_size * largest_size; }

inline Status check_in_range(const Body& body) {
    DEADEYE_TRY(require(is_in_range(body.position), Status::bad_position));
    return require(is_in_range(body.velocity), Status::bad_velocity);
}

}  // namespace deadeye::detail
