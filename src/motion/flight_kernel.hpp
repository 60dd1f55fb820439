#pragma once

// A flight's forces and steps, for one body or for a register of them.
//
// A flight without ticks is stepped by the classic Runge-Kutta method. Its steps are short beside the time that the
// forces take to change, and one ends where the speed cap is reached, because that is a corner in the motion.

#include "math/simd/xyz.hpp"
#include "motion/forces.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
struct BodyLanes {
    Xyz<N> position, velocity;
};

DEADEYE_INLINE BodyLanes<double> lanes_of(const Body& body) {
    return {splat<double>(body.position), splat<double>(body.velocity)};
}
DEADEYE_INLINE Body body_of(const BodyLanes<double>& lanes) {
    return {vec_cast<Vec3>(lanes.position), vec_cast<Vec3>(lanes.velocity)};
}

/// `a / b` for b >= 0, without dividing by zero. The floor is high enough that nothing which is in range overflows.
template <class N>
DEADEYE_INLINE N safe_ratio(const N& a, const N& b) {
    constexpr double least_divisor = 1e-140;
    return a / max(b, N(least_divisor));
}

template <class N>
class FlightLanes {
public:
    DEADEYE_INLINE explicit FlightLanes(const detail::Forces& forces) : flight_(forces) {}

    /// The acceleration from gravity, drag and thrust.
    [[nodiscard]] DEADEYE_INLINE Xyz<N> force(const Xyz<N>& velocity) const {
        Xyz<N> sum = splat<N>(flight_.gravity);
        if (flight_.drag > 0) {
            Xyz<N> through_air = velocity - splat<N>(flight_.wind);
            sum = sum - through_air * (N(flight_.drag) * sqrt(dot(through_air, through_air)));
        }
        if (flight_.thrust > 0) sum = sum + velocity * safe_ratio(N(flight_.thrust), sqrt(dot(velocity, velocity)));
        return sum;
    }

    /// The velocity, slowed to the speed cap if it is over that.
    [[nodiscard]] DEADEYE_INLINE Xyz<N> capped(const Xyz<N>& velocity) const {
        if (!has_cap()) return velocity;
        N squared = dot(velocity, velocity);
        auto is_too_fast = squared > N(flight_.max_speed * flight_.max_speed * (1 + detail::cap_rounding));
        if (!any(is_too_fast)) return velocity;
        return select(is_too_fast, velocity * safe_ratio(N(flight_.max_speed), sqrt(squared)), velocity);
    }

    /// One tick of a stepped preset, as the engine takes it.
    [[nodiscard]] DEADEYE_INLINE BodyLanes<N> after_tick(BodyLanes<N> body) const {
        Xyz<N> kick = force(body.velocity) * N(flight_.step_gain);
        for (int i = 0; i < flight_.substeps; ++i) {
            body.velocity = capped(body.velocity * N(flight_.step_keep) + kick);
            body.position = body.position + body.velocity * N(flight_.step);
        }
        if (flight_.tick_keep < 1) body.velocity = body.velocity * N(flight_.tick_keep);
        return body;
    }

    /// The seconds that one smooth step may take, from a velocity that is within the cap.
    [[nodiscard]] DEADEYE_INLINE N longest_step(const Xyz<N>& velocity) const {
        // The share by which the forces may change in a step. The error goes with its fifth power, and comes to a few
        // micrometres in a kilometre of drag.
        constexpr double largest_change = 0.02;
        // Seconds. It is the step where the forces hardly change.
        constexpr double longest = 0.125;

        N rate(flight_.steady_rate);
        if (flight_.drag > 0) {
            Xyz<N> through_air = velocity - splat<N>(flight_.wind);
            rate = rate + N(flight_.drag) * sqrt(dot(through_air, through_air));
        }
        if (flight_.thrust == 0 && !has_cap()) return within_limits(safe_ratio(N(largest_change), rate), longest);

        N speed = sqrt(dot(velocity, velocity));
        // Thrust follows the heading, which other forces turn quickly while the body is slow.
        if (flight_.thrust > 0) rate = rate + safe_ratio(N(flight_.thrust_turning), speed);
        N step = safe_ratio(N(largest_change), rate);
        if (has_cap()) {
            N gain = dot(velocity, acceleration(velocity));
            N to_cap = safe_ratio((N(flight_.max_speed) - speed) * speed, gain);
            step = select(is_at_cap(velocity) || gain <= N(0), step, min(step, to_cap));
        }
        return within_limits(step, longest);
    }

    /// One smooth step, from a velocity that is within the cap.
    [[nodiscard]] DEADEYE_INLINE BodyLanes<N> after_step(const BodyLanes<N>& body, const N& step) const {
        N half = step * N(0.5);
        Xyz<N> v1 = body.velocity;
        Xyz<N> a1 = held_acceleration(v1, v1);
        Xyz<N> v2 = v1 + a1 * half;
        Xyz<N> a2 = held_acceleration(v2, v1);
        Xyz<N> v3 = v1 + a2 * half;
        Xyz<N> a3 = held_acceleration(v3, v1);
        Xyz<N> v4 = v1 + a3 * step;
        Xyz<N> a4 = held_acceleration(v4, v1);
        N sixth = step * N(1. / 6);
        return {body.position + (v1 + (v2 + v3) * N(2) + v4) * sixth,
                capped(v1 + (a1 + (a2 + a3) * N(2) + a4) * sixth)};
    }

    /// The acceleration from gravity, drag, thrust and damping.
    [[nodiscard]] DEADEYE_INLINE Xyz<N> acceleration(const Xyz<N>& velocity) const {
        return flight_.decay == 0 ? force(velocity) : force(velocity) - velocity * N(flight_.decay);
    }

private:
    [[nodiscard]] DEADEYE_INLINE bool has_cap() const { return flight_.max_speed < detail::infinity; }
    [[nodiscard]] DEADEYE_INLINE MaskOf<N> is_at_cap(const Xyz<N>& velocity) const {
        // It is wider than rounding, because a step that is meant to end at the cap ends only near it.
        constexpr double margin = 1e-9;
        return dot(velocity, velocity) >= N(flight_.max_speed * flight_.max_speed * (1 - margin));
    }
    static DEADEYE_INLINE N within_limits(const N& step, double longest) {
        return max(min(step, N(longest)), N(detail::shortest_step));
    }

    /// In a step that starts at the cap, only the component of the acceleration that turns or slows the body acts.
    [[nodiscard]] DEADEYE_INLINE Xyz<N> held_acceleration(const Xyz<N>& velocity, const Xyz<N>& at_start) const {
        Xyz<N> whole = acceleration(velocity);
        if (!has_cap() || !any(is_at_cap(at_start))) return whole;
        N gain = safe_ratio(max(dot(velocity, whole), N(0)), dot(velocity, velocity));
        return select(is_at_cap(at_start), whole - velocity * gain, whole);
    }

    const detail::Forces& flight_;
};

}  // namespace deadeye::DEADEYE_ISA
