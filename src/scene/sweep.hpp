#pragma once

// A sphere that moves in a straight line, and where that line first meets the round shapes that all others are made of.

#include "math/scalar.hpp"

namespace deadeye::detail {

/// The fraction of a contact that does not happen.
inline constexpr double never = infinity;

/// A sphere on its way from `from` to `from + move`. With no radius it is a ray.
struct Sweep {
    Vec3 from, move;
    double radius;

    [[nodiscard]] DEADEYE_INLINE Vec3 at(double fraction) const { return from + move * fraction; }
    /// The same line backwards, whose entry is the negative of this one's exit.
    [[nodiscard]] Sweep reversed() const { return {from, -move, radius}; }
};

/// Returns the fraction f at which the whole line `from + f * move` enters a sphere about the origin. It may be
/// negative, or `never`.
DEADEYE_INLINE double sphere_entry(const Vec3& from, const Vec3& move, double radius) {
    const double squared_move = dot(move, move);
    if (squared_move == 0) return never;
    // Going by the line's nearest point keeps a small sphere from being lost in the square of a long distance.
    const double nearest = -dot(from, move) / squared_move;
    const Vec3 miss = from + move * nearest;
    const double depth = radius * radius - dot(miss, miss);
    return depth >= 0 ? nearest - sqrt(depth / squared_move) : never;
}

/// The same for a capsule about the origin, whose caps are centred at plus and minus `extent`.
inline double capsule_entry(const Vec3& from, const Vec3& move, const Vec3& extent, double radius) {
    const double squared = dot(extent, extent);
    if (squared == 0) return sphere_entry(from, move, radius);
    const double along = dot(from, extent) / squared;
    const double rate = dot(move, extent) / squared;
    const Vec3 off_axis = from - extent * along;
    // Seen along its axis, the capsule's tube is a circle. If the line does not enter there, it can only enter by a
    // cap.
    const double tube = sphere_entry(off_axis, move - extent * rate, radius);
    if (tube < never && abs(along + rate * tube) <= 1) return tube;
    if (tube == never && dot(off_axis, off_axis) > radius * radius) return never;
    return min(sphere_entry(from - extent, move, radius), sphere_entry(from + extent, move, radius));
}

}  // namespace deadeye::detail
