// A turret that must turn usually fires the moment that its barrel gets there, which one search over the flight times
// finds. Otherwise its barrel is early, and waits for the target to come within its range or its limits. A few waits
// are then searched, over the flight times at which the target's own motion could make up the gap. A shot that one of
// them finds, or that a descent finds from their near misses, is brought forward as far as it goes.

#include "aim/descent.hpp"
#include "aim/search_solver.hpp"

namespace deadeye::detail {

Shot SearchSolver::aim_while_turning() {
    assert(mount_.longest_swing() > 0);
    const SearchResult prompt = search(std::nullopt, span_);
    if (prompt.shot) {
        const Shot better = better_arc_than(prompt.chosen);
        return better ? soonest_like(better) : prompt.shot;
    }
    if (!problem_.may_hold_fire) return prompt.shot.status == Status::unreachable ? closest_miss(prompt) : prompt.shot;
    if (prompt.promising.from <= prompt.promising.until) {
        is_settled_ = true;
        for (double wait = 0;; wait = wait_after(wait)) {
            // Half of the trials are kept for the descents.
            if (launch_solver_.trials() / 2 > trials_for_a_search_) {
                is_cut_short_ = true;
                break;
            }
            if (const Shot shot = search(wait, prompt.promising).shot) return soonest_like(shot);
            if (wait == mount_.longest_swing()) break;
        }
    }
    if (const Shot shot = descend_from_near_misses()) return soonest_like(shot);
    launch_solver_.set_wait(std::nullopt);
    return prompt.shot.status == Status::unreachable ? closest_miss(prompt) : prompt.shot;
}

/// The next wait to search. Waits are closest together where the target passes close by.
double SearchSolver::wait_after(double wait) const {
    // From one wait to the next, the target moves by about this share of its distance at most.
    constexpr double share_of_distance = 0.7;
    constexpr int steps_in_the_longest = 64;
    // A path may turn back, and nothing measures how near a line of fire is to clearing, so those get more waits.
    constexpr int waits_for_a_path = 2;
    constexpr int waits_for_a_line_of_fire = 8;
    int least_waits = problem_.path ? waits_for_a_path : 1;
    if (validator_.has_line_of_fire()) least_waits = waits_for_a_line_of_fire;
    const int most_steps = steps_in_the_longest / least_waits;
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
Shot SearchSolver::better_arc_than(const Attempt& chosen) {
    if (problem_.goal.kind != GoalKind::fixed_speed || problem_.is_instant() || chosen.wait == 0)
        return {Status::unreachable};
    launch_solver_.set_wait(chosen.wait);
    const bool is_low = problem_.arc == Arc::low;
    // Between two meetings the gap is negative, so one sample just beside the chosen one shows whether there is
    // another.
    constexpr double just_before = 0.9;
    constexpr double just_after = 1.1;
    const double time = chosen.time * (is_low ? just_before : just_after);
    if (time > span_.until || launch_solver_.at(time, LaunchSolver::Accuracy::rough).gap >= 0)
        return {Status::unreachable};
    const TimeSpan span = is_low ? TimeSpan{span_.from, time, span_.scale} : TimeSpan{time, span_.until, span_.scale};
    const Shot other = search(chosen.wait, span).shot;
    // A rocket's search starts from its launch, whatever the span.
    const bool is_within_span = is_low ? other.time < time : other.time > time;
    return is_within_span ? other : Shot{Status::unreachable};
}

Shot SearchSolver::soonest_like(const Shot& shot) {
    // Seconds. It is well under a frame.
    constexpr double precision = 1. / 256;
    return least_like(shot, &Meeting::wait, 0, precision);
}

}  // namespace deadeye::detail
