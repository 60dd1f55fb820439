// The shooting method, for flights under drag or thrust. The formula in launch_solver.cpp is applied to a trial
// flight's LocalFlight, again and again, which is Newton's method: on rough flights first, and on true ones only if the
// gap is small.
//
// The thresholds are heuristics, which were developed against the random shots of tests/aim/every_mix_test.cpp.

#include "aim/launch_solver.hpp"

namespace deadeye::detail {
namespace {

// These bound one attempt. Drag always has an answer, which may be far from the first guess. A rocket may have none.
constexpr int most_trials_under_drag = 24;
constexpr int most_trials_for_a_rocket = 14;
// Under drag, true flights settle a rough one's answer in two or three, or else not at all.
constexpr int most_true_flights = 8;
// The error that a rough attempt may have, as a share of the flight's size.
constexpr double rough_error_share = 2e-3;
// A gap under this share of the size is worth a true flight.
constexpr double near_gap_share = 1e-2;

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
