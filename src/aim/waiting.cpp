// A turret that must turn usually fires the moment that its barrel gets there, which one search over the flight times
// finds. Otherwise its barrel is early, and waits for the target to come within its range or its limits. A few waits
// are then searched, over the flight times at which the target's own motion could make up the gap. A shot that one of
// them finds, or that a descent finds from their near misses, is brought forward as far as it goes.

#include "aim/descent.hpp"
#include "aim/gunner.hpp"

namespace deadeye::detail {

Shot Gunner::aim_while_turning() {
    const Finding prompt = search(std::nullopt, span_);
    if (prompt.shot) {
        const Shot better = better_arc_than(prompt.chosen);
        return better ? soonest_like(better) : prompt.shot;
    }
    if (!problem_.may_linger) return prompt.shot.status == Status::unreachable ? closest_miss(prompt) : prompt.shot;
    if (prompt.hopeful.from <= prompt.hopeful.until) {
        is_settled_ = true;
        for (double wait = 0;; wait = wait_after(wait)) {
            if (launcher_.trials() / 2 > trials_for_a_search_) {
                is_cut_short_ = true;
                break;
            }
            if (const Shot shot = search(wait, prompt.hopeful).shot) return soonest_like(shot);
            if (wait == mount_.longest_swing()) break;
        }
    }
    if (const Shot shot = descend_from_near_misses()) return soonest_like(shot);
    launcher_.set_wait(std::nullopt);
    return prompt.shot.status == Status::unreachable ? closest_miss(prompt) : prompt.shot;
}

/// The next to search. They are closest together where the target passes close by.
double Gunner::wait_after(double wait) const {
    constexpr double share_of_distance = 0.7;
    constexpr int steps_in_the_longest = 64;
    // Nothing measures how near a line of fire is to clearing, so that gets more waits.
    const int most_steps = steps_in_the_longest / (judge_.asks_the_caller() ? 8 : problem_.path ? 2 : 1);
    const double longest = mount_.longest_swing();
    const Vec3 start = problem_.target_position(0, wait);
    for (int step = 1;; ++step) {
        const double next = min(wait + longest * step / steps_in_the_longest, longest);
        const Vec3 place = problem_.target_position(0, next);
        const double nearest = max(min(norm(start), norm(place)), problem_.barrel);
        if (next == longest || step == most_steps || norm(place - start) > share_of_distance * nearest) return next;
    }
}

/// If the barrel was early for the arc that is asked for, the first search can only have found the other one.
Shot Gunner::better_arc_than(const Attempt& chosen) {
    if (problem_.goal.kind != GoalKind::fixed_speed || problem_.is_instant() || chosen.wait == 0)
        return {Status::unreachable};
    launcher_.set_wait(chosen.wait);
    const bool is_low = problem_.arc == Arc::low;
    const double time = chosen.time * (is_low ? 0.9 : 1.1);
    if (time > span_.until || launcher_.at(time, Launcher::Care::rough).gap >= 0) return {Status::unreachable};
    const Shot other =
        search(chosen.wait, is_low ? TimeSpan{span_.from, time, span_.scale} : TimeSpan{time, span_.until, span_.scale})
            .shot;
    // A rocket's search starts from its launch, whatever the span.
    return (is_low ? other.time < time : other.time > time) ? other : Shot{Status::unreachable};
}

Shot Gunner::soonest_like(const Shot& shot) {
    // Seconds. It is well under a frame.
    constexpr double precision = 1. / 256;
    return least_like(shot, &Meeting::wait, 0, precision);
}

}  // namespace deadeye::detail
