#pragma once

#include "deadeye/rig.hpp"
#include "scene/clock.hpp"
#include "scene/keyframe.hpp"
#include "scene/mesh_core.hpp"

namespace deadeye::detail {

/// Where an object is in the scene's arrays. It keeps its slot until it is out of the history.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = 0xFFFFFFFF;
inline constexpr Tick no_tick = ~Tick{0};

enum class ObjectKind : std::uint8_t { collider, rig, mesh };

/// A run of the scene's parts.
struct PartRange {
    std::uint32_t first = 0, count = 0;
};

/// A short name for a live handle, by which a projectile remembers what it has met. It is never 0.
using ObjectKey = std::uint32_t;
inline constexpr unsigned key_index_bits = 22;
inline ObjectKey object_key(ColliderHandle handle) { return handle.generation << key_index_bits | handle.index; }

/// How the game has changed a collider or a mesh since the last tick. Its velocity is no change.
struct Edit {
    bool has_jumped = false;   ///< It was moved or turned, and not by a teleport.
    bool is_replaced = false;  ///< It was teleported, or resized, or became another kind of thing.
    Transform from{};          ///< Where it jumped from.
};

/// A collider, a rig or a placed mesh, as it is now; or as it last was, if it has been removed.
struct SceneObject {
    /// A collider's own fields. A rig or a mesh is described here as a box around it.
    Collider collider{};
    /// From the position to the solid's centre. Only a mesh has any.
    Vec3 offset{};
    Vec3 half_size{};            ///< The solid's.
    double bounding_radius = 0;  ///< The solid's.
    PackedSolid packed{};        ///< The solid's.
    Solid solid{};

    ObjectKind kind = ObjectKind::collider;
    bool is_teleported = false;  ///< In this tick.
    ColliderHandle handle{};     ///< Names nothing in a free slot.
    PartRange parts{};
    MeshCore* mesh = nullptr;

    /// It exists from the start of the one tick to the start of the other.
    Tick born = 0, removed = no_tick;
    /// History has its frames from this tick on, and it stood still before that. With none, it has always been as now.
    Tick first_keyframe = no_tick;
    Tick last_change = 0;
    Edit edit{};
    Vec3 jump_margin{};  ///< How far beyond its reach a jump may have swept.

    [[nodiscard]] bool is_plane() const { return collider.shape == Shape::plane; }
    [[nodiscard]] bool is_removed() const { return removed != no_tick; }
    [[nodiscard]] bool has_moved_lately() const { return first_keyframe != no_tick; }
    [[nodiscard]] bool is_rewound() const { return !collider.wall || collider.rewinds; }
    [[nodiscard]] Vec3 centre() const { return collider.position + offset; }
    [[nodiscard]] Aabb box() const { return Aabb::around(centre(), half_size); }

    /// Where its jump would have taken a point that was fixed to it.
    [[nodiscard]] Vec3 carried(const Vec3& point) const {
        if (collider.rotation == edit.from.rotation) return point + (collider.position - edit.from.position);
        const Vec3 local = rotated_by_unit(point - edit.from.position, inverse(edit.from.rotation));
        return collider.position + rotated_by_unit(local, collider.rotation);
    }

    [[nodiscard]] DEADEYE_INLINE Keyframe keyframe() const {
        Keyframe now{collider.position, vec_cast<Vec3f>(collider.velocity), collider.layers, packed};
        if (is_teleported) now.mark_teleport();
        return now;
    }

    /// Takes on checked fields, and works out all that follows from them.
    void set_collider(const Collider& fields) {
        collider = fields;
        solid = Solid::of(fields.shape, fields.radius, fields.extent, fields.rotation);
        half_size = solid.half_size();
        bounding_radius = solid.bounding_radius();
        packed = PackedSolid::of(solid);
        if (mesh) offset = solid.to_world(mesh->bounds.centre());
        jump_margin = {};
        if (!edit.has_jumped || !collider.wall) return;
        jump_margin = abs_per_axis(carried(centre()) - centre());
        if (collider.rotation != edit.from.rotation)
            jump_margin = all_axes(norm(jump_margin) + bounding_radius) - half_size;
    }
};

}  // namespace deadeye::detail
