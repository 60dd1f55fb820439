#pragma once

// What a projectile does at the start of each tick of its own, beside flying: homing, curving and changing speed.
//
// Homing turns the velocity at a limited rate, either straight at the target (pure pursuit) or at the intercept point
// (lead). Lanes cannot branch apart, so each choice is a mask, and work is skipped only when no lane needs it.

#include "motion/flight_kernel.hpp"
#include "world/flight_job.hpp"

namespace deadeye::DEADEYE_ISA {

/// A homing target in each lane.
template <class N>
struct GoalLanes {
    Xyz<N> position, velocity;  ///< At `time`.
    N time;
    N size;  ///< A miss of its centre by this much is still a hit. It is `no_goal` if there is no target.
};

template <class N>
class Steering {
public:
    DEADEYE_INLINE explicit Steering(const detail::FlightPlan& type) : plan_(type) {}

    /// The velocity, turned towards the goal as far as one tick allows.
    [[nodiscard]] DEADEYE_INLINE Xyz<N> homed(const BodyLanes<N>& body, const GoalLanes<N>& goal, const N& time,
                                              const N& age) const {
        const ProjectileType& type = plan_.type;
        auto steers = goal.size >= N(0) && age >= N(type.homing_delay - detail::time_slack);
        if (!any(steers)) return body.velocity;

        N speed = sqrt(dot(body.velocity, body.velocity));
        Xyz<N> heading = unit(body.velocity, {N(1), N(0), N(0)});
        Xyz<N> offset = goal.position + goal.velocity * (time - goal.time) - body.position;
        if (type.lock_cone < detail::pi)
            steers = steers && dot(heading, offset) >= N(plan_.lock_cosine) * sqrt(dot(offset, offset));
        if (type.guidance == Guidance::lead)
            offset = offset + goal.velocity * time_to_meet(offset, goal.velocity, speed);

        Xyz<N> wanted = unit(offset, heading);
        if (type.turn_rate * plan_.own_tick >= detail::pi) return select(steers, wanted * speed, body.velocity);
        Xyz<N> axis = cross(heading, wanted);
        N sine = sqrt(dot(axis, axis));
        auto is_in_reach = sine * N(plan_.most_turn.cos) <= dot(heading, wanted) * N(plan_.most_turn.sin);
        // A goal inside the turning circle would be orbited for ever, so the projectile flies straight until it has
        // room.
        if (type.guidance == Guidance::lead)
            steers = steers && (is_in_reach || !is_within_turning_circle(offset, heading, sine, speed, goal.size));
        if (any(!is_in_reach)) wanted = select(is_in_reach, wanted, turned_fully(heading, axis));
        return select(steers, wanted * speed, body.velocity);
    }

    /// A tick's move and its last velocity, as the curve bends them.
    [[nodiscard]] DEADEYE_INLINE BodyLanes<N> curved(const BodyLanes<N>& tick) const {
        return {about_axis(tick.position, plan_.mean_curve_turn.sin, plan_.mean_curve_turn.cos),
                about_axis(tick.velocity, plan_.curve_turn.sin, plan_.curve_turn.cos)};
    }

    /// The speed curve's mean over the tick that starts at an age. The curve is piecewise linear, so the area under it
    /// is exact.
    [[nodiscard]] DEADEYE_INLINE N mean_factor(const N& age) const {
        assert(plan_.has_speed_curve());
        const SpeedKey* const first = plan_.speed_keys.data();
        const SpeedKey* const last = first + plan_.speed_key_count - 1;
        N end = age + N(plan_.own_tick);
        N area = (between(first->time, age, end) - age) * N(first->factor) +
                 (end - between(last->time, age, end)) * N(last->factor);
        for (const SpeedKey* key = first; key != last; ++key) {
            N from = between(key[0].time, age, end);
            N to = between(key[1].time, age, end);
            N share = min(safe_ratio(abs((from + to) * N(0.5) - N(key[0].time)), N(key[1].time - key[0].time)), N(1));
            area = area + (to - from) * (N(key[0].factor) + N(key[1].factor - key[0].factor) * share);
        }
        return safe_ratio(area, end - age);
    }

private:
    static DEADEYE_INLINE N between(double x, const N& low, const N& high) { return max(low, min(N(x), high)); }

    static DEADEYE_INLINE Xyz<N> unit(const Xyz<N>& v, const Xyz<N>& fallback) {
        constexpr double least_squared = 1e-280;  // Much less than this would lose bits to underflow.
        N squared = dot(v, v);
        return select(squared >= N(least_squared), v / sqrt(max(squared, N(least_squared))), fallback);
    }

    /// Seconds until a straight shot would meet the target, or 0 if it never would.
    static DEADEYE_INLINE N time_to_meet(const Xyz<N>& offset, const Xyz<N>& velocity, const N& speed) {
        // A meeting this far off says no more about the heading than one further off would.
        constexpr double latest = 1e6;
        N squared = dot(offset, offset);
        N receding = dot(offset, velocity);
        N discriminant = receding * receding + (speed * speed - dot(velocity, velocity)) * squared;
        N closing = sqrt(max(discriminant, N(0))) - receding;
        return select(discriminant >= N(0) && closing > N(0), min(safe_ratio(squared, closing), N(latest)), N(0));
    }

    /// Whether the tightest turn would go round the goal. `sine` is of the angle between the heading and the offset.
    [[nodiscard]] DEADEYE_INLINE MaskOf<N> is_within_turning_circle(const Xyz<N>& offset, const Xyz<N>& heading,
                                                                    const N& sine, const N& speed,
                                                                    const N& size) const {
        N radius = safe_ratio(speed, N(plan_.type.turn_rate));
        N squared = dot(offset, offset);
        N aside = sqrt(squared) * sine;
        // A turn that starts away from the goal leaves room to spare, and one that is nearly done is not given up
        // lightly.
        N depth = select(dot(offset, heading) < N(0), speed * N(-2 * plan_.own_tick), size);
        return depth < radius && squared - depth * depth < N(2) * radius * (aside - depth);
    }

    /// The heading after the largest turn that one tick allows, about an axis.
    [[nodiscard]] DEADEYE_INLINE Xyz<N> turned_fully(const Xyz<N>& heading, const Xyz<N>& axis) const {
        Xyz<N> towards = cross(axis, heading);
        // From dead ahead to dead astern, any side will do. This one keeps a 2D world flat. It is worked out whenever
        // `unit` might fall back on it.
        constexpr double near_fallback = 1e-270;
        Xyz<N> any_side{N(1), N(0), N(0)};
        if (any(dot(towards, towards) < N(near_fallback))) any_side = unit({heading.y, -heading.x, N(0)}, any_side);
        return heading * N(plan_.most_turn.cos) + unit(towards, any_side) * N(plan_.most_turn.sin);
    }

    /// Rotates a vector about the curve's axis, by Rodrigues' formula.
    [[nodiscard]] DEADEYE_INLINE Xyz<N> about_axis(const Xyz<N>& v, double sine, double cosine) const {
        Xyz<N> axis = splat<N>(plan_.curve_axis);
        return v * N(cosine) + cross(axis, v) * N(sine) + axis * (dot(axis, v) * N(1 - cosine));
    }

    const detail::FlightPlan& plan_;
};

}  // namespace deadeye::DEADEYE_ISA
