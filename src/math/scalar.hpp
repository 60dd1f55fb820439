#pragma once

// Functions of doubles and Vec3s that stand in for <cmath>, whose last bits differ between platforms.

#include "math/elementary.hpp"

namespace deadeye::detail {

/// Each of these three is within 4 ulp.
double exp(double x);
double log(double x);
double atan2(double y, double x);

/// (x - 1 + e^-x) / x^2 for x >= 0, without the cancellation near 0.
double decay_excess(double x);

/// The largest whole number that is not above x, for any x, without a call into the C library.
inline double round_down(double x) {
    // This is the limit of `round_to_nearest`.
    if (!(abs(x) < 0x1p51)) return x;
    const double nearest = round_to_nearest(x);
    return nearest - static_cast<double>(nearest > x);
}

inline double round_up(double x) { return -round_down(-x); }

inline double square(double x) { return x * x; }
/// The size of the largest component.
inline double max_norm(const Vec3& v) { return max(abs(v.x), max(abs(v.y), abs(v.z))); }

/// The length, for vectors whose squares neither overflow nor underflow.
inline double norm(const Vec3& v) { return sqrt(dot(v, v)); }

/// `v` at length 1, or `fallback` if it has no direction.
Vec3 unit_or(const Vec3& v, const Vec3& fallback);

/// A unit vector at right angles to the unit vector `v`.
Vec3 perpendicular(const Vec3& v);

/// What is left of `v` at right angles to the plane's `unit` normal.
inline Vec3 project_on_plane(const Vec3& v, const Vec3& unit) { return v - unit * dot(v, unit); }
/// Radians, from 0 to pi. Unlike an arc cosine, it is accurate for small angles.
inline double angle_between(const Vec3& a, const Vec3& b) { return atan2(norm(cross(a, b)), dot(a, b)); }

/// The unit vector `from`, turned towards the unit vector `to` by at most `max_angle`.
Vec3 turn_unit_towards(const Vec3& from, const Vec3& to, double max_angle);

}  // namespace deadeye::detail
