#pragma once

// Converts the public scene's 2D and 3D types to and from the core's, which are all 3D.

#include "scene/flat.hpp"
#include "scene/query.hpp"

namespace deadeye::detail {

inline Quat widen_rotation(const Quat& rotation) { return rotation; }
inline Quat widen_rotation(double angle) { return rotation_by({0, 0, angle}); }

inline Vec3 widen_extent(Shape, const Vec3& extent) { return extent; }
inline Vec3 widen_extent(Shape shape, const Vec2& extent) { return solid_extent(shape, extent); }

template <Vector V>
Collider widen_collider(const BasicCollider<V>& c) {
    return {.shape = c.shape,
            .position = widen(c.position),
            .velocity = widen(c.velocity),
            .radius = c.radius,
            .extent = widen_extent(c.shape, c.extent),
            .rotation = widen_rotation(c.rotation),
            .id = c.id,
            .layers = c.layers,
            .wall = c.wall,
            .rewinds = c.rewinds,
            .material = c.material};
}

inline Collider2 flatten_collider(const Collider& c) {
    return {.shape = c.shape,
            .position = vec_cast<Vec2>(c.position),
            .velocity = vec_cast<Vec2>(c.velocity),
            .radius = c.radius,
            .extent = vec_cast<Vec2>(c.extent),
            .rotation = turn_of(c.rotation).z,
            .id = c.id,
            .layers = c.layers,
            .wall = c.wall,
            .rewinds = c.rewinds,
            .material = c.material};
}

template <Vector V>
Placement widen_placement(const BasicPlacement<V>& p) {
    return {.position = widen(p.position),
            .velocity = widen(p.velocity),
            .rotation = widen_rotation(p.rotation),
            .id = p.id,
            .layers = p.layers,
            .wall = p.wall,
            .rewinds = p.rewinds};
}

template <Vector V>
Transform widen_transform(const BasicTransform<V>& t) {
    return {.position = widen(t.position), .rotation = widen_rotation(t.rotation)};
}

/// Returns a function that converts one part, so that no converted copy of the array is needed.
template <Vector V>
auto part_widener(std::span<const BasicPart<V>> parts) {
    return [parts](std::size_t i) {
        const BasicPart<V>& p = parts[i];
        return Part{.shape = p.shape,
                    .position = widen(p.position),
                    .radius = p.radius,
                    .extent = widen_extent(p.shape, p.extent),
                    .rotation = widen_rotation(p.rotation),
                    .layers = p.layers,
                    .material = p.material};
    };
}

template <Vector V>
auto bone_widener(std::span<const BasicTransform<V>> bones) {
    return [bones](std::size_t i) { return widen_transform(bones[i]); };
}

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is never given a temporary, and a copy is slow.
inline const Cast& widen_cast(const Cast& cast) { return cast; }
inline Cast widen_cast(const Cast2& c) {
    return {.from = widen(c.from),
            .to = widen(c.to),
            .radius = c.radius,
            .time = c.time,
            .filter = c.filter,
            .hits_from_inside = c.hits_from_inside,
            .every_part = c.every_part,
            .through_meshes = c.through_meshes,
            .layer_times = c.layer_times};
}

/// `cast` is the cast's index in its batch.
template <Vector V>
DEADEYE_INLINE BasicContact<V> contact_of(const Touch& touch, const Sweep& sweep, std::size_t cast) {
    const Vec3 point = sweep.at(touch.fraction) - touch.normal * (touch.starts_inside ? 0 : sweep.radius);
    return {.entry = touch.fraction,
            .exit = touch.exit,
            .point = vec_cast<V>(point),
            .normal = vec_cast<V>(touch.normal),
            .collider = touch.object->handle,
            .id = touch.object->collider.id,
            .part = touch.part,
            .material = touch.material,
            .wall = touch.object->collider.wall,
            .started_inside = touch.starts_inside,
            .cast = static_cast<std::uint32_t>(cast)};
}

}  // namespace deadeye::detail
