#pragma once

// Aiming in a scene: a shot that nothing blocks, and the best place for a blast.

#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/aim.hpp"
#include "deadeye/scene.hpp"

namespace deadeye {

/// What a shot must keep clear of, and what it may hit.
struct LineOfFire {
    double radius = 0;  ///< The projectile's radius, 0 or more.
    /// What blocks it: by default only walls. With `targets`, it does not shoot through anyone but the `owner`.
    /// Materials play no part, so leave the layers of the walls that the projectile goes through out of the `mask`.
    Filter filter{.targets = false};
    /// The collider or rig that is aimed at, which the request's target must move with. A shot that touches it has
    /// arrived. If the request's own point is hidden, other points of it are tried.
    ColliderHandle target{};
    /// The parts of that rig to aim at in place of the request's point, best first. A part counts only if the shot
    /// meets no other part before it.
    std::span<const std::uint32_t> parts{};
    /// A shot that meets a wall has arrived all the same if its surface is this near to the point that was aimed at.
    double reach = 0;
    /// If no arc at a fixed speed serves, slower ones are tried, down to this. The fastest that is clear is chosen.
    std::optional<double> min_speed{};
    /// The projectile type's tolerance: a length above 0. A curved flight keeps twice this from what it passes, so that
    /// the world agrees.
    double tolerance = 1e-3;
    /// Where the scene has the request's point of the `target`, if it shows that late: a tracker's delayed position,
    /// when the request has its prediction. The `target` is then taken to be where the request says. In 2D, z must be
    /// 0.
    std::optional<Vec3> shown_at{};
};

/// An answer from `aim_clear`.
template <Vector V>
struct [[nodiscard]] BasicClearShot : BasicShot<V> {
    /// For `blocked`, the first thing in this shot's way. Its `entry` and `exit` are the share of the flight time at
    /// which that is met. It names nothing if it was the request's own `line_of_fire` that refused.
    BasicContact<V> blocker{};
    std::uint32_t part = 0;  ///< For a hit on a rig, the part that the shot meets first.
};
using ClearShot = BasicClearShot<Vec3>;
using ClearShot2 = BasicClearShot<Vec2>;

/// As `aim`, but the shot is clear of the scene, in which everything keeps its velocity. It tries the other arc, the
/// speeds that are allowed, and other points of the target, all within the request's `max_trials`. Vec2 or Vec3.
template <class V>
BasicClearShot<V> aim_clear(const BasicScene<V>& scene, const std::type_identity_t<BasicAimRequest<V>>& request,
                            const LineOfFire& line = {});

/// A projectile that blows up where it lands, and the target that it should catch.
template <Vector V>
struct BasicSplashAim {
    double blast_radius = 0;  ///< How far the blast reaches. It must be above 0.
    double body_radius = 0;   ///< The target is taken for a ball of this size about its position.
    /// How badly the target's motion is known: after t seconds it is about `stray_speed * t` from its prediction along
    /// each horizontal axis, as a standard deviation. When absent, that comes to half the blast's radius.
    std::optional<double> stray_speed{};
    /// No blast is chosen that is nearer than this to the shooter. A direct shot that would be is `blocked`, by
    /// nothing.
    double safe_distance = 0;
    /// What the target stands up along. When zero it is against the flight's gravity, and without gravity +z, which in
    /// 2D is a view from above. A turret has an `up` of its own.
    V up{};
    LineOfFire line{};  ///< Its `parts` and `reach` count for a direct hit only.
};
using SplashAim = BasicSplashAim<Vec3>;
using SplashAim2 = BasicSplashAim<Vec2>;

/// An answer from `aim_splash`. Its `point` is where the projectile's centre is when it lands.
template <Vector V>
struct [[nodiscard]] BasicSplashShot : BasicClearShot<V> {
    V normal{};  ///< Of the surface that it lands on, to pass on to `splash`. Zero for a shot at the target itself.
    /// 0 to 1: that the shot passes through the target, or its blast reaches it with no wall between.
    double chance = 0;
};
using SplashShot = BasicSplashShot<Vec3>;
using SplashShot2 = BasicSplashShot<Vec2>;

/// The clear shot that is most likely to catch the request's target: at the floor under it, a wall beside it, a place
/// round a corner from it, or the target itself. Of two as likely, the nearer blast is chosen. If none has a chance, it
/// gives the direct shot or its refusal. Vec2 or Vec3.
template <class V>
BasicSplashShot<V> aim_splash(const BasicScene<V>& scene, const std::type_identity_t<BasicAimRequest<V>>& request,
                              const std::type_identity_t<BasicSplashAim<V>>& splash);

}  // namespace deadeye
