// Before a request is refused, a descent starts from each near miss. What it finds is any shot that serves, so that is
// then pushed towards the least wait or speed, by bisecting the most that a descent is allowed.
//
// Its thresholds and starts are heuristics, which were developed against the random shots of
// tests/aim/every_mix_test.cpp.

#include "aim/descent.hpp"
#include "aim/search_solver.hpp"

namespace deadeye::detail {

void SearchSolver::note_near_miss(const Attempt& attempt) {
    if (attempt.time == span_.from && !problem_.is_instant()) return;
    // Another wait may make up for much.
    const double longest = mount_.longest_swing();
    const double drift =
        longest > 0 ? norm(problem_.target_position(attempt.time, longest) - problem_.target_position(attempt.time))
                    : 0;
    near_misses_.offer(attempt, shortfall_of(attempt) / (attempt.distance + drift));
}

Shot SearchSolver::descend_from_near_misses() {
    // The searches of a rocket and of a wait leave wider stretches unseen.
    const bool is_doubtful = problem_.dynamics.thrust > 0 || !is_settled_ || is_cut_short_;
    // A gap at a fixed speed is smooth, and has been searched with nothing else to go wrong.
    const bool is_plain =
        problem_.goal.kind == GoalKind::fixed_speed && mount_.longest_swing() == 0 && !mount_.is_offset();
    if (is_plain && !is_doubtful) return {Status::unreachable};
    // A near miss is worth a descent if it falls short by no more than this share of its distance.
    constexpr double usual_share = 0.1;
    constexpr double share_in_doubt = 0.75;
    const double widest_share = is_doubtful || mount_.longest_swing() > 0 ? share_in_doubt : usual_share;
    Descent descent(launch_solver_, mount_, {.speed = launch_solver_.most_speed(), .wait = mount_.longest_swing()});
    const auto shot_from = [&](const Meeting& start) {
        const std::optional<Meeting> meeting = descent.from(start);
        const Shot shot = meeting ? validator_.checked_shot(*meeting) : Shot{Status::unreachable};
        return shot && problem_.goal.kind == GoalKind::least_speed ? slowest_like(shot) : shot;
    };
    const std::span<const NearMisses::Miss> misses = near_misses_.all();
    for (const NearMisses::Miss& miss : misses) {
        if (miss.share > widest_share) break;
        if (const Shot shot = shot_from(miss.shot)) return shot;
    }
    // A rocket that is slow off the rail can be turned by gravity or the wind, in ways that no other shot leads to.
    const bool is_rocket = problem_.dynamics.thrust > 0;
    if (is_rocket && !misses.empty()) {
        for (const Meeting& start : roundabout_starts(misses.front().shot)) {
            if (const Shot shot = shot_from(start)) return shot;
        }
    }
    // A descent that ends within this share of its size may be in a local minimum beside a shot.
    constexpr double very_close = 0.03;
    const auto [close, share] = descent.nearest();
    if (share > very_close) return {Status::unreachable};
    for (const double factor : {2.0, 0.5}) {
        // It may meet the target at the same moment after another wait, or have the same apex at another speed.
        const double wait = max(close.wait + close.time * (1 - factor), 0.0);
        Shot shot{Status::unreachable};
        if (mount_.longest_swing() > 0)
            shot = shot_from(
                {.time = close.time * factor, .direction = close.direction, .speed = close.speed, .wait = wait});
        if (!shot && problem_.goal.kind == GoalKind::apex_height) {
            shot = shot_from({.time = close.time / sqrt(factor),
                              .direction = close.direction,
                              .speed = close.speed * factor,
                              .wait = close.wait});
        }
        if (shot) return shot;
    }
    // No search sees all of a rocket's ways, or all the waits for an apex. A shot that came this close is not ruled
    // out.
    if (is_rocket || (problem_.goal.kind == GoalKind::apex_height && mount_.longest_swing() > 0)) is_settled_ = false;
    return {Status::unreachable};
}

std::array<Meeting, 5> SearchSolver::roundabout_starts(const Meeting& shot) const {
    const double speed = min(launch_solver_.most_speed(), 2 * (shot.speed + norm(problem_.inherited)));
    const auto start = [&](double times_as_long, double upwards, double onwards) {
        const double time = shot.time * times_as_long;
        const Vec3 heading = unit_or(problem_.target_position(time, shot.wait), {1});
        const Vec3 up = unit_or(-problem_.dynamics.gravity, heading);
        const Vec3 aim = unit_or(up * upwards + heading * onwards, heading) * speed - problem_.inherited;
        return Meeting{.time = time, .direction = unit_or(aim, heading), .speed = speed, .wait = shot.wait};
    };
    // A lob leans 7 degrees from upright, towards the target or away from it.
    constexpr double lean = 0.125;
    return {start(2, 0, 1), start(4, 0, 1), start(2, 1, lean), start(2, 1, -lean), start(2, 1, -1)};
}

Shot SearchSolver::slowest_like(const Shot& shot) {
    // The precision. Each halving of it costs one more descent.
    constexpr double share_of_speed = 1e-3;
    return least_like(shot, &Meeting::speed, launch_solver_.least_speed(), share_of_speed * shot.speed);
}

Shot SearchSolver::least_like(const Shot& shot, double Meeting::* measure, double least, double precision) {
    assert(shot && (measure == &Meeting::wait || measure == &Meeting::speed));
    const Meeting given{.time = shot.time, .direction = shot.direction, .speed = shot.speed, .wait = shot.fire_time};
    const auto with_at_most = [&](double most, const Meeting& start, bool is_exact) {
        Meeting limits{.speed = launch_solver_.most_speed(), .wait = mount_.longest_swing()};
        // A slowest shot does not buy time with speed.
        if (problem_.goal.kind == GoalKind::least_speed) limits.speed = min(limits.speed, given.speed);
        limits.*measure = most;
        return Descent(launch_solver_, mount_, {.speed = limits.speed, .wait = limits.wait, .is_exact = is_exact})
            .from(start);
    };
    Meeting rough = given;
    for (double too_little = least; rough.*measure - too_little > precision && !launch_solver_.is_out_of_trials();) {
        const double middle = (too_little + rough.*measure) / 2;
        if (const std::optional<Meeting> found = with_at_most(middle, rough, /*is_exact=*/false)) {
            rough = *found;
            rough.*measure = min(rough.*measure, middle);
        } else {
            too_little = middle;
        }
    }
    // A true flight may need a little more, and a line of fire a lot, so the steps grow fast.
    constexpr int most_true_descents = 6;
    constexpr double step_growth = 6;
    Shot least_found = shot;
    double too_little = rough.*measure;
    double enough = given.*measure;
    double step = precision / 2;
    for (int i = 0; i < most_true_descents && enough - too_little > precision; ++i) {
        Meeting start = rough;
        start.*measure = min(too_little + step, (too_little + enough) / 2);
        const std::optional<Meeting> found = with_at_most(start.*measure, start, /*is_exact=*/true);
        const Shot better = found ? validator_.checked_shot(*found) : Shot{Status::unreachable};
        if (better) {
            least_found = better;
            enough = start.*measure;
        } else {
            too_little = start.*measure;
        }
        step *= step_growth;
    }
    return least_found;
}

}  // namespace deadeye::detail
