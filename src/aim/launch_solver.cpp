// The shooting method for a boundary-value problem. For one flight time, the shot that meets the target has a formula
// if there is no drag or thrust. Otherwise that formula is applied to a trial flight's LocalFlight, which is Newton's
// method: on rough flights first, and on true ones only if the gap is small.
//
// Its thresholds are heuristics, which were developed against the random shots of tests/aim/every_mix_test.cpp.

#include "aim/launch_solver.hpp"

#include "aim/drag_trial.hpp"

namespace deadeye::detail {
namespace {

// These bound one attempt. Drag always has an answer, which may be far from the first guess. A rocket may have none.
constexpr int most_trials_under_drag = 24;
constexpr int most_trials_for_a_rocket = 14;
// Under drag, true flights settle a rough one's answer in two or three, or else not at all.
constexpr int most_true_flights = 8;
// Secant steps need a few. Only a direction that leaps past the barrel takes this many.
constexpr int most_guesses_of_a_wait = 24;
// A gap's sign is certain once the gap is this many times the estimate of its error.
constexpr double error_safety = 8;
// Shares of the flight's size: a gap under the first is too small for a rough attempt to judge, the second is the error
// that a rough attempt may have, and a gap under the third is worth a true flight.
constexpr double small_gap_share = 1e-3;
constexpr double rough_error_share = 2e-3;
constexpr double near_gap_share = 1e-2;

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

/// Newton's step, shortened where the flight is too far from linear: drag makes distance about logarithmic in speed.
Vec3 damped_step(const Vec3& from, const Vec3& to, double floor_speed, double top_speed, int iteration) {
    // Far beyond the fastest launch, an aim's length changes nothing in the flight.
    constexpr double far_beyond = 4;
    if (min(norm(from), norm(to)) > far_beyond * top_speed) return to;
    // A step that mostly adds speed may be several times the aim, and any other only a share of it. Both limits have
    // halved after so many iterations, which breaks a cycle.
    constexpr double least_cosine_of_faster = 0.9;
    constexpr double longest_faster = 3;
    constexpr double longest_other = 0.6;
    constexpr double halving_iterations = 8;
    const Vec3 step = to - from;
    const double size = norm(from) + floor_speed;
    const double length = norm(step);
    const bool is_faster = dot(from, step) > least_cosine_of_faster * norm(from) * length;
    const double most = size * (is_faster ? longest_faster : longest_other) / (1 + iteration / halving_iterations);
    return length > most ? from + step * (most / length) : to;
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

/// From the last trial if that was at a like time, and otherwise as if there were no drag.
LaunchSolver::Guess LaunchSolver::first_guess(double time) const {
    constexpr double like_ratio = 3;
    if (within(time, last_.time / like_ratio, last_.time * like_ratio) && last_.reach > 0) {
        const Solution near = solve(last_.carried_to(time, problem_.dynamics.gravity), /*is_exact=*/false, 0);
        const double floor_speed = norm(problem_.dynamics.gravity) * last_.reach;
        if (is_finite(near.aim()))
            return {damped_step(last_.aim, near.aim(), floor_speed, most_flown_speed_, 0), time, near.wait};
    }
    const Solution plain = solve(without_drag(problem_, time), /*is_exact=*/false, 0);
    return {plain.aim(), time, plain.wait};
}

/// Turns a solution at a fixed time into one at a fixed speed, and gives the change of time that does so.
double LaunchSolver::hold_speed(const LocalFlight& flight, Solution& solution, double speed) const {
    // A step is cut down to these, beyond which the flight is far from linear. Turns are radians.
    constexpr double largest_turn = 0.5;
    constexpr double largest_share_of_time = 0.4;
    // A shot that gravity bends turns by at most this share of its angle from upright, so that it does not cross over.
    constexpr double share_from_upright = 0.75;
    constexpr double least_turn = 1e-3;
    const Vec3 direction = flight.aim / speed;
    const Vec3 shot_velocity = flight.centre.velocity + flight.aim * flight.keep;
    const Vec3 drift =
        flight.corrected((problem_.target_body(flight.time + solution.wait).velocity - shot_velocity) / flight.reach);
    const Vec3 change = solution.aim() - flight.aim;
    const double later = -dot(change, direction) / dot(drift, direction);
    const Vec3 turn = project_on_plane(change + drift * later, direction) / speed;
    // Where gravity has time to bend it, all depends on how far from upright it leaves.
    const Vec3 velocity = flight.aim + problem_.inherited;
    const bool is_bent = norm(problem_.dynamics.gravity) * flight.time > speed && dot(velocity, up_) > 0;
    const double most_turn =
        is_bent ? min(share_from_upright * norm(cross(velocity, up_)) / speed + least_turn, largest_turn)
                : largest_turn;
    const double share = min(min(most_turn / norm(turn), largest_share_of_time * flight.time / abs(later)), 1.0);
    solution.barrel_aim.direction = unit_or(direction + turn * share, direction);
    solution.speed = speed;
    return later * share;
}

/// The share of a Newton step that may be wrong through what the method leaves out.
double LaunchSolver::neglected_share() const {
    // A rocket's derivatives come from rough flights. A barrel, or a wait that is not yet known, bends the step.
    constexpr double for_a_rocket = 0.25;
    constexpr double for_a_turret = 0.05;
    constexpr double otherwise = 1e-3;
    if (problem_.dynamics.thrust > 0) return for_a_rocket;
    return problem_.barrel > 0 || mount_.is_offset() || !wait_ ? for_a_turret : otherwise;
}

/// Whether a guess is so close to the last trial that, if that was a true flight, a rough one would only spoil it.
bool LaunchSolver::is_close_to_last(const Guess& guess) const {
    constexpr double share_of_time = 0.01;
    constexpr double share_of_aim = 0.02;
    return abs(guess.time - last_.time) < share_of_time * guess.time &&
           norm(guess.aim - last_.aim) < share_of_aim * norm(guess.aim);
}

Attempt LaunchSolver::by_trials(Guess guess, Accuracy accuracy, std::optional<double> speed) {
    // A true flight's steps may each err by this share of the miss that is allowed, and at most by this share of its
    // size.
    constexpr double step_share_of_miss = 1. / 32;
    constexpr double step_share_of_size = 1e-6;
    // A miss under this share of the size is near enough that no step is taken back.
    constexpr double least_miss_to_take_back = 1. / 16;
    // A step is measured against the aim, plus this share of the speeds that the flight is about.
    constexpr double floor_share = 0.1;
    // An error of this share of the gap, or of the size, is small enough for whatever is made of more than the gap's
    // sign.
    constexpr double small_error_share = 0.01;

    const Dynamics& dynamics = problem_.dynamics;
    const bool is_rocket = dynamics.thrust > 0;
    const double gravity = norm(dynamics.air_gravity);
    const double neglected = neglected_share();
    double target_distance = norm(problem_.target_position(guess.time, guess.wait));
    double last_miss = infinity;
    const int most_trials = is_rocket ? most_trials_for_a_rocket : most_trials_under_drag;
    bool is_exact = was_exact_ && is_close_to_last(guess) && accuracy != Accuracy::rough;
    was_exact_ = false;
    int true_flights = 0;
    Attempt attempt{.parameter = guess.time, .time = guess.time, .gap = not_a_number};
    for (int iteration = 0; iteration < most_trials && true_flights < most_true_flights && !is_out_of_trials();
         ++iteration) {
        const auto [aim, time, wait] = guess;
        const double travel = (min(norm(aim), most_flown_speed_) + (gravity + dynamics.thrust) * time) * time;
        const double size = target_distance + min(travel, is_rocket ? target_distance : 1 / dynamics.drag);
        const double tolerance =
            is_exact ? min(problem_.allowed_miss(size) * step_share_of_miss, step_share_of_size * size) : 0;
        const TrialSetting setting{.least_speed = speed.value_or(least_speed_),
                                   .most_speed = speed.value_or(most_flown_speed_),
                                   .size = size,
                                   .tolerance = tolerance};
        const LocalFlight flight = (is_rocket ? under_thrust : under_drag)(problem_, aim, time, setting);
        count_trial(flight.steps);
        if (is_exact && !is_rocket) ++true_flights;
        Solution solution = solve(flight, is_exact, wait);
        // A step that made things worse is taken back by half.
        const bool is_worse = !(solution.squared_miss < 2 * last_miss);
        if (!speed && is_worse && within(last_miss, square(size * least_miss_to_take_back), DBL_MAX)) {
            guess.aim = (aim + last_.aim) / 2;
            continue;
        }
        const double later = speed ? hold_speed(flight, solution, *speed) : 0;
        if (!is_finite(solution.aim()) || !is_finite(later)) break;
        last_ = flight;
        last_miss = solution.squared_miss;
        target_distance = norm(solution.target);

        // The step leaves an error of second order in itself, which is at most twice as far as it moved the shot.
        const double floor_speed = floor_share * (min(gravity * time, sqrt(gravity / dynamics.drag)) + least_speed_ +
                                                  target_distance / (time + flight.reach) * min(flight.keep, 1.0));
        const double step = norm(solution.aim() - aim);
        const double moved = speed ? sqrt(last_miss) : step * flight.reach;
        const double error = moved * min(2 * step / (norm(aim) + floor_speed) + 2 * abs(later) / time + neglected, 2.0);
        guess.aim =
            speed ? solution.aim() : damped_step(aim, solution.aim(), floor_speed, most_flown_speed_, iteration);
        guess.time = time + later;
        guess.wait = solution.wait;
        if (error > size && iteration + 1 < most_trials) continue;

        // The attempt is done once its error is small enough for the accuracy that was asked for.
        LocalFlight arrived = flight;
        arrived.time = guess.time;
        attempt = attempt_of(arrived, solution, size);
        const double doubt =
            (flight.roughness + solution.lateness) * (problem_.goal.kind == GoalKind::fixed_speed ? 1 : 2);
        const double gap = accuracy == Accuracy::exact ? 0 : abs(attempt.gap);
        const double certain_violation = accuracy == Accuracy::exact ? 0 : attempt.violation - doubt;
        if (is_exact) {
            was_exact_ = error <= attempt.precision / 2 + small_error_share * gap;
            if (was_exact_) return attempt;
        } else if (accuracy == Accuracy::rough) {
            if (error <= rough_error_share * size) return attempt;
        } else if (max(gap, certain_violation) > doubt + attempt.allowed + error_safety * error) {
            // It is certainly no hit. But a rocket's next guess, and the search for the least speed, rely on more.
            const bool needs_more = speed || problem_.goal.kind == GoalKind::least_speed;
            if (error <= (needs_more ? small_error_share : 1) * size) return attempt;
        } else {
            // Rough flights have no more to tell once the error is within their own.
            is_exact =
                error <= doubt + small_gap_share * size && gap <= 2 * doubt + attempt.allowed + near_gap_share * size;
        }
    }
    // The gap's sign is still a fair guess, but this must not count as a hit.
    attempt.allowed = Attempt::not_converged;
    attempt.precision = Attempt::not_converged;
    return attempt;
}

}  // namespace deadeye::detail
