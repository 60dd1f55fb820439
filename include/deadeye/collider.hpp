#pragma once

#include <cstdint>

#include "deadeye/handle.hpp"
#include "deadeye/snapshot.hpp"

namespace deadeye {

/// The game's own number for what a surface is made of. A contact hands it back.
using MaterialId = std::uint16_t;

/// In 2D these are a circle, a stadium, a rectangle and a line.
enum class Shape : std::int32_t {
    sphere,   ///< It has a `radius`.
    capsule,  ///< It has a `radius`, and its `extent` runs from its centre to that of one cap.
    box,      ///< Its `extent` is its half sizes.
    plane,    ///< Its `extent` is its outward normal, and all behind it is solid.
};

/// Something to hit: a target, or a wall.
template <Vector V>
struct BasicCollider {
    Shape shape = Shape::sphere;  ///< It says which of `radius` and `extent` count.
    V position{};                 ///< Its centre, or any point of a plane.
    V velocity{};                 ///< Lengths a second. It moves by this during a tick.
    double radius = 0;            ///< Of a sphere or a capsule; 0 or more.
    /// From a capsule's centre to that of one cap; a box's half sizes; a plane's outward normal, with all behind it
    /// solid.
    V extent{};
    RotationOf<V> rotation{};  ///< Turns the extent. It is constant during a tick.
    /// What its contacts and events carry. Colliders that share one are still hit one by one. A shot passes through
    /// targets with its owner's id.
    EntityId id = 0;
    std::uint32_t layers = 1;  ///< A bit for each layer that it is on. With none, it cannot be hit.
    bool wall = false;         ///< Projectiles bounce off walls or stop in them. They pierce targets or stop in them.
    /// Whether a wall is rewound as targets are: choose it for a lift that players ride. If not, a shot from the past
    /// meets the wall where it is now.
    bool rewinds = false;
    MaterialId material = 0;  ///< What its surface is made of.
};
using Collider = BasicCollider<Vec3>;
using Collider2 = BasicCollider<Vec2>;

/// Returns an axis-aligned box between two opposite corners, as a wall with no id.
template <class V = Vec3>
BasicCollider<V> box_wall(const V& min, const V& max);

/// Returns a wall with no id that fills all the space behind a plane. The normal may have any length but 0.
template <class V = Vec3>
BasicCollider<V> plane_wall(const V& point, const V& normal);

}  // namespace deadeye
