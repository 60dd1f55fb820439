// A flight is known in advance, and still objects stay where they are. So one long sweep, wide enough to hold the
// curve, clears a projectile of them for many ticks, in which they then cost it nothing.
//
// Drag and damping act along the path. They make a projectile late, but keep it close to the parabola that it would fly
// without them, so even a bullet's sweep is narrow.

#include "world/look_ahead.hpp"

#include "scene/clearance.hpp"
#include "world/deviation_bound.hpp"

namespace deadeye::detail {
namespace {

/// Returns a sweep that holds a flight which keeps close to its parabola. Its radius is infinite for any other.
Sweep along_parabola(const PreparedType& prepared, const Body& body, double duration) {
    constexpr double spare = 1.1;  // A tenth more covers the errors of the steps.
    constexpr double largest_loss =
        0.75;  // The share of its speed that it may lose. The bound below assumes that it never stops.
    const Dynamics& flight = prepared.dynamics;
    const Vec3& gravity = flight.air_gravity;
    const double pull = flight.drag > 0 ? norm(gravity) : prepared.gravity;
    // The curve is between its chord and a line this far above. The sweep runs half-way between the two.
    const double sag = square(duration) / 8;
    Sweep sweep{body.position - gravity * (sag / 2), (body.velocity + gravity * (duration / 2)) * duration,
                pull * sag / 2};
    if (prepared.stepping == Stepping::parabola) return sweep;

    // A stepped flight may feel each force this much early.
    const double early = 2 * prepared.own_tick;
    const double wind = norm(flight.wind);
    const double air_speed = norm(body.velocity - flight.wind) + pull * (duration + early);
    const double loss = flight.decay + flight.drag * air_speed;
    if (!prepared.is_ballistic() || loss * (duration + early) > largest_loss || air_speed + wind > flight.max_speed)
        return {sweep.from, sweep.move, infinity};

    // It falls behind by at most `lag` seconds, in which the wind blows it aside, and it drops further too.
    const double lag = loss * duration * (duration / 2 + early);
    const double drop = early > 0 ? lag * (duration + early) : loss * square(duration) * duration / 3;
    sweep.from += (flight.wind * lag + gravity * drop) / 2;
    sweep.radius += spare * ((wind * lag + pull * drop) / 2 + (early > 0 ? pull * (early * duration + drop) : 0));
    return sweep;
}

/// Returns a sweep that holds a flight. Wherever the flight is at a share of `duration`, the sweep has been by that
/// share.
Sweep envelope(const PreparedType& prepared, const LookAheadInput& input, double duration) {
    const Body& body = input.body;
    Sweep sweep = along_parabola(prepared, body, duration);
    if (sweep.radius == infinity) {
        const double speed = speed_of(prepared, body.velocity, input.pending);
        sweep = {body.position, body.velocity * duration, DeviationBound(prepared, duration).at(speed)};
    }
    // Each tick's step adds its own rounding to the position, and a look may last for thousands of short ticks.
    constexpr double accumulated_rounding = relative_rounding * 4096;
    const double rounding = accumulated_rounding * (max_norm(sweep.from) + max_norm(sweep.move));
    sweep.radius += prepared.contact_radius + rounding;
    return sweep;
}

/// A projectile that leaves the range of the world expires, which only the solver can see to.
bool stays_in_range(const Sweep& sweep) {
    return max_norm(sweep.from) + max_norm(sweep.move) + sweep.radius < largest_size / 2;
}

}  // namespace

double clear_seconds(const SceneCore& scene, const PreparedType& prepared, const LookAheadInput& input, double horizon,
                     double tick) {
    // A sweep over this many ticks hugs its curve closely enough to skim a wall.
    constexpr double fewest_ticks = 8;

    const auto clear_along = [&](const Sweep& sweep, double span, MeshDetail detail) {
        return stays_in_range(sweep) ? span * min(first_still(scene, sweep, input.mask, detail), 1.0) : 0;
    };
    const double shortest = min(horizon, fewest_ticks * tick);

    if (input.has_bounced) {
        const double span = min(horizon, (ticks_after_a_bounce + overrun_share) * tick);
        const double clear = clear_along(envelope(prepared, input, span), span, MeshDetail::faces);
        return clear > 0 ? clear : clear_along(envelope(prepared, input, shortest), shortest, MeshDetail::faces);
    }

    // Most of a flight is far from any face, and a mesh's boxes can show that without reading one.
    const Sweep sweep = envelope(prepared, input, horizon);
    double clear = clear_along(sweep, horizon, MeshDetail::boxes);
    if (clear >= shortest) return clear;
    // A sweep that is already as tight as the tolerance goes on to the faces. A wider one is tried shorter, which is
    // narrower.
    if (sweep.radius - prepared.contact_radius < prepared.type.tolerance)
        return clear_along(sweep, horizon, MeshDetail::faces);
    constexpr double shortening = 3;
    if (horizon > shortening * shortest) {
        const double shorter = horizon / shortening;
        clear = max(clear, clear_along(envelope(prepared, input, shorter), shorter, MeshDetail::boxes));
        if (clear >= shortest) return clear;
    }
    return max(clear, clear_along(envelope(prepared, input, shortest), shortest, MeshDetail::faces));
}

}  // namespace deadeye::detail
