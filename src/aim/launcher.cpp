// For one flight time, the shot that meets the target has a formula if there is no drag or thrust. Otherwise that
// formula is applied to a trial flight's LocalFlight, which is Newton's method: on rough flights first, and on true
// ones only if the gap is small.

#include "aim/launcher.hpp"

#include "aim/drag_trial.hpp"

namespace deadeye::detail {
namespace {

// For one attempt. Drag always has an answer, which may be far from the first guess. A rocket may have none.
constexpr int most_trials_under_drag = 24, most_trials_for_a_rocket = 14;
// Under drag, true flights settle a rough one's answer in two or three, or else not at all.
constexpr int most_true_flights = 8;
constexpr int most_guesses_of_a_wait = 24;

/// The fastest launch that a goal may take, whatever the gun has.
double speed_ceiling(const Problem& problem) {
    const Dynamics& dynamics = problem.dynamics;
    double most = infinity;
    // Past this, one tick's drag takes so much that a faster shot goes less far.
    if (dynamics.drag > 0 && dynamics.stepped) most = 0.5 / (dynamics.drag * dynamics.tick);
    // Past this, drag halves the speed within a millisecond. Searching there would be slow, and of no use.
    if (dynamics.drag > 0 && problem.goal.kind != GoalKind::flight_time) most = min(most, 1000 / dynamics.drag);
    if (dynamics.thrust > 0) most = min(most, dynamics.max_speed + norm(problem.inherited));
    return most;
}

/// The slowest launch that a goal may give a rocket. Thrust needs a heading to follow, and gravity must not take that
/// away at once.
double speed_floor(const Problem& problem) {
    const double thrust = problem.dynamics.thrust, gravity = norm(problem.dynamics.gravity);
    // Any speed reaches in the end, so the least is one that is still well in charge of the heading.
    if (problem.goal.kind == GoalKind::least_speed)
        return max(max(thrust / 8, gravity / 2), 1.5 * norm(problem.inherited));
    return max(thrust / 64, gravity / 4);
}

/// Newton's step, shortened where the flight is too far from linear: drag makes distance about logarithmic in speed.
Vec3 damped_step(const Vec3& from, const Vec3& to, double floor_speed, double top_speed, int iteration) {
    // Far beyond the fastest launch, an aim's length changes nothing in the flight.
    if (min(norm(from), norm(to)) > 4 * top_speed) return to;
    const Vec3 step = to - from;
    const double size = norm(from) + floor_speed, length = norm(step);
    const bool is_faster = dot(from, step) > 0.9 * norm(from) * length;
    const double most = size * (is_faster ? 3 : 0.6) / (1 + iteration / 8.0);
    return length > most ? from + step * (most / length) : to;
}

}  // namespace

Launcher::Launcher(const Problem& problem, const Mount& mount, std::uint32_t max_trials)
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

void Launcher::limit_speed(double most) {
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

Launcher::Solution Launcher::solve_after(const LocalFlight& flight, double wait) const {
    const Vec3 target = problem_.target_position(flight.time, wait);
    Laying laying = mount_.lay(target - flight.centre.position, leans_back_);
    double speed = flight.reach > 0 ? laying.distance / flight.reach : 0;
    const Vec3 off = laying.direction * max(laying.distance, 0.0) - flight.aim * flight.reach;
    if (!has_formula_ && flight.aim != Vec3{} && speed > 0) {
        const Vec3 aim = flight.aim + flight.corrected(laying.direction * speed - flight.aim);
        speed = norm(aim);
        if (speed > 0) laying.direction = aim * (1 / speed);
    }
    return {laying, speed, wait, target, dot(off, off)};
}

// The barrel's lag is about convex in the wait, so secant steps from 0 come to the first moment when it has none.
Launcher::Solution Launcher::solve(const LocalFlight& flight, bool is_exact, double near_wait) const {
    Solution solution = solve_after(flight, wait_.value_or(near_wait));
    if (wait_) return solution;
    const double longest = mount_.longest_swing();
    const double enough = (is_exact ? 1e-11 : 4e-3) * longest;
    const auto lag_of = [&](const Solution& s) { return max(mount_.swing_time(s.laying.direction), 0.0) - s.wait; };

    double lag = lag_of(solution);
    double step = near_wait == 0 ? lag / 2 : lag;
    double early = 0, late = longest;
    for (int guess = 0; abs(lag) > enough; ++guess) {
        (lag > 0 ? early : late) = solution.wait;
        const bool is_useful = step * lag > 0 && within(solution.wait + step, early, late);
        const double next = is_useful ? solution.wait + step
                            : lag > 0 ? min(solution.wait + 2 * lag, late)
                                      : (early + late) / 2;
        if (guess == most_guesses_of_a_wait || next == solution.wait) {
            // The direction leaps past the barrel.
            solution.laying.blind =
                max(solution.laying.blind, lag / longest * (abs(solution.laying.distance) + problem_.barrel));
            return solution;
        }
        const double span = next - solution.wait;
        solution = solve_after(flight, next);
        const double lag_before = std::exchange(lag, lag_of(solution));
        step = lag * span / (lag_before - lag);
    }
    if (!is_exact) {
        const double error = max(2 * abs(lag), min(abs(step), 8 * enough));
        solution.lateness = norm(problem_.target_position(flight.time, solution.wait + error) - solution.target);
    }
    return solution;
}

void Launcher::count_trial(double steps) {
    // They take about as long as a rough flight with all that is worked out from it.
    constexpr double steps_in_a_trial = 128;
    // Under drag alone, a flight of minutes must still leave enough trials to find its meeting with.
    constexpr double most_under_drag = 8;
    const double weight = min(1 + steps / steps_in_a_trial, problem_.dynamics.thrust > 0 ? infinity : most_under_drag);
    // Its apex takes another flight to find.
    const double flights = problem_.goal.kind == GoalKind::apex_height && !has_formula_ ? 2 : 1;
    trials_ = static_cast<std::uint32_t>(min(trials_ + weight * flights, 1.0 * max_trials_));
}

void Launcher::start_from(const Attempt& attempt) {
    last_rocket_ = {attempt.direction * attempt.speed, attempt.time, attempt.wait};
}

Attempt Launcher::at(double place, Care care, Measure measure) {
    Attempt attempt;
    if (measure == Measure::slowness) {
        const Guess guess{unit_or(last_rocket_.aim, {1}) / place, last_rocket_.time, last_rocket_.wait};
        attempt = by_trials(guess, care, 1 / place);
        attempt.measure = measure;
        attempt.place = place;
        if (attempt.is_sure()) start_from(attempt);
    } else {
        attempt = has_formula_ ? by_formula(place, care) : by_trials(first_guess(place), care, std::nullopt);
    }
    has_been_steep_ =
        has_been_steep_ || (attempt.is_sure() && mount_.may_lean_back(attempt.direction, attempt.distance));
    return attempt;
}

Attempt Launcher::by_formula(double time, Care care) {
    count_trial();
    const LocalFlight flight = without_drag(problem_, time);
    Solution solution = solve(flight, false, 0);
    const double size = norm(solution.target) + norm(flight.centre.position) + abs(solution.laying.distance);
    if (wait_ || care != Care::exact) {
        const Attempt attempt = attempt_of(flight, solution, size);
        const bool is_sure = abs(attempt.gap) > 8 * solution.lateness + attempt.allowed + 1e-3 * size;
        if (wait_ || care == Care::rough || is_sure) return attempt;
    }
    return attempt_of(flight, solve(flight, true, solution.wait), size);
}

/// From the last trial if that was at a like time, and otherwise as if there were no drag.
Launcher::Guess Launcher::first_guess(double time) const {
    if (within(time, last_.time / 3, last_.time * 3) && last_.reach > 0) {
        const Solution near = solve(last_.carried_to(time, problem_.dynamics.gravity), false, 0);
        const double floor_speed = norm(problem_.dynamics.gravity) * last_.reach;
        if (is_finite(near.aim()))
            return {damped_step(last_.aim, near.aim(), floor_speed, most_flown_speed_, 0), time, near.wait};
    }
    const Solution plain = solve(without_drag(problem_, time), false, 0);
    return {plain.aim(), time, plain.wait};
}

/// Turns a solution at a fixed time into one at a fixed speed, and gives the change of time that does so.
double Launcher::hold_speed(const LocalFlight& flight, Solution& solution, double speed) const {
    constexpr double largest_turn = 0.5, largest_share_of_time = 0.4;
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
        is_bent ? min(0.75 * norm(cross(velocity, up_)) / speed + 1e-3, largest_turn) : largest_turn;
    const double share = min(min(most_turn / norm(turn), largest_share_of_time * flight.time / abs(later)), 1.0);
    solution.laying.direction = unit_or(direction + turn * share, direction);
    solution.speed = speed;
    return later * share;
}

Attempt Launcher::by_trials(Guess guess, Care care, std::optional<double> speed) {
    const Dynamics& dynamics = problem_.dynamics;
    const bool is_rocket = dynamics.thrust > 0;
    const double gravity = norm(dynamics.air_gravity);
    // What Newton's method leaves out: how the barrel bends the step, and the true derivatives of a rocket.
    const double neglected = is_rocket ? 0.25 : problem_.barrel > 0 || mount_.is_offset() || !wait_ ? 0.05 : 1e-3;
    double target_distance = norm(problem_.target_position(guess.time, guess.wait));
    double last_miss = infinity;
    const int most_trials = is_rocket ? most_trials_for_a_rocket : most_trials_under_drag;
    // Close to an exact attempt, a rough flight would only spoil the guess.
    const bool is_close =
        abs(guess.time - last_.time) < 0.01 * guess.time && norm(guess.aim - last_.aim) < 0.02 * norm(guess.aim);
    bool is_exact = std::exchange(was_exact_, false) && is_close && care != Care::rough;
    int true_flights = 0;
    Attempt attempt{.place = guess.time, .time = guess.time, .gap = not_a_number};
    for (int iteration = 0; iteration < most_trials && true_flights < most_true_flights && !is_spent(); ++iteration) {
        const auto [aim, time, wait] = guess;
        const double travel = (min(norm(aim), most_flown_speed_) + (gravity + dynamics.thrust) * time) * time;
        const double size = target_distance + min(travel, is_rocket ? target_distance : 1 / dynamics.drag);
        const TrialSetting setting{.least_speed = speed.value_or(least_speed_),
                                   .most_speed = speed.value_or(most_flown_speed_),
                                   .size = size,
                                   .tolerance = is_exact ? min(problem_.allowed_miss(size) / 32, 1e-6 * size) : 0};
        const LocalFlight flight = (is_rocket ? under_thrust : under_drag)(problem_, aim, time, setting);
        count_trial(flight.steps);
        true_flights += is_exact && !is_rocket ? 1 : 0;
        Solution solution = solve(flight, is_exact, wait);
        // A step that made things worse is taken back by half.
        if (!speed && !(solution.squared_miss < 2 * last_miss) && within(last_miss, square(size / 16), DBL_MAX)) {
            guess.aim = (aim + last_.aim) / 2;
            continue;
        }
        const double later = speed ? hold_speed(flight, solution, *speed) : 0;
        if (!is_finite(solution.aim()) || !is_finite(later)) break;
        last_ = flight;
        last_miss = solution.squared_miss;
        target_distance = norm(solution.target);

        // The step leaves an error of second order in itself.
        const double floor_speed = 0.1 * (min(gravity * time, sqrt(gravity / dynamics.drag)) + least_speed_ +
                                          target_distance / (time + flight.reach) * min(flight.keep, 1.0));
        const double step = norm(solution.aim() - aim);
        const double moved = speed ? sqrt(last_miss) : step * flight.reach;
        const double error = moved * min(2 * step / (norm(aim) + floor_speed) + 2 * abs(later) / time + neglected, 2.0);
        guess = {speed ? solution.aim() : damped_step(aim, solution.aim(), floor_speed, most_flown_speed_, iteration),
                 time + later, solution.wait};
        if (error > size && iteration + 1 < most_trials) continue;

        LocalFlight arrived = flight;
        arrived.time = guess.time;
        attempt = attempt_of(arrived, solution, size);
        const double doubt =
            (flight.roughness + solution.lateness) * (problem_.goal.kind == GoalKind::fixed_speed ? 1 : 2);
        const double gap = care == Care::exact ? 0 : abs(attempt.gap);
        if (is_exact) {
            was_exact_ = error <= attempt.precision / 2 + 0.01 * gap;
            if (was_exact_) return attempt;
        } else if (care == Care::rough) {
            if (error <= 2e-3 * size) return attempt;
        } else if (max(gap, care == Care::exact ? 0 : attempt.flaw - doubt) > doubt + attempt.allowed + 8 * error) {
            // A rocket's next guess, and the search for the least speed, rely on more than the gap.
            if (error <= (speed || problem_.goal.kind == GoalKind::least_speed ? 0.01 : 1) * size) return attempt;
        } else {
            is_exact = error <= doubt + 1e-3 * size && gap <= 2 * doubt + attempt.allowed + 1e-2 * size;
        }
    }
    // The gap's sign is still a fair guess, but this must not count as a hit.
    attempt.allowed = attempt.precision = -1;
    return attempt;
}

}  // namespace deadeye::detail
