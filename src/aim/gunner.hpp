#pragma once

#include "aim/judge.hpp"
#include "aim/near_misses.hpp"
#include "aim/time_search.hpp"
#include "motion/flyer.hpp"

namespace deadeye::detail {

/// The general solver: any flight, goal, turret and target, within a bound on its trials.
///
/// gunner.cpp searches the flight times for one way of timing the trigger, and least_speed.cpp does so for that
/// goal. waiting.cpp tries other timings for a turret that must wait for its target. second_look.cpp checks a refusal.
class Gunner {
public:
    Gunner(const Problem& problem, const Mount& mount, const Judge& judge, std::uint32_t max_trials);

    Shot aim();
    /// Gives every meeting for a trigger that is pulled now, until the sink returns false. False if some may be
    /// missing.
    bool aim_all(FunctionRef<bool(const Shot&)> sink);

private:
    /// What one search of the flight times found.
    struct Finding {
        Shot shot{Status::unreachable};  ///< The one that is asked for, or else one that was refused.
        Attempt chosen{};                ///< That it came from.
        /// The flight times at which another wait might give a shot.
        TimeSpan hopeful{infinity, 0, 0};
        /// The sample with the least gap, and the times of those beside it.
        Attempt closest{.gap = infinity};
        double before_closest = 0, after_closest = 0;
        std::optional<Attempt> too_fast{};  ///< A meeting that needs more speed than there is.
    };

    // gunner.cpp
    Shot aim_one_way();
    Finding search(std::optional<double> wait, const TimeSpan& span);
    void find_arc(Finding& finding, const TimeSpan& span);
    void search_each_time(const TimeSpan& span, const TimeListener& listener);
    void note(Finding& finding, const Attempt& before, const Attempt& sample);
    [[nodiscard]] double shortfall_of(const Attempt& attempt) const;
    [[nodiscard]] double drift_of(const Attempt& attempt) const;
    [[nodiscard]] Shot verdict_on(const Attempt& attempt) const;
    Shot closest_miss(const Finding& finding);
    [[nodiscard]] Flyer flyer_of(const Meeting& shot) const;

    // least_speed.cpp
    class SlowestShots;
    void find_slowest(Finding& finding, const TimeSpan& span);
    Attempt slowest_between(double early, double time, double late);
    void find_slowest_clear(Finding& finding, const Attempt& blocked, const TimeSpan& span);

    // waiting.cpp
    Shot aim_while_turning();
    Shot better_arc_than(const Attempt& chosen);
    [[nodiscard]] double wait_after(double wait) const;
    Shot soonest_like(const Shot& shot);

    // second_look.cpp
    void note_near_miss(const Attempt& attempt);
    Shot descend_from_near_misses();
    [[nodiscard]] std::array<Meeting, 5> roundabout_starts(const Meeting& shot) const;
    Shot slowest_like(const Shot& shot);
    /// The shot next to this one that takes the least wait, or speed.
    Shot least_like(const Shot& shot, double Meeting::* measure, double least, double precision);

    const Problem& problem_;
    const Mount& mount_;
    const Judge& judge_;
    Launcher launcher_;
    TimeSpan span_;
    NearMisses near_misses_;
    std::uint32_t trials_for_a_search_;
    bool is_settled_ = true;     ///< No search has come upon a flight that it could not solve.
    bool is_cut_short_ = false;  ///< One has run out of trials.
};

}  // namespace deadeye::detail
