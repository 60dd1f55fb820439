// Turns an engine's preset into the few numbers by which all presets are stepped alike. Without drag, a stepped flight
// is a geometric series, so the state after any number of ticks has a formula and costs the same.

#include "motion/dynamics.hpp"

#include "motion/flight_kernel.hpp"

namespace deadeye::detail {
namespace {

/// The share of its velocity that a body keeps over one step.
double step_keep_of(const Flight& flight, double step) {
    switch (flight.engine) {
        case Engine::godot:
        case Engine::physx:
        case Engine::unity:
        case Engine::jolt: return 1 - flight.damping * step;
        case Engine::box2d2:
        case Engine::box2d3: return 1 / (1 + flight.damping * step);
        case Engine::phaser:
        case Engine::bullet: return exp(step * log(1 - flight.damping));
        default: return 1;
    }
}

/// Whether a step damps the velocity that gravity has just added, too.
bool damps_after_gravity(Engine engine) {
    return engine == Engine::physx || engine == Engine::unity || engine == Engine::jolt || engine == Engine::box2d2 ||
           engine == Engine::phaser;
}

/// The share of its velocity that a body keeps at the end of a tick, for the engines that damp only then.
double tick_keep_of(const Flight& flight) {
    const double loss = flight.damping / flight.tick_rate;
    if (flight.engine == Engine::rapier) return 1 / (1 + loss);
    return flight.engine == Engine::havok ? 1 - loss : 1;
}

int substeps_of(const Flight& flight) {
    // These are the engines' own defaults.
    constexpr int rapier_substeps = 4;
    constexpr double havok_steps_a_second = 240;
    constexpr double most_havok_substeps = 8;
    if (flight.substeps > 1) return flight.substeps;
    if (flight.engine == Engine::havok)
        return static_cast<int>(min(round_up(havok_steps_a_second / flight.tick_rate), most_havok_substeps));
    return flight.engine == Engine::rapier ? rapier_substeps : 1;
}

}  // namespace

Status check(const Flight& flight) {
    DEADEYE_TRY(require(is_finite(flight.gravity), Status::bad_gravity));
    DEADEYE_TRY(require(is_finite(flight.wind), Status::bad_wind));
    DEADEYE_TRY(require(is_non_negative(flight.drag), Status::bad_drag));
    DEADEYE_TRY(require(is_up_to(flight.engine, last_engine), Status::bad_engine));
    DEADEYE_TRY(require(within(flight.tick_rate, DBL_MIN, max_tick_rate), Status::bad_tick_rate));
    DEADEYE_TRY(require(flight.substeps >= 1 && flight.substeps <= max_substeps, Status::bad_substeps));
    DEADEYE_TRY(require(flight.max_speed > 0, Status::bad_max_speed));
    DEADEYE_TRY(require(is_non_negative(flight.thrust), Status::bad_thrust));
    // Damping this weak leaves some velocity in every engine, so the usual case needs no exponential.
    if (within(flight.damping, 0, min(flight.tick_rate, 1.0) / 2)) return Status::ok;
    DEADEYE_TRY(require(is_non_negative(flight.damping), Status::bad_damping));
    const double step_keep = step_keep_of(flight, 1 / (flight.tick_rate * flight.substeps));
    return require(step_keep > 0 && tick_keep_of(flight) > 0, Status::bad_damping);
}

// Given an initialiser list, GCC first clears all of `Forces` with a string instruction, which is slow to start.
Dynamics::Dynamics(const Flight& flight) : drift_(flight.drag > 0 ? flight.wind : Vec3{}) {
    gravity = flight.gravity;
    wind = drift_;
    drag = flight.drag;
    max_speed = flight.max_speed;
    decay = flight.damping;
    thrust = flight.thrust;
    stepped = has_ticks(flight.engine);
    if (stepped) {
        prepare_ticks(flight);
        return;
    }
    air_gravity = gravity - wind * decay;
    if (has_closed_form()) return;
    const double pull = norm(gravity);
    steady_rate = sqrt(drag * pull) + decay + pull / max_speed;
    if (pull > 0 || wind != Vec3{}) thrust_turning = (pull + thrust + drag * dot(wind, wind)) / 4;
}

void Dynamics::prepare_ticks(const Flight& flight) {
    // Below this loss, the first term that the series leaves out is under an ulp.
    constexpr double most_loss_for_series = 0x1p-7;
    assert(has_ticks(flight.engine) && flight.substeps >= 1 && flight.substeps <= max_substeps);
    substeps = substeps_of(flight);
    tick_rate = flight.tick_rate;
    tick = 1 / tick_rate;
    step = 1 / (tick_rate * substeps);
    step_keep = step_keep_of(flight, step);
    step_gain = damps_after_gravity(flight.engine) ? step * step_keep : step;
    tick_keep = tick_keep_of(flight);
    one_tick = {.keep = 1, .gain = 0, .reach = 0, .drop = 0};
    for (int i = 0; i < substeps; ++i) {
        one_tick.keep *= step_keep;
        one_tick.gain = one_tick.gain * step_keep + step_gain;
        one_tick.reach += one_tick.keep * step;
        one_tick.drop += one_tick.gain * step;
    }
    one_tick.keep *= tick_keep;
    one_tick.gain *= tick_keep;

    // An engine damps at each step or at each tick, and never at both.
    const bool damps_each_tick = tick_keep < 1;
    const double keep = damps_each_tick ? tick_keep : step_keep;
    const double loss = 1 - keep;
    if (loss < most_loss_for_series) {
        // -log(1 - loss) = loss + loss^2 tail. The series is much quicker than the logarithm.
        const double squared = loss * loss;
        const double tail =
            horner(squared, 1. / 2, 1. / 4, 1. / 6, 1. / 8) + loss * horner(squared, 1. / 3, 1. / 5, 1. / 7, 1. / 9);
        step_scale_ = 1 + loss * tail;
        step_excess_ = tail / square(step_scale_);
    } else {
        step_scale_ = -log(keep) / loss;
        step_excess_ = decay_excess(loss * step_scale_);
    }
    decay = step_scale_ * (loss * (damps_each_tick ? tick_rate : tick_rate * substeps));
    const double gain_per_loss = damps_each_tick ? one_tick.gain : step_gain;
    const double wind_loss = drag > 0 ? loss / gain_per_loss : 0;
    air_gravity = gravity - wind * wind_loss;
    if (damps_each_tick) drift_ += wind * (wind_loss * one_tick.drop * tick_rate);
}

Vec3 Dynamics::force(const Vec3& velocity) const {
    return vec_cast<Vec3>(FlightLanes<double>(*this).force(splat<double>(velocity)));
}

Body Dynamics::after_tick(const Body& body) const {
    return body_of(FlightLanes<double>(*this).after_tick(lanes_of(body)));
}

// With E(x) = (x - 1 + e^-x) / x^2, the mean of e^-x is 1 - x E(x). Writing the geometric sums of a = e^-y that way,
// with x = n y and r = y / (1 - a), avoids their cancellation as a nears 1:
//     G = 1 + a + ... + a^(n-1) = n (1 - x E(x)) r        (n - G) / (1 - a) = n (n E(x) - E(y)) r^2
Response<double> Dynamics::linear_response(double time) const {
    const double ticks = stepped ? ticks_before(time) : 0;
    const double whole = stepped ? ticks * tick : time;
    const double x = decay * whole;
    const double excess = x == 0 ? 0.5 : decay_excess(x);
    // For a large x, 1 - x E(x) would itself cancel, and the plain formulas do not.
    constexpr double large_decay = 4;
    const double mean = x < large_decay ? 1 - x * excess : (1 - exp(-x)) / x;
    const double keep = x < large_decay ? 1 - x * mean : exp(-x);
    if (!stepped) return {keep, time * mean, time * mean, time * time * excess};

    const double steps = tick_keep < 1 ? ticks : ticks * substeps;
    const double sum = steps * mean * step_scale_;
    const double sum_of_sums = steps * (steps * excess - step_excess_) * step_scale_ * step_scale_ + sum;
    if (tick_keep < 1) {
        const double drop = one_tick.reach * one_tick.gain * (sum_of_sums - sum) + one_tick.drop * ticks;
        return within_tick<double>({keep, one_tick.gain * sum, one_tick.reach * sum, drop}, 0.0, time - whole);
    }
    return within_tick<double>({keep, step_gain * sum, step * step_keep * sum, step * step_gain * sum_of_sums}, 0.0,
                               time - whole);
}

}  // namespace deadeye::detail
