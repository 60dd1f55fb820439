#pragma once

#include "aim/near_misses.hpp"
#include "aim/shot_validator.hpp"
#include "aim/time_search.hpp"
#include "motion/flight_integrator.hpp"

namespace deadeye::detail {

/// The general solver: any flight, goal, turret and target, within a bound on its trials.
///
/// search_solver.cpp searches the flight times for one way of timing the trigger, and least_speed.cpp does so for that
/// goal. waiting.cpp tries other timings for a turret that must wait for its target. second_look.cpp checks a refusal.
class SearchSolver {
public:
    SearchSolver(const Problem& problem, const Mount& mount, const ShotValidator& validator, std::uint32_t max_trials);

    /// The shot that is asked for, or else the refusal or miss that comes closest.
    Shot aim();
    /// Gives every meeting for a trigger that is pulled now, until the sink returns false. It returns false if some may
    /// be missing.
    bool aim_all(FunctionRef<bool(const Shot&)> sink);

private:
    /// What one search of the flight times found.
    struct SearchResult {
        Shot shot{Status::unreachable};  ///< The one that is asked for, or else one that was refused.
        Attempt chosen{};                ///< The attempt that an accepted shot came from.
        /// The flight times at which another wait might give a shot.
        TimeSpan promising{infinity, 0, 0};
        /// The sample with the least gap, and the times of those beside it.
        Attempt closest{.gap = infinity};
        double before_closest = 0;
        double after_closest = 0;
        std::optional<Attempt> too_fast{};  ///< A meeting that needs more speed than there is.
    };

    // search_solver.cpp

    /// All the searches, for a barrel that faces the target or for one that leans back.
    Shot aim_one_way();
    /// One search, with the trigger pulled after `wait` seconds, or without that as soon as the barrel has swung round.
    SearchResult search(std::optional<double> wait, const TimeSpan& span);
    void find_arc(SearchResult& result, const TimeSpan& span);
    void search_each_time(const TimeSpan& span, const TimeListener& listener);
    /// Keeps what a sample says about the closest miss, and about other waits.
    void note(SearchResult& result, const Attempt& before, const Attempt& sample);
    /// The length by which an attempt fails to be a shot, whatever the cause.
    [[nodiscard]] double shortfall_of(const Attempt& attempt) const;
    /// How far another wait could put the target from where this attempt has it.
    [[nodiscard]] double drift_of(const Attempt& attempt) const;
    /// The attempt as a shot. It is `unreachable` if it is no meeting at all.
    [[nodiscard]] Shot checked_shot(const Attempt& attempt) const;
    Shot closest_miss(const SearchResult& result);
    Shot miss_at_least_gap(const SearchResult& result);
    /// The shot that needs too much speed, fired with all that there is.
    [[nodiscard]] Shot miss_at_top_speed(const Attempt& needed) const;
    [[nodiscard]] FlightIntegrator integrator_of(const Meeting& shot) const;

    // least_speed.cpp

    class SlowestShots;
    void find_slowest(SearchResult& result, const TimeSpan& span);
    Attempt slowest_between(double early, double time, double late);
    void find_slowest_clear(SearchResult& result, const Attempt& blocked, const TimeSpan& span);

    // waiting.cpp

    Shot aim_while_turning();
    Shot better_arc_than(const Attempt& chosen);
    [[nodiscard]] double wait_after(double wait) const;
    Shot soonest_like(const Shot& shot);

    // second_look.cpp

    void note_near_miss(const Attempt& attempt);
    Shot descend_from_near_misses();
    /// Starts for a rocket that takes a long way round: straight on for longer, lobbed, or fired away from the target.
    [[nodiscard]] std::array<Meeting, 5> roundabout_starts(const Meeting& shot) const;
    Shot slowest_like(const Shot& shot);
    /// The shot next to this one that takes the least wait, or the least speed, as `measure` says.
    Shot least_like(const Shot& shot, double Meeting::* measure, double least, double precision);

    const Problem& problem_;
    const Mount& mount_;
    const ShotValidator& validator_;
    LaunchSolver launch_solver_;
    TimeSpan span_;  ///< All the flight times that may be searched.
    NearMisses near_misses_;
    std::uint32_t trials_for_a_search_;  ///< A quarter of them all, rounded up.
    bool is_settled_ = true;             ///< No search has come upon a flight that it could not solve.
    bool is_cut_short_ = false;          ///< A search has run out of trials.
};

}  // namespace deadeye::detail
