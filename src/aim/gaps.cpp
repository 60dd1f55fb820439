// What each goal makes of an attempt. Every gap is a length that changes about as fast as the target moves, and is
// smooth wherever a shot could be fired, so that one search serves them all.

#include "aim/flight_apex.hpp"
#include "aim/launch_solver.hpp"

namespace deadeye::detail {

Attempt LaunchSolver::attempt_of(const LocalFlight& flight, const Solution& solution, double size) const {
    const Dynamics& dynamics = problem_.dynamics;
    const Vec3& direction = solution.barrel_aim.direction;
    // Under drag, more speed yields less distance than the reach says. The cap keeps the gap from vanishing.
    constexpr double most_yield = 256;
    const double yield = has_formula_ ? 1 : std::clamp(dot(direction, flight.corrected(direction)), 1.0, most_yield);
    const double allowed = max(problem_.allowed_miss(size), formula_tolerance * size);
    // A loose tolerance saves trial flights, but a goal's own value is kept to all the same.
    const bool may_be_loose = !has_formula_ && problem_.goal.kind == GoalKind::fixed_speed;
    Attempt attempt{.parameter = flight.time,
                    .time = flight.time,
                    .wait = solution.wait,
                    .direction = direction,
                    .speed = solution.speed,
                    .allowed = allowed,
                    .precision = (may_be_loose ? allowed : min(allowed, problem_.usual_miss(size))) / 4,
                    .distance = abs(solution.barrel_aim.distance) + problem_.barrel,
                    .length_per_speed = flight.reach / yield,
                    .violation = solution.barrel_aim.blind_distance,
                    .is_overturned = solution.barrel_aim.is_overturned};
    if (dynamics.stepped) {
        // A tick is a chord of the smooth path, and a chord sags by acceleration * tick^2 / 8. This is twice that.
        const double speed = norm(flight.centre.velocity) + min(abs(solution.speed), most_speed_) * flight.keep;
        const double acceleration =
            norm(dynamics.gravity) + dynamics.thrust + (dynamics.decay + dynamics.drag * speed) * speed;
        attempt.ripple = acceleration * square(dynamics.tick) / 4;
    }
    measure_gap(attempt, /*is_exact=*/flight.roughness == 0);
    if (is_swing_due_) attempt.violation = max(attempt.violation, excess_of(attempt) * attempt.distance);
    return attempt;
}

double LaunchSolver::excess_of(const Attempt& attempt) const {
    const double outside = max(mount_.pitch_excess(attempt.direction), mount_.yaw_excess(attempt.direction));
    if (!is_swing_due_) return outside;
    return max(outside, (mount_.swing_time(attempt.direction) - attempt.wait) / mount_.longest_swing());
}

// The gap compares upward speeds and not heights, because those stay smooth for a shot that hardly rises.
void LaunchSolver::measure_apex_gap(Attempt& attempt, bool is_exact) const {
    const Dynamics& dynamics = problem_.dynamics;
    const double flown = std::clamp(attempt.speed, least_speed_, most_flown_speed_);
    const FlightApex apex = apex_of(dynamics, attempt.direction * flown + problem_.inherited, attempt.time, is_exact);
    const double unflown = max(attempt.speed - flown, 0.0) * dot(attempt.direction, up_);
    const double height = problem_.goal.value - dot(mount_.muzzle(attempt.direction), up_);
    const double needed = sqrt(2 * apex_gravity(dynamics) * max(height, 0.0));
    // Where drag leaves the speed little say over the distance, the gap is a difference of heights.
    const double rise_time = min((abs(apex.climb) + needed) / (2 * apex_gravity(dynamics)), attempt.time);
    attempt.gap = (apex.climb + unflown - needed) * max(attempt.length_per_speed, dynamics.drag > 0 ? rise_time : 0);
    attempt.violation = max(attempt.violation, max(apex.excess, -height));
}

void LaunchSolver::measure_gap(Attempt& attempt, bool is_exact) const {
    const double value = problem_.goal.value;
    const double too_fast = (attempt.speed - most_speed_) * attempt.length_per_speed;
    if (problem_.goal.kind == GoalKind::fixed_speed) {
        attempt.gap = most_speed_ < infinity ? too_fast : 0;
        return;
    }
    const double too_slow = (least_speed_ - attempt.speed) * attempt.length_per_speed;
    attempt.violation = max(attempt.violation, max(too_fast, too_slow));
    const double horizontal = norm(project_on_plane(attempt.direction, up_));
    switch (problem_.goal.kind) {
        case GoalKind::launch_angle:
            attempt.gap = (dot(attempt.direction, up_) * goal_angle_.x - horizontal * goal_angle_.y) * attempt.distance;
            break;
        case GoalKind::horizontal_speed:
            attempt.gap = (attempt.speed * horizontal - value) * attempt.length_per_speed;
            break;
        case GoalKind::least_speed: {
            // A root is just inside the limits. It does not have the barrel's tip all but touch the target, where the
            // speed says nothing of the direction.
            constexpr double slowest_share = 1. / 64;
            attempt.gap = excess_of(attempt) * attempt.distance + 2 * attempt.precision;
            if (least_speed_ == 0)
                attempt.gap = max(attempt.gap, too_slow + slowest_share * problem_.barrel + 2 * attempt.precision);
            break;
        }
        case GoalKind::apex_height: measure_apex_gap(attempt, is_exact); break;
        default: attempt.gap = (attempt.time - value) / value * attempt.distance;
    }
}

}  // namespace deadeye::detail
