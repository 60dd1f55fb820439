#pragma once

// Quaternions as rotations. A "turn" here is a rotation vector: the axis times the angle in radians. Unless a function
// says otherwise, it takes quaternions of length 1.

#include "math/scalar.hpp"

namespace deadeye::detail {

inline Vec3 vector_part(const Quat& q) { return {q.x, q.y, q.z}; }
inline Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }
inline double squared_norm(const Quat& q) { return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w; }
/// Whether a quaternion of any length can be normalised.
inline bool is_rotation(const Quat& q) { return within(squared_norm(q), DBL_MIN, DBL_MAX); }

/// Normalises a quaternion that `is_rotation`.
inline Quat unit_rotation(const Quat& q) {
    const double size = sqrt(squared_norm(q));
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

/// The rotation `first`, followed by `second`.
inline Quat then(const Quat& first, const Quat& second) {
    const Vec3 a = vector_part(second);
    const Vec3 b = vector_part(first);
    const Vec3 v = b * second.w + a * first.w + cross(a, b);
    return {v.x, v.y, v.z, second.w * first.w - dot(a, b)};
}

inline Vec3 rotated_by_unit(const Vec3& v, const Quat& q) {
    const Vec3 axis = vector_part(q);
    const Vec3 twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
}

/// The rotation about `turn`, by its length: the exponential map.
inline Quat rotation_by(const Vec3& turn) {
    const double angle = norm(turn);
    if (angle == 0) return {};
    const auto [sin, cos] = sincos(angle / 2);
    const Vec3 v = turn * (sin / angle);
    return {v.x, v.y, v.z, cos};
}

/// The shortest turn that gives the rotation `q`: the logarithmic map.
inline Vec3 turn_of(const Quat& q) {
    const double sin = norm(vector_part(q));
    if (sin == 0) return {};
    // q and -q are the same rotation, and the one with w >= 0 goes the short way round.
    const double signed_two = q.w < 0 ? -2 : 2;
    return vector_part(q) * (signed_two * atan2(sin, abs(q.w)) / sin);
}

/// The shortest turn from one orientation to another, about the world's axes.
inline Vec3 turn_between(const Quat& from, const Quat& to) { return turn_of(then(inverse(from), to)); }

/// `angle`, plus the whole turns that bring it nearest to `expected`.
inline double wrap_near(double angle, double expected) {
    return angle + 2 * pi * round_down((expected - angle) / (2 * pi) + 0.5);
}

}  // namespace deadeye::detail
