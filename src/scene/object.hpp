#pragma once

#include "deadeye/rig.hpp"
#include "scene/clock.hpp"
#include "scene/keyframe.hpp"
#include "scene/mesh_core.hpp"

namespace deadeye::detail {

/// Where an object is in the scene's arrays. It keeps its slot until it is out of the history.
using Slot = std::uint32_t;
inline constexpr Tick no_tick = ~Tick{0};

enum class ObjectKind : std::uint8_t { collider, rig, mesh };

/// Where a rig's parts are in the PartStore.
struct PartRange {
    std::uint32_t first = 0, count = 0;
};

/// A handle packed into 32 bits, by which a projectile remembers what it has met.
using ObjectKey = std::uint32_t;
/// No live handle has this key, because a live generation is odd.
inline constexpr ObjectKey no_object = 0;
/// This allows four million objects, and leaves ten bits for the generation.
inline constexpr unsigned key_index_bits = 22;
inline ObjectKey object_key(ColliderHandle handle) { return handle.generation << key_index_bits | handle.index; }

/// How the game has changed a collider or a mesh since the last tick. Moving by its velocity is not an edit.
struct Edit {
    bool has_jumped = false;   ///< It was moved or rotated, and is taken to have passed through the space between.
    bool is_replaced = false;  ///< It was teleported or resized, or became another kind of object.
    Transform from{};          ///< Where it jumped from.
};

/// A collider, a rig or a placed mesh, as it is now; or as it last was, if it has been removed.
struct SceneObject {
    /// A collider's own fields. A rig or a mesh is described here as a box around it.
    Collider collider{};
    /// From the position to the solid's centre. It is zero but for a mesh.
    Vec3 offset{};
    // These four are worked out from `collider` by `set_collider`.
    Vec3 half_size{};            ///< Of the axis-aligned box around the solid.
    double bounding_radius = 0;  ///< Of the sphere around the solid.
    PackedSolid packed{};
    Solid solid{};

    ObjectKind kind = ObjectKind::collider;
    bool is_teleported = false;  ///< In this tick.
    ColliderHandle handle{};     ///< Names nothing in a free slot.
    PartRange parts{};
    MeshCore* mesh = nullptr;

    Tick born = 0;           ///< It exists from the start of this tick.
    Tick removed = no_tick;  ///< It exists until the start of this tick.
    /// The history has its keyframes from this tick on, and it stood still before that. It is `no_tick` for an object
    /// that has been as it is now for all of the history.
    Tick first_keyframe = no_tick;
    Tick last_change = 0;
    Edit edit{};
    Vec3 jump_margin{};  ///< How far outside its box a jump may have swept, on each axis.

    [[nodiscard]] bool is_plane() const { return collider.shape == Shape::plane; }
    [[nodiscard]] bool is_removed() const { return removed != no_tick; }
    [[nodiscard]] bool has_moved_lately() const { return first_keyframe != no_tick; }
    /// Whether a cast into the past sees it as it was then, and not as it is now.
    [[nodiscard]] bool is_rewound() const { return !collider.wall || collider.rewinds; }
    [[nodiscard]] Vec3 centre() const { return collider.position + offset; }
    [[nodiscard]] Aabb box() const { return Aabb::around(centre(), half_size); }

    /// Returns where its jump would have taken a point that was fixed to it.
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

    /// Takes on fields that have been validated, and works out all that follows from them.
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
