#pragma once

// What the history keeps of one object at one tick, and how two such keyframes are interpolated. Positions are exact.
// Sizes, rotations and velocities are floats, which is what lets a keyframe fit in one cache line.

#include "scene/solid.hpp"

namespace deadeye::detail {

/// A solid's sizes and orientation, in floats. Its shape is kept elsewhere.
struct PackedSolid {
    /// A box's half sizes. For a round shape, the radius is in x.
    Vec3f sizes{};
    /// For a box, its rotation's axis times the tangent of a quarter of the angle (the modified Rodrigues parameters).
    /// For other shapes, the extent in the world's axes.
    Vec3f orientation{};

    static PackedSolid of(const Solid& solid);
    bool operator==(const PackedSolid&) const = default;
};

/// Returns the solid that is a share of the way from one to another. Sizes change evenly, and rotations go the short
/// way round.
Solid blend(Shape shape, const PackedSolid& from, const PackedSolid& to, double share);

struct Keyframe {
    Vec3 position{};
    Vec3f velocity{};
    std::uint32_t layers = 0;
    PackedSolid packed{};

    /// Whether it teleported here since the last keyframe. No size is negative, so the flag is kept in a size's sign.
    [[nodiscard]] bool is_teleport() const { return std::signbit(packed.sizes.z); }
    void mark_teleport() { packed.sizes.z = -std::abs(packed.sizes.z); }
};
static_assert(sizeof(Keyframe) == 64);

/// What history keeps of a rig's part, beside the sphere around it.
struct PartKeyframe {
    PackedSolid packed{};
    std::uint32_t layers = 0;
    MaterialId material = 0;
    std::uint16_t shape = 0;

    bool operator==(const PartKeyframe&) const = default;
};
static_assert(sizeof(PartKeyframe) == 32);

/// A tangent may be this many times as long as the step between two keyframes, which is the most at which a cubic is
/// sure not to overshoot. A longer one is cut back: its velocity is not what moved the object.
inline constexpr double longest_tangent = 3;
/// A curve then deviates at most this many steps from the straight line: 4/27 of each tangent's difference from the
/// step.
inline constexpr double max_curve_deviation = 2 * (longest_tangent + 1) * 4 / 27;

/// Returns the position a share of the way through a tick of `duration` seconds. It is on the cubic Hermite curve that
/// meets both velocities, as a tracker shows it, or on the straight line if no velocity was given.
Vec3 position_between(const Keyframe& from, const Keyframe& to, double duration, double share);

}  // namespace deadeye::detail
