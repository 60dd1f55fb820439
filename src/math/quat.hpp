#pragma once

#include "math/scalar.hpp"

namespace deadeye::detail {

inline Vec3 vector_part(const Quat& q) { return {q.x, q.y, q.z}; }
inline Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }
inline double squared_norm(const Quat& q) { return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w; }
inline bool is_rotation(const Quat& q) { return within(squared_norm(q), DBL_MIN, DBL_MAX); }

inline Quat unit_rotation(const Quat& q) {
    const double size = sqrt(squared_norm(q));
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

/// The rotation `first`, followed by `second`.
inline Quat then(const Quat& first, const Quat& second) {
    const Vec3 a = vector_part(second), b = vector_part(first);
    const Vec3 v = b * second.w + a * first.w + cross(a, b);
    return {v.x, v.y, v.z, second.w * first.w - dot(a, b)};
}

inline Vec3 rotated_by_unit(const Vec3& v, const Quat& q) {
    const Vec3 axis = vector_part(q), twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
}

/// The rotation about `turn`, by its length.
inline Quat rotation_by(const Vec3& turn) {
    const double angle = norm(turn);
    if (angle == 0) return {};
    const auto [sin, cos] = sincos(angle / 2);
    const Vec3 v = turn * (sin / angle);
    return {v.x, v.y, v.z, cos};
}

/// The shortest turn that gives the rotation `q`, as axis times angle.
inline Vec3 turn_of(const Quat& q) {
    const double sin = norm(vector_part(q));
    return sin == 0 ? Vec3{} : vector_part(q) * ((q.w < 0 ? -2 : 2) * atan2(sin, abs(q.w)) / sin);
}

/// The shortest turn from one orientation to another, about the world's axes.
inline Vec3 turn_between(const Quat& from, const Quat& to) { return turn_of(then(inverse(from), to)); }

/// `angle`, plus the whole turns that bring it nearest to `expected`.
inline double wrap_near(double angle, double expected) {
    return angle + 2 * pi * round_down((expected - angle) / (2 * pi) + 0.5);
}

}  // namespace deadeye::detail
