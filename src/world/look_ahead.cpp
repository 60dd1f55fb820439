// A flight is known in advance, and still objects stay where they are. So one long sweep, wide enough to hold the
// curve, clears a projectile of them for many ticks, in which they then cost it nothing.

#include "world/look_ahead.hpp"

#include "scene/clearance.hpp"
#include "scene/limits.hpp"

namespace deadeye::detail {
namespace {

/// A sweep that is never further than its radius from a parabola, at the same share of `duration`.
Sweep envelope(const Body& body, const PreparedType& prepared, double duration) {
    const Vec3& gravity = prepared.dynamics.gravity;
    const Vec3 half_sag = gravity * (square(duration) / 16);
    const Vec3 move = (body.velocity + gravity * (duration / 2)) * duration;
    // Each tick's step adds its own rounding to the position.
    const double rounding = 0x1p-36 * (largest_part(body.position) + largest_part(move));
    return {body.position - half_sag, move, prepared.type.radius + norm(half_sag) + rounding};
}

}  // namespace

double look_ahead(const WorldCore& world, std::uint32_t projectile, double end) {
    // A sweep that hugs a curve must be short. Past this many ticks it is wide, and slow, and seldom clear.
    constexpr double ticks_along_a_curve = 8;
    constexpr std::uint32_t horizons = 32;

    const Projectiles& all = world.projectiles;
    const PreparedType& prepared = world.types[all.stage[projectile].type];
    const double expiry = all.launched[projectile] + prepared.type.lifetime;
    const double now = world.now();
    const double tick = end - now + 2 * time_slack;
    // Horizons differ, so that projectiles that were fired together do not all look again in one tick.
    const double share = 0.5 + 0.5 * (all.handle[projectile].index % horizons) / horizons;
    // What is added before the first tick is still at once, with no time to settle.
    const double horizon = world.scene.clock().tick() == 0 ? tick : larger(tick, share * ObjectIndex::settling_time);
    if (world.scene.index().still_tree().is_empty() && world.scene.index().planes().empty())
        return smaller(now + horizon, expiry);

    const Body body = all.body(projectile);
    double clear =
        horizon * smaller(first_still_box(world.scene, envelope(body, prepared, horizon), prepared.type.mask), 1.0);
    if (const double span = prepared.gravity > 0 ? smaller(horizon, ticks_along_a_curve * tick) : horizon;
        clear < span) {
        const double fraction = first_still_surface(world.scene, envelope(body, prepared, span), prepared.type.mask);
        clear = larger(clear, span * smaller(fraction, 1.0));
    }
    return clear < tick ? -infinity : smaller(larger(now + clear - 2 * time_slack, end), expiry);
}

}  // namespace deadeye::detail
