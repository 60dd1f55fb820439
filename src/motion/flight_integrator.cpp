// Chooses the cheapest method that is right for a flight:
//
// - without drag, thrust or a cap that it may reach, the formula in `Dynamics`;
// - with drag alone, the `DragIntegrator`;
// - with thrust or a cap, the engine's own ticks, or for a smooth flight the classic Runge-Kutta method.

#include "motion/flight_integrator.hpp"

#include "motion/flight_kernel.hpp"

namespace deadeye::detail {
namespace {

// This bounds the work of one flight. It is the "4 million steps" that `fly` documents.
constexpr double most_capped_steps = 1 << 22;

DragIntegrator<double> integrator_for(const Dynamics& dynamics, const Vec3& velocity, double span) {
    // A step's error, as a share of the flight's length. It is well under the 1e-8 that `aim` solves drag to.
    constexpr double relative_tolerance = 1e-11;
    // Distance under drag grows with the logarithm of time, so a flight is seldom longer than this many times 1 / drag.
    constexpr double most_drag_lengths = 10;
    const Vec3 u = velocity - dynamics.wind;
    const double vacuum_length = (norm(u) + norm(dynamics.air_gravity) * span) * span;
    const double tolerance = relative_tolerance * min(vacuum_length, most_drag_lengths / dynamics.drag);
    return {dynamics, dot(u, u), dot(u, dynamics.air_gravity), tolerance};
}

/// False when the cap certainly has no effect within `span`.
bool may_reach_cap(const Dynamics& dynamics, const Vec3& velocity, double span) {
    if (dynamics.max_speed == infinity) return false;
    if (dynamics.is_too_fast(velocity)) return true;
    if (dynamics.drag > 0) {
        const double without_gravity = max(norm(velocity), norm(dynamics.wind) + norm(velocity - dynamics.wind));
        return without_gravity + norm(dynamics.gravity) * (span + dynamics.tick) > dynamics.max_speed;
    }
    // Without drag the velocity moves along a straight line, so it is fastest at one end.
    const Body end = dynamics.body(dynamics.linear_response(span + dynamics.tick), velocity, span);
    return dynamics.is_too_fast(end.velocity);
}

bool is_held_at_cap(const Dynamics& dynamics, const Vec3& velocity) {
    return dot(velocity, velocity) >= square(dynamics.max_speed) * (1 - cap_rounding);
}

/// One even step of a capped flight without ticks, by the classic Runge-Kutta method.
Body smooth_step(const Dynamics& dynamics, const Body& body, double step) {
    // At the cap, only the component of the force that turns or slows the body acts.
    const auto acceleration = [&](const Vec3& v) {
        const Vec3 force = dynamics.force(v) - v * dynamics.decay;
        const bool held = is_held_at_cap(dynamics, v) && dot(v, force) > 0;
        return held ? force - v * (dot(v, force) / dot(v, v)) : force;
    };
    const Vec3 v1 = body.velocity;
    const Vec3 a1 = acceleration(v1);
    const Vec3 v2 = dynamics.capped(v1 + a1 * (step / 2));
    const Vec3 a2 = acceleration(v2);
    const Vec3 v3 = dynamics.capped(v1 + a2 * (step / 2));
    const Vec3 a3 = acceleration(v3);
    const Vec3 v4 = dynamics.capped(v1 + a3 * step);
    const Vec3 a4 = acceleration(v4);
    return {body.position + (v1 + (v2 + v3) * 2 + v4) * (step / 6),
            dynamics.capped(v1 + (a1 + (a2 + a3) * 2 + a4) * (step / 6))};
}

}  // namespace

FlightIntegrator::FlightIntegrator(const Dynamics& dynamics, const Body& launch, double span)
    : dynamics_(dynamics),
      launch_(launch),
      drag_(integrator_for(dynamics, launch.velocity, span)),
      may_reach_cap_(may_reach_cap(dynamics, launch.velocity, span)),
      was_capped_(dynamics.is_too_fast(launch.velocity)),
      reached_{launch.position, dynamics.stepped ? launch.velocity : dynamics.capped(launch.velocity)} {}

Body FlightIntegrator::at(double time) {
    if (time == 0) return launch_;
    if (dynamics_.thrust > 0) return dynamics_.stepped ? tick_by_tick(time) : smooth_under_thrust(time);
    if (may_reach_cap_) return dynamics_.stepped ? tick_by_tick(time) : smooth_under_cap(time);
    const Response<double> response = dynamics_.drag > 0 ? drag_.at(time) : dynamics_.linear_response(time);
    Body body = dynamics_.body(response, launch_.velocity, time);
    body.position += launch_.position;
    return body;
}

Body FlightIntegrator::tick_by_tick(double time) {
    assert(dynamics_.stepped);
    const double ticks = dynamics_.ticks_before(time);
    if (!(ticks * dynamics_.substeps <= most_capped_steps)) return {{not_a_number}};
    const FlightLanes<double> flight(dynamics_);
    for (;; ++steps_) {
        const Body next = body_of(flight.after_tick(lanes_of(reached_)));
        if (dynamics_.thrust == 0 && !was_capped_) {
            const Response<double>& one = dynamics_.one_tick;
            const Vec3 uncapped = reached_.velocity * one.keep + dynamics_.force(reached_.velocity) * one.gain;
            was_capped_ = dynamics_.is_too_fast(uncapped / dynamics_.tick_keep);
        }
        if (steps_ >= ticks) {
            const Vec3 velocity = (next.position - reached_.position) * dynamics_.tick_rate;
            return {reached_.position + velocity * (time - ticks * dynamics_.tick), velocity};
        }
        reached_ = next;
    }
}

Body FlightIntegrator::smooth_under_thrust(double time) {
    assert(!dynamics_.stepped);
    const FlightLanes<double> flight(dynamics_);
    for (; steps_ <= most_capped_steps; ++steps_) {
        const BodyLanes<double> body = lanes_of(reached_);
        const double step = flight.longest_step(body.velocity);
        if (reached_time_ + step >= time) return body_of(flight.after_step(body, time - reached_time_));
        reached_ = body_of(flight.after_step(body, step));
        reached_time_ += step;
    }
    return {{not_a_number}};
}

// Meeting the cap is a corner in the motion, which fixed short steps handle better than adaptive ones.
Body FlightIntegrator::smooth_under_cap(double time) {
    // A step is this many seconds, or less if drag and damping would take more than this share of the velocity in it.
    constexpr double longest_step = 1. / 512;
    constexpr double largest_loss = 0.05;
    assert(!dynamics_.stepped && may_reach_cap_);
    const double decay_rate =
        dynamics_.decay + dynamics_.drag * min(dynamics_.max_speed, 2 * norm(launch_.velocity - dynamics_.wind));
    const double step = min(longest_step, largest_loss / decay_rate);
    const double steps = round_down(time / step);
    if (!(steps <= most_capped_steps)) return {{not_a_number}};
    const auto advance = [&](double by) {
        const Body next = smooth_step(dynamics_, reached_, by);
        was_capped_ |= is_held_at_cap(dynamics_, next.velocity);
        return next;
    };
    for (; steps_ < steps; ++steps_) reached_ = advance(step);
    return advance(time - steps * step);
}

}  // namespace deadeye::detail
