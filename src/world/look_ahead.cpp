// A flight is known in advance, and still objects stay where they are. So one long sweep, wide enough to hold the
// curve, clears a projectile of them for many ticks, in which they then cost it nothing.
//
// Drag and damping act along the path. They make a projectile late, but keep it close to the parabola that it would fly
// without them, so even a bullet's sweep is narrow.

#include "world/look_ahead.hpp"

#include "scene/clearance.hpp"
#include "world/stray.hpp"

namespace deadeye::detail {
namespace {

/// How far from its parabola a ballistic flight gets. Infinite if this method has no bound for it.
double drift_from_parabola(const PreparedType& prepared, const Vec3& velocity, double duration) {
    constexpr double spare = 1.25, largest_loss = 0.5;
    const Dynamics& flight = prepared.dynamics;
    if (prepared.stepping == Stepping::parabola) return 0;
    if (!prepared.is_ballistic()) return infinity;

    const double early = 2 * prepared.own_tick;
    const double pull = norm(flight.air_gravity);
    const double wind = norm(flight.wind);
    const double air_speed = norm(velocity - flight.wind) + pull * (duration + early);
    const double loss = flight.decay + flight.drag * air_speed;
    if (loss * (duration + early) > largest_loss || air_speed + wind > flight.max_speed) return infinity;
    // Seconds that it falls behind by. In that time it is blown aside, and it falls.
    const double lag = loss * duration * (duration / 2 + early);
    return spare * (lag * (wind + pull * (duration + early)) + pull * early * duration);
}

/// A sweep that holds a flight. Where the flight is at a share of `duration`, the sweep has been by that share.
Sweep envelope(const PreparedType& prepared, const Changeable& state, double duration) {
    const Body& body = state.body;
    Sweep sweep{body.position, body.velocity * duration, drift_from_parabola(prepared, body.velocity, duration)};
    if (sweep.radius < infinity) {
        const Vec3& gravity = prepared.dynamics.air_gravity;
        const Vec3 half_sag = gravity * (square(duration) / 16);
        sweep = {sweep.from - half_sag, sweep.move + gravity * (square(duration) / 2), sweep.radius + norm(half_sag)};
    } else {
        sweep.radius = Stray(prepared, duration).at(speed_of(prepared, body.velocity, state.cadence.pending));
    }
    // Each tick's step adds its own rounding to the position.
    const double rounding = 0x1p-36 * (largest_part(sweep.from) + largest_part(sweep.move));
    sweep.radius += prepared.reach + rounding;
    return sweep;
}

bool stays_in_range(const Sweep& sweep) {
    return largest_part(sweep.from) + largest_part(sweep.move) + sweep.radius < largest_size / 2;
}

/// How many seconds of a flight are clear, up to `horizon`.
double clear_seconds(const WorldCore& world, const ProjectileState& state, double horizon, double tick) {
    // A long sweep that is much wider than its projectile is slow, and seldom clear. A short one is always worth
    // trying.
    constexpr double most_width = 1. / 256, fewest_ticks = 8;

    const SceneCore& scene = world.scene;
    const PreparedType& prepared = world.types[state.stage.type];
    const std::uint32_t mask = state.progress.mask;
    Sweep sweep = envelope(prepared, state, horizon);
    double clear = stays_in_range(sweep) ? horizon * smaller(first_still_box(scene, sweep, mask), 1.0) : 0;

    const double shortest = smaller(horizon, fewest_ticks * tick);
    double span = horizon;
    while (span > larger(shortest, clear) && sweep.radius - prepared.reach > most_width * norm(sweep.move)) {
        span = larger(span / 2, shortest);
        sweep = envelope(prepared, state, span);
    }
    if (clear >= span || !stays_in_range(sweep)) return clear;
    return larger(clear, span * smaller(first_still_surface(scene, sweep, mask), 1.0));
}

}  // namespace

double look_ahead(const WorldCore& world, const ProjectileState& state, double time, double tick) {
    // Horizons differ, so that projectiles that were fired together do not all look again in one tick.
    constexpr std::uint32_t horizons = 32;
    const double share = 0.5 + 0.5 * (state.handle.index % horizons) / horizons;
    // Something that is added later is screened against only while it settles, so no look goes past that but in one
    // tick.
    const double horizon = larger(tick * (1 + 0x1p-10) + 4 * time_slack, share * ObjectIndex::settling_time);
    const double clear = clear_seconds(world, state, horizon, tick);
    return clear > 0 ? time + clear - 2 * time_slack : not_cleared;
}

}  // namespace deadeye::detail
