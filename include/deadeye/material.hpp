#pragma once

#include <cstdint>
#include <numbers>
#include <optional>

#include "deadeye/vec.hpp"

namespace deadeye {

/// What a surface does to the shots that meet it. A `MaterialId` is an index into the world's list of these.
struct Material {
    std::optional<double> restitution{};  ///< 0 to 1, in place of the projectile type's.
    std::optional<double> friction{};     ///< Coulomb's coefficient, 0 or more, in place of the projectile type's.
    /// The penetration that a shot uses up for each unit of thickness; 0 or more. Nothing goes through if it is
    /// infinite.
    double resistance = detail::infinity;
    /// The thickness that a lone face of a mesh counts as, such as a pane or a fence with nothing behind it.
    double sheet_thickness = 0;
    /// Radians from the surface, up to a right angle. No shot ricochets that comes in more steeply, so use 0 for sand
    /// or flesh.
    double ricochet_angle = std::numbers::pi / 2;
    /// True holds every shot that meets it, as glue does. False holds none. Otherwise the projectile type decides.
    std::optional<bool> sticks{};
};

/// What a projectile does when it meets something.
enum class ReactionKind : std::int32_t {
    ignore,  ///< It flies on as if nothing were there, with no event.
    stop,    ///< It ends, with a `hit`, `wall` or `proximity` event.
    bounce,  ///< Off a wall or a target, with a `bounce` event.
    /// It pierces a target, or penetrates a wall. At a wall that is too thick, it bounces, sticks or stops as usual.
    pass,
    stick,  ///< It stays on what it met, and moves with it.
};

/// What a projectile does at one contact. A fuse goes off only for `stop`.
struct Reaction {
    ReactionKind kind = ReactionKind::stop;  ///< What it does.
    double restitution = 0;  ///< For a bounce: the share of its speed into the surface that it gets back, 0 to 1.
    double friction = 0;     ///< For a bounce or a slide: Coulomb's coefficient, 0 or more.
};

}  // namespace deadeye
