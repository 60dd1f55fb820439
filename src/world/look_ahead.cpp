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

Clearance look_ahead(const SceneCore& scene, const PreparedType& prepared, const LookAheadInput& input, double horizon,
                     double tick) {
    // A sweep over this many ticks hugs its curve closely enough to skim a wall.
    constexpr double fewest_ticks = 8;
    // One that has bounced looks this far. A longer sweep is too wide to leave the wall that it starts by.
    constexpr double ticks_after_a_bounce = 14;

    const auto along = [&](const Sweep& sweep, double span, MeshDetail detail) -> Clearance {
        const double share = stays_in_range(sweep) ? first_still(scene, sweep, input.mask, detail) : 0;
        if (share >= 1) return {span, LookEnd::horizon};
        return {span * share, detail == MeshDetail::faces ? LookEnd::surface : LookEnd::near};
    };
    const auto over = [&](double span, MeshDetail detail) {
        return along(envelope(prepared, input, span), span, detail);
    };
    const double shortest = min(horizon, fewest_ticks * tick);

    if (input.has_bounced) {
        const Clearance clearance = over(min(horizon, ticks_after_a_bounce * tick), MeshDetail::faces);
        return clearance.seconds > 0 ? clearance : over(shortest, MeshDetail::faces);
    }

    // A sweep that is already as tight as the tolerance gains nothing from being shorter.
    const Sweep whole = envelope(prepared, input, horizon);
    const bool is_tight = whole.radius - prepared.contact_radius < prepared.type.tolerance;
    Clearance wide{0, LookEnd::near};
    if (input.last_end == LookEnd::horizon) {
        // Most of a flight is far from any face, and a mesh's boxes can show that without reading one.
        wide = along(whole, horizon, MeshDetail::boxes);
        // If it is stopped at once, it may be only too wide. A shorter one is narrower.
        constexpr double shortening = 3;
        if (wide.seconds < tick && !is_tight && horizon > shortening * shortest)
            wide = over(horizon / shortening, MeshDetail::boxes);
        if (wide.seconds >= shortest) return wide;
    }
    const Clearance narrow = is_tight ? along(whole, horizon, MeshDetail::faces) : over(shortest, MeshDetail::faces);
    return narrow.seconds >= wide.seconds ? narrow : wide;
}

}  // namespace deadeye::detail
