#pragma once

// The questions that a scene answers, and its answers.

#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/collider.hpp"

namespace deadeye {

/// The mask that meets everything.
inline constexpr std::uint32_t all_layers = 0xFFFFFFFF;

/// What a cast may meet.
struct Filter {
    std::uint32_t mask = all_layers;  ///< It meets what has one of these layers.
    EntityId owner = no_entity;       ///< It passes through the targets with this id: the shooter's own.
    bool walls = true;                ///< Whether it meets walls.
    bool targets = true;              ///< Whether it meets targets.
};

/// A time of their own for the targets that have one of these layers: for a group that a client shows further back.
struct LayerTime {
    std::uint32_t layers = 0;  ///< A bit for each layer that this is for.
    double time = 0;           ///< When those targets are met, on the scene's clock.
};

/// A ray, or a sphere that moves in a straight line, at one instant.
template <Vector V>
struct BasicCast {
    V from{}, to{};     ///< The ends of its centre's path. They may be the same, to ask what a sphere overlaps.
    double radius = 0;  ///< Of the sphere; 0 for a ray.
    /// The present if absent. An earlier time is rewound to, by at most `max_rewind`. For a later one, up to 60 s on,
    /// everything keeps its velocity.
    std::optional<double> time{};
    Filter filter{};  ///< What it may meet.
    /// Whether starting inside a shape, or with the sphere in a mesh's face, is a contact. If not, the cast may leave.
    bool hits_from_inside = true;
    /// For `cast_all`: whether a rig gives a contact for each part that is met, and not just for the first.
    bool every_part = false;
    /// Whether a contact with a mesh gets its `exit`, which takes further casts. `cast_all` always finds it.
    bool through_meshes = false;
    /// A target is met at the time of the first of these that has one of its layers, and at `time` if none has.
    std::span<const LayerTime> layer_times{};
};
using Cast = BasicCast<Vec3>;
using Cast2 = BasicCast<Vec2>;

/// Where a cast met something.
template <Vector V>
struct BasicContact {
    double entry = 0;  ///< How far the cast had gone when it first touched: 0 at `from`, and 1 at `to`.
    /// Where its line is clear of that shape again, in the same measure. It may be over 1, and behind a plane it is
    /// infinite. In a mesh it is the far side of the solid, or `entry` for a ray through a lone sheet.
    double exit = 0;
    V point{};                    ///< On the surface. For a cast that started inside, it is `from`.
    V normal{};                   ///< Out of the surface, towards the cast. Its length is 1.
    ColliderHandle collider{};    ///< Stale if the cast was rewound to something that has since been removed.
    EntityId id = no_entity;      ///< The id of what was met.
    std::uint32_t part = 0;       ///< The index of a rig's part or of a mesh's face; 0 for a collider.
    MaterialId material = 0;      ///< Of the part, face or collider.
    bool wall = false;            ///< Whether it is a wall, and not a target.
    bool started_inside = false;  ///< Whether the cast overlapped it at `from`.
    std::uint32_t cast = 0;       ///< Which cast of a batch it answers.
};
using Contact = BasicContact<Vec3>;
using Contact2 = BasicContact<Vec2>;

/// A blast, to find who is in it.
template <Vector V>
struct BasicSplash {
    V centre{};                    ///< Where it goes off.
    double radius = 0;             ///< It reaches a target whose surface is this near; 0 or more, or infinite.
    std::optional<double> time{};  ///< As for a cast.
    /// For a blast on a surface, that surface's normal. It settles which side of a thin wall the blast is on.
    V normal{};
    std::uint32_t mask = all_layers;  ///< The layers of the targets that count.
    /// The layers of the walls that give cover, whatever their materials. With 0, cover is not measured.
    std::uint32_t cover_mask = all_layers;
};
using Splash = BasicSplash<Vec3>;
using Splash2 = BasicSplash<Vec2>;

/// A target in a blast.
template <Vector V>
struct BasicVictim {
    ColliderHandle collider{};  ///< The target's collider, rig or mesh.
    EntityId id = no_entity;    ///< The target's id.
    std::uint32_t part = 0;     ///< The nearest part of a rig, or face of a mesh.
    double distance = 0;        ///< From the blast's centre to the target's surface; negative inside it.
    V point{};                  ///< The nearest point of that surface.
    /// The share of the target's body that walls hide from the centre: 0 in the open, and 1 in full cover. It is
    /// sampled at 16 points of a collider, and at 4 or more of each part of a rig.
    double cover = 0;
};
using Victim = BasicVictim<Vec3>;
using Victim2 = BasicVictim<Vec2>;

}  // namespace deadeye
