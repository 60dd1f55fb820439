#pragma once

// What history keeps of one thing at one tick, and how two such frames blend. Places are exact. Sizes, turns and
// velocities are floats, which is what lets a frame fit in one cache line.

#include "scene/solid.hpp"

namespace deadeye::detail {

/// A solid's sizes and turn. Its shape is kept elsewhere.
struct PackedSolid {
    /// A box's half sizes. For a round shape, the radius is in x.
    Vec3f sizes{};
    /// A box's rotation, as its axis times the tangent of a quarter of its angle. For other shapes, the turned extent.
    Vec3f orientation{};

    static PackedSolid of(const Solid& solid);
    bool operator==(const PackedSolid&) const = default;
};

/// The solid a share of the way from one form to another. Sizes change evenly, and turns go the short way round.
Solid blend(Shape shape, const PackedSolid& from, const PackedSolid& to, double share);

struct Keyframe {
    Vec3 position{};
    Vec3f velocity{};
    std::uint32_t layers = 0;
    PackedSolid packed{};

    /// Whether it got here by a jump since the last frame. No size is negative, so this is kept in a size's sign.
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

/// A tangent may be this many times as long as the step between two frames. A longer one is cut back: its velocity is
/// not what moved the thing, and the curve would loop.
inline constexpr double longest_tangent = 3;
/// So a curve strays at most this many steps from the straight line: 4/27 of each tangent's difference from the step.
inline constexpr double max_curve_deviation = 2 * (longest_tangent + 1) * 4 / 27;

/// The place a share of the way through a tick. It is on the cubic that meets both velocities, as a tracker shows it,
/// or on the straight line if no velocity was given.
Vec3 position_between(const Keyframe& from, const Keyframe& to, double duration, double share);

}  // namespace deadeye::detail
