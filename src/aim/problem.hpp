#pragma once

// What all of the aiming solvers share. Their words are these:
//
// - A *meeting* is an intercept: a direction, a speed and a flight time at which the shot is where the target is.
// - The *gap* at a flight time is a length that is 0 at a meeting. At a fixed speed, all shots lie about on a growing
//   sphere, and the gap is how far the target is outside it.
// - A *true* flight is the one that `fly` gives. A *rough* one takes a few long steps and ignores ticks.
// - A *trial* is one flight that a solver tries. A request's `max_trials` bounds them.

#include "deadeye/aim.hpp"
#include "math/roots.hpp"
#include "motion/dynamics.hpp"

namespace deadeye::detail {

/// The miss that counts as a hit when a request has no tolerance, as a share of the distance. AimRequest documents
/// them.
inline constexpr double formula_tolerance = 1e-12;
inline constexpr double integrated_tolerance = 1e-8;
inline constexpr double float_tolerance = 1e-6;

/// A way to fire that meets the target, or that comes closest.
struct Meeting {
    double time = 0;    ///< Seconds of flight.
    Vec3 direction{1};  ///< The barrel's. Its length is 1.
    double speed = 0;   ///< At the muzzle.
    double miss = 0;    ///< How far from the target it stays.
    double wait = 0;    ///< Seconds until the trigger is pulled.
};

/// Takes meetings in order of time, and returns false when it wants no more.
using MeetingSink = FunctionRef<bool(const Meeting&)>;

/// One shot to solve. Time 0 is when it leaves, and the origin is the turret's pivot at that moment. A `wait` before
/// the trigger is pulled puts off both.
struct Problem {
    const Dynamics& dynamics;
    Vec3 inherited;   ///< The velocity that the shot gains from the shooter.
    double speed;     ///< As in the request: the muzzle speed, or with a goal the most that is allowed.
    double barrel;    ///< The barrel's length.
    double max_time;  ///< Seconds.
    Arc arc;
    Goal goal;
    double tolerance;           ///< A length, or 0 for the share below.
    double relative_tolerance;  ///< Of the distance.
    double path_rounding;       ///< How coarse a float path is at these coordinates.

    Motion target;                       ///< Used without a path.
    const Callback<Vec3(double)>* path;  ///< In the world's frame, by the request's clock.
    Body pivot;                          ///< In the world's frame, with no wait.
    double start;                        ///< The turret's delay, in seconds.
    /// Set when the path gives a position that is not finite.
    bool& bad_path;
    bool may_hold_fire = true;  ///< As in GeneralRequest.

    [[nodiscard]] bool is_instant() const { return speed == infinity && goal.kind == GoalKind::fixed_speed; }
    /// Ticks do not bend a flight that nothing pulls on.
    [[nodiscard]] bool has_closed_form() const {
        const bool is_free = dynamics.decay == 0 && dynamics.drag == 0 && dynamics.thrust == 0;
        return is_free && (!dynamics.stepped || dynamics.gravity == Vec3{});
    }

    [[nodiscard]] Vec3 pivot_after(double wait) const {
        return wait > 0 ? pivot.position + pivot.velocity * wait : pivot.position;
    }
    /// Where the target is after `time` seconds of flight, from where the pivot was when the shot left.
    [[nodiscard]] Vec3 target_position(double time, double wait = 0) const {
        if (!path) {
            if (wait > 0) return after(target, wait + time).position - pivot.velocity * wait;
            return after(target, time).position;
        }
        const Vec3 position = (*path)(start + wait + time);
        bad_path |= !is_finite(position);
        return position - pivot_after(wait);
    }

    [[nodiscard]] Body target_body(double time) const {
        if (!path) return {after(target, time).position, after(target, time).velocity};
        // The velocity is a central difference. It is wide, from 0.1 to 4 ms each way, because the path may be in
        // float.
        constexpr double step_share = 0x1p-11;
        constexpr double least_time = 0.25;
        constexpr double most_time = 8;
        const double step = step_share * std::clamp(time, least_time, most_time);
        const double before = max(time - step, 0.0);
        return {target_position(time),
                (target_position(time + step) - target_position(before)) / (time + step - before)};
    }

    /// The longest flight that a search looks at, in seconds.
    [[nodiscard]] double horizon() const {
        return max_time == infinity ? default_horizon : min(max_time, longest_horizon);
    }
    /// The miss that counts as a hit without a tolerance, and then with the request's own.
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

/// A request of any kind, in double and 3D.
struct GeneralRequest {
    const AimRequest& request;
    bool flat = false;              ///< Whether it was 2D.
    bool single_precision = false;  ///< Whether it was in float.
    /// Whether a turret that has turned may hold its fire for the target to come within reach, or out of cover.
    bool may_hold_fire = true;
};

/// `aim`, `aim_all`, `hit_chance` and `turn_turret`, for every vector type. Each checks its own input.
Shot aim_in_general(const GeneralRequest& general);
Result<std::size_t> aim_all_in_general(const GeneralRequest& general, FunctionRef<bool(const Shot&)> sink);
Result<double> chance_in_general(const GeneralRequest& general, const Shot& shot, const Spread& spread, double radius,
                                 std::uint32_t pellets);
Result<Vec3> turn_turret_in_general(const Turret& turret, const Vec3& towards, double seconds, const Vec3& gravity,
                                    bool flat);
Status check(const AimRequest& request);

}  // namespace deadeye::detail
