#pragma once

#include "deadeye/aim.hpp"
#include "math/roots.hpp"
#include "motion/dynamics.hpp"

namespace deadeye::detail {

/// A way to fire that meets the target, or that comes closest.
struct Meeting {
    double time = 0;
    Vec3 direction{1};
    double speed = 0;
    double miss = 0;
    double wait = 0;  ///< Until the trigger is pulled.
};

/// Takes meetings in order of time, and returns false when it wants no more.
using MeetingSink = FunctionRef<bool(const Meeting&)>;

/// One shot to solve. Time 0 is when it leaves, and the origin is the turret's pivot at that moment. A `wait` before
/// the trigger is pulled puts off both.
struct Problem {
    const Dynamics& dynamics;
    Vec3 inherited;
    double speed;
    double barrel;
    double max_time;
    Arc arc;
    Goal goal;
    double tolerance;           ///< A length, or 0 for the share below.
    double relative_tolerance;  ///< Of the distance.
    double path_rounding;       ///< How coarse a float path is at these coordinates.

    Motion target;                       ///< Used without a path.
    const Callback<Vec3(double)>* path;  ///< In the world's frame, by the request's clock.
    Body pivot;                          ///< In the world's frame, with no wait.
    double start;                        ///< The turret's delay.
    /// Set when the path gives a position that is not finite.
    bool& bad_path;
    bool may_linger = true;  ///< As in GeneralRequest.

    [[nodiscard]] bool is_instant() const { return speed == infinity && goal.kind == GoalKind::fixed_speed; }
    /// Ticks do not bend a flight that nothing pulls on.
    [[nodiscard]] bool has_closed_form() const {
        const bool is_free = dynamics.decay == 0 && dynamics.drag == 0 && dynamics.thrust == 0;
        return is_free && (!dynamics.stepped || dynamics.gravity == Vec3{});
    }

    [[nodiscard]] Vec3 pivot_after(double wait) const {
        return wait > 0 ? pivot.position + pivot.velocity * wait : pivot.position;
    }
    [[nodiscard]] Vec3 target_position(double time, double wait = 0) const {
        if (!path)
            return wait > 0 ? after(target, wait + time).position - pivot.velocity * wait
                            : after(target, time).position;
        const Vec3 position = (*path)(start + wait + time);
        bad_path |= !is_finite(position);
        return position - pivot_after(wait);
    }

    [[nodiscard]] Body target_body(double time) const {
        if (!path) return {after(target, time).position, after(target, time).velocity};
        // A wide difference, because the path may be in float.
        const double step = 0x1p-11 * std::clamp(time, 0.25, 8.0), before = max(time - step, 0.0);
        return {target_position(time),
                (target_position(time + step) - target_position(before)) / (time + step - before)};
    }

    [[nodiscard]] double horizon() const {
        return max_time == infinity ? default_horizon : min(max_time, longest_horizon);
    }
    [[nodiscard]] double usual_miss(double distance) const { return relative_tolerance * distance + path_rounding; }
    [[nodiscard]] double allowed_miss(double distance) const {
        return tolerance > 0 ? tolerance : usual_miss(distance);
    }
};

/// A parabola, or a straight line, against constant acceleration. It gives its meetings to the sink. When there are
/// none, it returns the shot that comes closest.
Meeting solve_parabola(const Problem& problem, MeetingSink sink);

/// The meeting that `problem.arc` asks for under drag, when it can be found without a search.
std::optional<Meeting> solve_drag_directly(const Problem& problem);

/// Without drag, the first meeting with a target of constant acceleration, or with a `miss` above 0 the closest shot
/// when there is none. Absent when only a search can tell.
std::optional<Meeting> solve_linear_directly(const Problem& problem);

/// Solves a request of any kind, in double and 3D.
struct GeneralRequest {
    const AimRequest& request;
    bool flat, single_precision;
    /// Whether a turret that has turned may hold its fire for the target to come within reach, or out of cover.
    bool may_linger = true;
};
Shot aim_in_general(const GeneralRequest& general);
Result<std::size_t> aim_all_in_general(const GeneralRequest& general, FunctionRef<bool(const Shot&)> sink);
Result<double> chance_in_general(const GeneralRequest& general, const Shot& shot, const Spread& spread, double radius,
                                 std::uint32_t pellets);
Result<Vec3> turn_turret_in_general(const Turret& turret, const Vec3& towards, double seconds, const Vec3& gravity,
                                    bool flat);
Status check(const AimRequest& request);

}  // namespace deadeye::detail
