// The apex of any flight, by Newton's method on its rate of climb, with bisection as a safeguard. With ticks the path
// is straight within each, so the apex is the end of one, and the search is over whole ticks.

#include "aim/flight_apex.hpp"

#include <optional>

#include "aim/rough_flight.hpp"
#include "math/function_ref.hpp"
#include "motion/flight_integrator.hpp"

namespace deadeye::detail {
namespace {

/// Newton's method on the rate of climb. The tolerance is a share of the height, and `body_at` may be asked about any
/// time.
FlightApex find_apex(const Dynamics& dynamics, double time, double tolerance, bool is_stepped,
                     FunctionRef<Body(double)> body_at) {
    // Enough for bisection alone to find one tick in 16 million.
    constexpr int most_steps = 24;
    // A moment is taken a little early, so that rounding cannot put it in the next tick.
    constexpr double just_before = 1 - 1e-14;
    const Vec3 up = -unit_or(dynamics.gravity, {});
    // With ticks, the moments are their ends, counted from 1. The path is straight within each, and its velocity is
    // given.
    const double unit = is_stepped ? dynamics.tick : 1;
    const double last = is_stepped ? dynamics.ticks_before(time) + 1 : time;
    const auto body_after = [&](double moment) { return body_at(min(moment * unit * just_before, time)); };

    // The apex lies between the moments `rising` and `falling`.
    double now = is_stepped ? 1 : 0;
    double rising = 0;
    double falling = infinity;
    Body body = body_after(now);
    if (const double climb = dot(body.velocity, up); climb <= 0) return {climb, -climb * time};
    const double gravity = apex_gravity(dynamics);
    const auto climb_to = [&](double height) { return sqrt(2 * gravity * max(height, 0.0)); };
    double highest = 0;
    for (int step = 0; step < most_steps; ++step) {
        const double climb = dot(body.velocity, up);
        const double height = dot(body.position, up);
        if (climb >= 0 && now == last) return {climb_to(height + square(climb) / (2 * gravity)), climb * time};
        if (climb > 0) {
            rising = now;
            highest = height;
        } else {
            falling = now;
        }
        const double braking = max(-dot(dynamics.force(body.velocity) - body.velocity * dynamics.decay, up), DBL_MIN);
        const double ahead = climb / braking / unit;
        if (is_stepped && falling - rising == 1) break;
        if (!is_stepped && abs(climb * ahead) <= tolerance * height && now + ahead <= last)
            return {climb_to(height + climb * ahead / 2), 0, now + ahead};

        now = within(now + ahead, rising, falling) ? min(now + ahead, last) : (rising + min(falling, last)) / 2;
        if (is_stepped) now = std::clamp(round_down(now), rising + 1, falling - 1);
        body = body_after(now);
    }
    return {climb_to(highest), 0, rising * unit};
}

}  // namespace

FlightApex apex_of(const Dynamics& dynamics, const Vec3& velocity, double time, bool is_exact) {
    // The last step is made up for to second order, so it leaves about the power 1.5 of this.
    constexpr double exact_tolerance = 1e-8;
    constexpr double rough_tolerance = 0.03;
    const double tolerance = is_exact ? exact_tolerance : rough_tolerance;
    const Body launch{{}, velocity};
    if (dynamics.drag == 0 && dynamics.thrust == 0) {
        const auto closed_form = [&](double t) { return dynamics.body(dynamics.linear_response(t), velocity, t); };
        return find_apex(dynamics, time, tolerance, dynamics.stepped, closed_form);
    }
    if (!is_exact) {
        const auto roughly = [&](double t) {
            return t == 0 ? launch : body_of(RoughFlight<double>(dynamics, splat<double>(velocity)).after(t));
        };
        return find_apex(dynamics, time, tolerance, /*is_stepped=*/false, roughly);
    }
    // An integrator only goes forwards, so the one that has got furthest up the rise is kept to go on from.
    const Vec3 up = -dynamics.gravity;
    std::optional<FlightIntegrator> rising(std::in_place, dynamics, launch, time);
    const auto truly = [&](double t) {
        FlightIntegrator integrator = *rising;
        const Body body = integrator.at(t);
        if (dot(body.velocity, up) > 0) rising.emplace(integrator);
        return body;
    };
    return find_apex(dynamics, time, tolerance, dynamics.stepped, truly);
}

}  // namespace deadeye::detail
