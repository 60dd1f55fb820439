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
};

/// Takes meetings in order of time, and returns false when it wants no more.
using MeetingSink = FunctionRef<bool(const Meeting&)>;

/// One shot to solve. Time 0 is when it leaves, and the origin is the barrel's breech at that moment.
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
    Vec3 origin;
    double start;
    /// Set when the path gives a position that is not finite.
    bool& bad_path;

    [[nodiscard]] Vec3 target_position(double time) const {
        if (!path) return after(target, time).position;
        const Vec3 position = (*path)(start + time);
        bad_path |= !is_finite(position);
        return position - origin;
    }

    [[nodiscard]] Body target_body(double time) const {
        if (!path) return {after(target, time).position, after(target, time).velocity};
        // A wide difference, because the path may be in float.
        const double step = 0x1p-11 * std::clamp(time, 0.25, 8.0), before = larger(time - step, 0.0);
        return {target_position(time),
                (target_position(time + step) - target_position(before)) / (time + step - before)};
    }

    [[nodiscard]] double horizon() const {
        return max_time == infinity ? default_horizon : smaller(max_time, longest_horizon);
    }
    [[nodiscard]] double allowed_miss(double distance) const {
        return tolerance > 0 ? tolerance : relative_tolerance * distance + path_rounding;
    }
};

// Each solver gives its meetings to the sink. When there are none, it returns the shot that comes closest.

/// A parabola, or a straight line, against constant acceleration.
Meeting solve_parabola(const Problem& problem, MeetingSink sink);
/// Any flight without drag.
Meeting solve_linear(const Problem& problem, MeetingSink sink);
/// Any flight with drag.
Meeting solve_drag(const Problem& problem, MeetingSink sink);
/// Any flight, at a free speed.
Meeting solve_goal(const Problem& problem, MeetingSink sink);

/// The meeting that `problem.arc` asks for under drag, when it can be found without a scan.
std::optional<Meeting> solve_drag_directly(const Problem& problem);

/// Without drag, the first meeting with a target of constant acceleration, or with a `miss` above 0 the closest shot
/// when there is none. Absent when only a scan can tell.
std::optional<Meeting> solve_linear_directly(const Problem& problem);

/// The muzzle velocity that meets the target at `time` under drag, from a `guess` (or zero).
Result<Vec3> velocity_under_drag(const Problem& problem, double time, Vec3 guess);

/// Solves a request of any kind, in double and 3D.
struct GeneralRequest {
    const AimRequest& request;
    bool flat, single_precision;
};
Shot aim_in_general(const GeneralRequest& general);
Result<std::size_t> aim_all_in_general(const GeneralRequest& general, FunctionRef<bool(const Shot&)> sink);
Result<double> chance_in_general(const GeneralRequest& general, const Shot& shot, const Spread& spread, double radius,
                                 std::uint32_t pellets);
Status check(const AimRequest& request);

}  // namespace deadeye::detail
