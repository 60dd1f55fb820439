#pragma once

#include <cstdint>
#include <span>

#include "deadeye/collider.hpp"

namespace deadeye {

/// The most parts that one rig has.
inline constexpr std::uint32_t max_rig_parts = 1024;

/// One hit box of a rig, as it sits on its bone. It is kept to float precision, relative to the rig.
template <Vector V>
struct BasicPart {
    Shape shape = Shape::sphere;  ///< A sphere, a capsule or a box, but not a plane.
    V position{};                 ///< Of its centre, in the bone's frame.
    double radius = 0;            ///< Of a sphere or a capsule; 0 or more.
    V extent{};                   ///< From a capsule's centre to that of one cap; a box's half sizes.
    RotationOf<V> rotation{};     ///< Turns the extent, in the bone's frame.
    std::uint32_t layers = 1;     ///< A bit for each layer that it is on. With none, it cannot be hit.
    MaterialId material = 0;      ///< What its surface is made of.

    bool operator==(const BasicPart&) const = default;
};
using Part = BasicPart<Vec3>;
using Part2 = BasicPart<Vec2>;

/// One target with many hit boxes, such as an animated player. A shot that pierces it counts it once.
template <Vector V>
struct BasicRig {
    std::span<const BasicPart<V>> parts{};  ///< Copied. A hit gives the index of its part in here.
    EntityId id = 0;  ///< What its contacts and events carry. A shot passes through a rig with its owner's id.
};
using Rig = BasicRig<Vec3>;
using Rig2 = BasicRig<Vec2>;

/// Where a bone is, and how it is turned.
template <Vector V>
struct BasicTransform {
    V position{};              ///< Of the bone's origin.
    RotationOf<V> rotation{};  ///< About that origin.
};
using Transform = BasicTransform<Vec3>;
using Transform2 = BasicTransform<Vec2>;

/// A rig at one tick.
template <Vector V>
struct BasicPose {
    /// One for each part, relative to the root. With the default root they are in the world's frame.
    std::span<const BasicTransform<V>> bones{};
    BasicTransform<V> root{};  ///< Where the whole rig is, and how it is turned.
    V velocity{};              ///< Lengths a second. The whole rig moves by this until it is next posed.
};
using Pose = BasicPose<Vec3>;
using Pose2 = BasicPose<Vec2>;

}  // namespace deadeye
