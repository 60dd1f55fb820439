#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <type_traits>

#include "deadeye/flight.hpp"

namespace deadeye {

/// How a homing projectile steers.
enum class Guidance : std::int32_t {
    pursuit,  ///< Straight at the target. It may orbit one that is inside its turning circle.
    /// At where it would meet the target. If that is inside its turning circle, it first flies clear and comes round.
    lead,
};

/// One point of a speed curve.
struct SpeedKey {
    double time = 0;    ///< Seconds since the launch.
    double factor = 1;  ///< Multiplies its speed: 0 to 1,000,000.
};
/// The most keys that a speed curve has.
inline constexpr std::size_t max_speed_keys = 8;

/// How one kind of projectile flies, and what it does on contact.
template <Vector V>
struct BasicProjectileType {
    BasicFlight<V> flight{};          ///< Its gravity, drag and thrust, and whose stepping it follows.
    double radius = 0;                ///< Of the ball that is swept; 0 for a point.
    double lifetime = 10;             ///< Seconds, unless a projectile has its own; 0 or more, or infinite.
    double arming_delay = 0;          ///< Seconds during which it passes through targets. Walls always count.
    std::uint32_t mask = 0xFFFFFFFF;  ///< It meets the colliders that have one of these layers.
    std::uint16_t pierce = 0;         ///< Targets that it passes through. It stops in the next; 65,535 is no limit.
    std::uint16_t bounces = 0;        ///< Times that it bounces off walls. It stops in the next; 65,535 is no limit.
    double restitution = 0.5;         ///< The share of its speed into a wall that it gets back, 0 to 1.
    double friction = 0;              ///< Coulomb's coefficient, at each bounce and while it slides; 0 or more.
    /// Radians a second towards its homing target; 0 for no homing. It steers once a tick of its flight's `tick_rate`.
    double turn_rate = 0;
    bool hits_owner = false;  ///< Whether it can hit the targets that have its owner's id.
    /// Whether starting inside a shape is a hit. If not, the projectile may leave it freely.
    bool hits_from_inside = true;
    /// A length above 0: how far the straight pieces that are tested for hits may be from the curve. A bounce lower
    /// than this is a slide.
    double tolerance = 1e-3;

    /// How much wall it can go through; 0 for none. A thickness d of a material uses up `resistance * d`, and its speed
    /// falls with the square root of what is left.
    double penetration = 0;
    /// Radians from a wall's surface, up to a right angle. A shot that comes in flatter than this bounces, whatever
    /// `bounces` says.
    double ricochet_angle = 0;
    std::uint16_t ricochets = 3;     ///< After this many bounces of any kind, it no longer ricochets.
    bool sticks_to_walls = false;    ///< Where it would stop in a wall, it stays there until it expires.
    bool sticks_to_targets = false;  ///< Likewise in a target, after the `hit`.
    /// Whether its `bounces` are off targets too, as a timed grenade's are. Such a bounce gives a `bounce` event,
    /// and no `hit`. There is still a `hit` while it has `pierce` left, once its bounces are used up, on a material
    /// that `sticks`, from within a wall, and for a hitscan.
    bool bounces_off_targets = false;
    /// Once armed, it ends with a `proximity` event when a target comes this near its centre. Walls do not shield.
    /// There is no fuse unless this is above `radius`.
    double fuse_radius = 0;

    Guidance guidance = Guidance::pursuit;  ///< How it steers towards its homing target.
    /// Radians, up to pi. It steers only while its target is within this angle of its heading.
    double lock_cone = std::numbers::pi;
    double homing_delay = 0;  ///< Seconds from the launch before it steers.
    /// Radians a second that its velocity turns by: anticlockwise in 2D, and in 3D about this axis, by its length.
    std::conditional_t<V::dimensions == 2, double, V> curve{};
    /// Up to `max_speed_keys` keys in order of time, which are copied. The factor changes evenly from one to the next,
    /// and holds before the first and after the last. At 0 it stands still, and keeps its heading for later.
    std::span<const SpeedKey> speed_curve{};
};
using ProjectileType = BasicProjectileType<Vec3>;
using ProjectileType2 = BasicProjectileType<Vec2>;

}  // namespace deadeye
