#include "scene/keyframe.hpp"

namespace deadeye::detail {
namespace {

/// A quaternion and its negative are the same rotation. Taking the one with w >= 0 keeps the result within length 1.
Vec3f pack_rotation(const Quat& q) { return vec_cast<Vec3f>(vector_part(q) / (q.w < 0 ? q.w - 1 : q.w + 1)); }

Quat unpack_rotation(const Vec3& orientation) {
    const double scale = 2 / (1 + dot(orientation, orientation));
    return {orientation.x * scale, orientation.y * scale, orientation.z * scale, scale - 1};
}

/// Normalised linear interpolation (nlerp), the short way round.
Quat blend_rotations(const Quat& a, const Quat& b, double share) {
    const double keep = 1 - share;
    const double take = dot(vector_part(a), vector_part(b)) + a.w * b.w < 0 ? -share : share;
    return unit_rotation(
        {a.x * keep + b.x * take, a.y * keep + b.y * take, a.z * keep + b.z * take, a.w * keep + b.w * take});
}

/// Swings from one vector to the other while the length changes evenly. A straight blend would shrink on the way.
Vec3 blend_axes(const Vec3& a, const Vec3& b, double share) {
    const Vec3 between = a + (b - a) * share;
    const double length = norm(between);
    return length > 0 ? between * ((norm(a) + (norm(b) - norm(a)) * share) / length) : a;
}

Vec3 limited_tangent(const Vec3& tangent, const Vec3& step) {
    const double most = square(longest_tangent) * dot(step, step);
    const double squared = dot(tangent, tangent);
    return squared > most ? tangent * sqrt(most / squared) : tangent;
}

}  // namespace

PackedSolid PackedSolid::of(const Solid& solid) {
    if (solid.shape == Shape::box) return {vec_cast<Vec3f>(solid.extent), pack_rotation(solid.rotation)};
    return {{static_cast<float>(solid.radius), 0, 0}, vec_cast<Vec3f>(solid.extent)};
}

Solid blend(Shape shape, const PackedSolid& from, const PackedSolid& to, double share) {
    const Vec3 first = abs_per_axis(widen(from.sizes));
    const Vec3 sizes = first + (abs_per_axis(widen(to.sizes)) - first) * share;
    if (shape == Shape::sphere) return {.shape = shape, .radius = sizes.x};

    const Vec3 start = widen(from.orientation);
    const Vec3 end = widen(to.orientation);
    if (shape == Shape::box) {
        const Quat rotation = blend_rotations(unpack_rotation(start), unpack_rotation(end), share);
        return {.shape = shape, .is_rotated = rotation != Quat{}, .extent = sizes, .rotation = rotation};
    }
    if (shape == Shape::plane) return {.shape = shape, .extent = unit_or(blend_axes(start, end, share), {})};
    // A capsule is the same either way up.
    return {.shape = shape, .radius = sizes.x, .extent = blend_axes(start, dot(start, end) < 0 ? -end : end, share)};
}

Vec3 position_between(const Keyframe& from, const Keyframe& to, double duration, double share) {
    // Before a teleport it coasts, since it never was between the two positions.
    if (to.is_teleport()) return from.position + widen(from.velocity) * (duration * share);
    const Vec3 step = to.position - from.position;
    const Vec3 straight = from.position + step * share;
    if (from.velocity == Vec3f{} && to.velocity == Vec3f{}) return straight;
    const Vec3 leaving = limited_tangent(widen(from.velocity) * duration, step) - step;
    const Vec3 arriving = limited_tangent(widen(to.velocity) * duration, step) - step;
    return straight + (leaving * (1 - share) - arriving * share) * (share * (1 - share));
}

}  // namespace deadeye::detail
