// Before a request is refused, a descent starts from each near miss. What it finds is any shot that serves, so that is
// then pushed towards the least wait or speed, by halving the most that a descent is allowed.

#include "aim/descent.hpp"
#include "aim/gunner.hpp"

namespace deadeye::detail {

void Gunner::note_near_miss(const Attempt& attempt) {
    if (attempt.time == span_.from && !problem_.is_instant()) return;
    // Another wait may make up for much.
    const double longest = mount_.longest_swing();
    const double drift =
        longest > 0 ? norm(problem_.target_position(attempt.time, longest) - problem_.target_position(attempt.time))
                    : 0;
    near_misses_.offer(attempt, shortfall_of(attempt) / (attempt.distance + drift));
}

Shot Gunner::descend_from_near_misses() {
    // The searches of a rocket and of a wait leave wider stretches unseen.
    const bool is_doubtful = problem_.dynamics.thrust > 0 || !is_settled_ || is_cut_short_;
    // A gap at a fixed speed is smooth, and has been searched with nothing else to go wrong.
    const bool is_plain =
        problem_.goal.kind == GoalKind::fixed_speed && mount_.longest_swing() == 0 && !mount_.is_offset();
    if (is_plain && !is_doubtful) return {Status::unreachable};
    const double widest_share = is_doubtful || mount_.longest_swing() > 0 ? 0.75 : 0.1;
    Descent descent(launcher_, mount_, {.speed = launcher_.most_speed(), .wait = mount_.longest_swing()});
    const auto shot_from = [&](const Meeting& start) {
        const std::optional<Meeting> meeting = descent.from(start);
        const Shot shot = meeting ? judge_.verdict_on(*meeting) : Shot{Status::unreachable};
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
    // One that ends very close may be in a hollow beside a shot.
    constexpr double very_close = 0.03;
    const auto [close, share] = descent.nearest();
    if (share > very_close) return {Status::unreachable};
    for (const double factor : {2.0, 0.5}) {
        // It may meet the target at the same moment after another wait, or have the same apex at another speed.
        const double wait = max(close.wait + close.time * (1 - factor), 0.0);
        Shot shot{Status::unreachable};
        if (mount_.longest_swing() > 0) shot = shot_from({close.time * factor, close.direction, close.speed, 0, wait});
        if (!shot && problem_.goal.kind == GoalKind::apex_height)
            shot = shot_from({close.time / sqrt(factor), close.direction, close.speed * factor, 0, close.wait});
        if (shot) return shot;
    }
    // No search sees all of a rocket's ways, or all the waits for an apex. A shot that came this close is not ruled
    // out.
    if (is_rocket || (problem_.goal.kind == GoalKind::apex_height && mount_.longest_swing() > 0)) is_settled_ = false;
    return {Status::unreachable};
}

std::array<Meeting, 5> Gunner::roundabout_starts(const Meeting& shot) const {
    const double speed = min(launcher_.most_speed(), 2 * (shot.speed + norm(problem_.inherited)));
    const auto start = [&](double times_as_long, double upwards, double onwards) {
        const double time = shot.time * times_as_long;
        const Vec3 heading = unit_or(problem_.target_position(time, shot.wait), {1});
        const Vec3 up = unit_or(-problem_.dynamics.gravity, heading);
        const Vec3 aim = unit_or(up * upwards + heading * onwards, heading) * speed - problem_.inherited;
        return Meeting{.time = time, .direction = unit_or(aim, heading), .speed = speed, .wait = shot.wait};
    };
    return {start(2, 0, 1), start(4, 0, 1), start(2, 1, 0.125), start(2, 1, -0.125), start(2, 1, -1)};
}

Shot Gunner::slowest_like(const Shot& shot) {
    constexpr double share_of_speed = 1e-3;
    return least_like(shot, &Meeting::speed, launcher_.least_speed(), share_of_speed * shot.speed);
}

Shot Gunner::least_like(const Shot& shot, double Meeting::* measure, double least, double precision) {
    const Meeting given{shot.time, shot.direction, shot.speed, 0, shot.fire_time};
    const auto with_at_most = [&](double most, const Meeting& start, bool is_exact) {
        Meeting limits{.speed = launcher_.most_speed(), .wait = mount_.longest_swing()};
        // A slowest shot does not buy time with speed.
        if (problem_.goal.kind == GoalKind::least_speed) limits.speed = min(limits.speed, given.speed);
        limits.*measure = most;
        return Descent(launcher_, mount_, {limits.speed, limits.wait, is_exact}).from(start);
    };
    Meeting rough = given;
    for (double too_little = least; rough.*measure - too_little > precision && !launcher_.is_spent();) {
        const double middle = (too_little + rough.*measure) / 2;
        if (const std::optional<Meeting> found = with_at_most(middle, rough, false)) {
            rough = *found;
            rough.*measure = min(rough.*measure, middle);
        } else {
            too_little = middle;
        }
    }
    // A true flight may need a little more, and a line of fire a lot.
    constexpr int most_true_descents = 6;
    Shot least_found = shot;
    double too_little = rough.*measure;
    double enough = given.*measure;
    double step = precision / 2;
    for (int i = 0; i < most_true_descents && enough - too_little > precision; ++i, step *= 6) {
        Meeting start = rough;
        start.*measure = min(too_little + step, (too_little + enough) / 2);
        const std::optional<Meeting> found = with_at_most(start.*measure, start, true);
        const Shot better = found ? judge_.verdict_on(*found) : Shot{Status::unreachable};
        if (better) least_found = better;
        (better ? enough : too_little) = start.*measure;
    }
    return least_found;
}

}  // namespace deadeye::detail
