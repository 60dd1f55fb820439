// For one flight time, the shot that meets the target has a formula if there is no drag or thrust. A turret's wait is
// found along with it, by the secant method. launch_trials.cpp applies the same formula to trial flights.
//
// The thresholds are heuristics, which were developed against the random shots of tests/aim/every_mix_test.cpp.

#include "aim/launch_solver.hpp"

namespace deadeye::detail {
namespace {

// Secant steps need a few. Only a direction that leaps past the barrel takes this many.
constexpr int most_guesses_of_a_wait = 24;

/// The fastest launch that a goal may take, whatever the gun has.
double speed_ceiling(const Problem& problem) {
    const Dynamics& dynamics = problem.dynamics;
    double most = infinity;
    // If one tick's drag takes more than this share of the speed, a faster shot goes less far.
    constexpr double most_loss_in_a_tick = 0.5;
    if (dynamics.drag > 0 && dynamics.stepped) most = most_loss_in_a_tick / (dynamics.drag * dynamics.tick);
    // At this rate, drag halves the speed within a millisecond. Searching past it would be slow, and of no use.
    constexpr double most_drag_rate = 1000;
    if (dynamics.drag > 0 && problem.goal.kind != GoalKind::flight_time)
        most = min(most, most_drag_rate / dynamics.drag);
    if (dynamics.thrust > 0) most = min(most, dynamics.max_speed + norm(problem.inherited));
    return most;
}

/// The slowest launch that a goal may give a rocket. Thrust needs a heading to follow, and gravity must not take that
/// away at once.
double speed_floor(const Problem& problem) {
    const double thrust = problem.dynamics.thrust;
    const double gravity = norm(problem.dynamics.gravity);
    // Each floor is the speed that thrust, or gravity, adds in so many seconds.
    if (problem.goal.kind == GoalKind::least_speed) {
        // Any speed reaches in the end, so the least is one that is still well in charge of the heading.
        constexpr double thrust_seconds = 1. / 8;
        constexpr double gravity_seconds = 1. / 2;
        constexpr double times_inherited = 1.5;
        return max(max(thrust * thrust_seconds, gravity * gravity_seconds), times_inherited * norm(problem.inherited));
    }
    constexpr double thrust_seconds = 1. / 64;
    constexpr double gravity_seconds = 1. / 4;
    return max(thrust * thrust_seconds, gravity * gravity_seconds);
}

}  // namespace

LaunchSolver::LaunchSolver(const Problem& problem, const Mount& mount, std::uint32_t max_trials)
    : problem_(problem),
      mount_(mount),
      has_formula_(problem.is_instant() || problem.max_time == 0 ||
                   (problem.dynamics.drag == 0 && problem.dynamics.thrust == 0)),
      up_(-unit_or(problem.dynamics.gravity, {})),
      max_trials_(max_trials),
      allowed_trials_(max_trials) {
    limit_speed(infinity);
    if (problem.dynamics.thrust > 0) {
        const bool is_fixed = problem.goal.kind == GoalKind::fixed_speed;
        least_speed_ = is_fixed ? most_speed_ : min(speed_floor(problem), most_speed_);
    }
    if (problem.goal.kind == GoalKind::launch_angle) {
        const auto [sin, cos] = sincos(problem.goal.value);
        goal_angle_ = {cos, sin};
    }
}

void LaunchSolver::limit_speed(double most) {
    if (problem_.goal.kind == GoalKind::fixed_speed) {
        most_speed_ = problem_.speed;
        most_flown_speed_ = problem_.speed;
        return;
    }
    const double limit = problem_.speed > 0 ? min(problem_.speed, most) : most;
    most_speed_ = min(limit, speed_ceiling(problem_));
    // Where flights stop getting faster, the gap has a corner. That is put well beyond the speeds that matter.
    most_flown_speed_ = has_formula_ ? infinity : min(2 * limit, speed_ceiling(problem_));
}

LaunchSolver::Solution LaunchSolver::solve_after(const LocalFlight& flight, double wait) const {
    const Vec3 target = problem_.target_position(flight.time, wait);
    BarrelAim barrel_aim = mount_.aim_at(target - flight.centre.position, leans_back_);
    double speed = flight.reach > 0 ? barrel_aim.distance / flight.reach : 0;
    const Vec3 off = barrel_aim.direction * max(barrel_aim.distance, 0.0) - flight.aim * flight.reach;
    if (!has_formula_ && flight.aim != Vec3{} && speed > 0) {
        const Vec3 aim = flight.aim + flight.corrected(barrel_aim.direction * speed - flight.aim);
        speed = norm(aim);
        if (speed > 0) barrel_aim.direction = aim * (1 / speed);
    }
    return {.barrel_aim = barrel_aim, .speed = speed, .wait = wait, .target = target, .squared_miss = dot(off, off)};
}

// The barrel's lag is about convex in the wait, so secant steps from 0 come to the first moment when it has none.
LaunchSolver::Solution LaunchSolver::solve(const LocalFlight& flight, bool is_exact, double near_wait) const {
    Solution solution = solve_after(flight, wait_.value_or(near_wait));
    if (wait_) return solution;
    const double longest = mount_.longest_swing();
    constexpr double rough_wait_share = 4e-3;
    const double enough = (is_exact ? exact_wait_share : rough_wait_share) * longest;
    const auto lag_of = [&](const Solution& s) { return max(mount_.swing_time(s.barrel_aim.direction), 0.0) - s.wait; };

    double lag = lag_of(solution);
    double step = near_wait == 0 ? lag / 2 : lag;
    double early = 0;
    double late = longest;
    for (int guess = 0; abs(lag) > enough; ++guess) {
        if (lag > 0)
            early = solution.wait;
        else
            late = solution.wait;
        // Where the secant's step is of no use, it goes on by twice the lag, or bisects.
        const bool is_useful = step * lag > 0 && within(solution.wait + step, early, late);
        const double fallback = lag > 0 ? min(solution.wait + 2 * lag, late) : (early + late) / 2;
        const double next = is_useful ? solution.wait + step : fallback;
        if (guess == most_guesses_of_a_wait || next == solution.wait) {
            // The direction leaps past the barrel.
            solution.barrel_aim.blind_distance =
                max(solution.barrel_aim.blind_distance,
                    lag / longest * (abs(solution.barrel_aim.distance) + problem_.barrel));
            return solution;
        }
        const double span = next - solution.wait;
        solution = solve_after(flight, next);
        const double lag_before = lag;
        lag = lag_of(solution);
        step = lag * span / (lag_before - lag);
    }
    if (!is_exact) {
        const double error = max(2 * abs(lag), min(abs(step), error_safety * enough));
        solution.lateness = norm(problem_.target_position(flight.time, solution.wait + error) - solution.target);
    }
    return solution;
}

void LaunchSolver::count_trial(double steps) {
    // So many steps take about as long as a rough flight with all that is worked out from it.
    constexpr double steps_in_a_trial = 128;
    // Under drag alone, a flight of minutes must still leave enough trials to find its meeting with.
    constexpr double most_under_drag = 8;
    const double weight = min(1 + steps / steps_in_a_trial, problem_.dynamics.thrust > 0 ? infinity : most_under_drag);
    // Its apex takes another flight to find.
    const double flights = problem_.goal.kind == GoalKind::apex_height && !has_formula_ ? 2 : 1;
    trials_ = static_cast<std::uint32_t>(min(trials_ + weight * flights, static_cast<double>(max_trials_)));
    assert(trials_ <= max_trials_);
}

void LaunchSolver::start_from(const Attempt& attempt) {
    last_rocket_ = {attempt.direction * attempt.speed, attempt.time, attempt.wait};
}

Attempt LaunchSolver::at(double parameter, Accuracy accuracy, CurveParameter measure) {
    Attempt attempt;
    if (measure == CurveParameter::inverse_speed) {
        const Guess guess{unit_or(last_rocket_.aim, {1}) / parameter, last_rocket_.time, last_rocket_.wait};
        attempt = by_trials(guess, accuracy, 1 / parameter);
        attempt.measure = measure;
        attempt.parameter = parameter;
        if (attempt.has_converged()) start_from(attempt);
    } else {
        attempt =
            has_formula_ ? by_formula(parameter, accuracy) : by_trials(first_guess(parameter), accuracy, std::nullopt);
    }
    has_been_steep_ =
        has_been_steep_ || (attempt.has_converged() && mount_.may_lean_back(attempt.direction, attempt.distance));
    return attempt;
}

Attempt LaunchSolver::by_formula(double time, Accuracy accuracy) {
    count_trial();
    const LocalFlight flight = without_drag(problem_, time);
    Solution solution = solve(flight, /*is_exact=*/false, 0);
    const double size = norm(solution.target) + norm(flight.centre.position) + abs(solution.barrel_aim.distance);
    if (wait_ || accuracy != Accuracy::exact) {
        const Attempt attempt = attempt_of(flight, solution, size);
        const bool is_sign_certain =
            abs(attempt.gap) > error_safety * solution.lateness + attempt.allowed + small_gap_share * size;
        if (wait_ || accuracy == Accuracy::rough || is_sign_certain) return attempt;
    }
    return attempt_of(flight, solve(flight, /*is_exact=*/true, solution.wait), size);
}

}  // namespace deadeye::detail
