#pragma once

#include "aim/local_flight.hpp"
#include "aim/mount.hpp"

namespace deadeye::detail {

/// The shots that meet the target, whatever speed they take, lie along one curve. This is what counts along it.
enum class Measure : std::uint8_t {
    flight_time,
    /// One over the launch speed. Once thrust has given a rocket most of its speed, the flight time hardly tells one
    /// launch from another.
    slowness,
};

/// One of those shots.
struct Attempt {
    Measure measure = Measure::flight_time;
    double place = 0;  ///< By that measure.
    double time = 0;
    double wait = 0;  ///< Until the trigger is pulled.
    Vec3 direction{1};
    double speed = 0;  ///< It is negative for a target that the barrel reaches past.
    /// How far it is from what the request asks for, as a length that is 0 for a meeting. At a fixed speed it is how
    /// far the target is beyond the shots, and for the least speed how far the shot is outside the turret's limits.
    double gap = 0;
    double allowed = 0;    ///< A gap this small is a hit. It is negative if the shot was not found for certain.
    double precision = 0;  ///< A gap this small is not worth closing.
    double ripple = 0;     ///< How far ticks may put the gap off a smooth curve.
    double distance = 0;   ///< The length that a radian of direction is worth.
    double stiffness = 0;  ///< The length that a unit of speed is worth.
    /// If positive, the gap's being 0 makes no meeting, by about this length: the speed is one that the gun does not
    /// have, the target is in the barrel's blind spot, the apex is not on the way, or among waits the barrel cannot be
    /// there.
    double flaw = 0;
    bool is_overturned = false;  ///< As a Laying's. No tolerance makes up for it.

    [[nodiscard]] bool is_sure() const { return allowed >= 0; }
    [[nodiscard]] bool is_hit() const { return abs(gap) <= allowed; }
};

/// Finds the Attempt at any place on that curve. The barrel's offsets and its swing are solved along with the flight,
/// so there is one loop of trial flights, and each search above this is along one number.
class Launcher {
public:
    enum class Care : std::uint8_t {
        rough,        ///< Within a few parts in a thousand.
        for_the_gap,  ///< Enough to be sure of the gap's sign. A small gap is exact.
        exact,
    };

    Launcher(const Problem& problem, const Mount& mount, std::uint32_t max_trials);

    /// The trigger is pulled after this long. Without a time, it is pulled as soon as the barrel has swung round.
    void set_wait(std::optional<double> wait) {
        wait_ = wait;
        is_swing_due_ = wait && mount_.longest_swing() > 0;
    }
    /// The radians by which a shot is outside the turret's limits, or about those that a set wait is too short for.
    [[nodiscard]] double excess_of(const Attempt& attempt) const;
    [[nodiscard]] bool is_swing_due() const { return is_swing_due_; }
    void set_leaning_back(bool leans_back) { leans_back_ = leans_back; }
    /// Takes a free speed to be at most this, besides what the gun and the flight allow.
    void limit_speed(double most);
    /// A sweep of slowness must start from a shot that is near it.
    void start_from(const Attempt& attempt);

    Attempt at(double place, Care care = Care::for_the_gap, Measure measure = Measure::flight_time);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] bool has_formula() const { return has_formula_; }
    [[nodiscard]] double least_speed() const { return least_speed_; }
    [[nodiscard]] double most_speed() const { return most_speed_; }
    /// A true flight of many steps counts as several.
    void count_trial(double steps = 0);
    /// Lets it take only so many more trials, or all that are left.
    void allow(std::optional<std::uint32_t> trials) {
        allowed_trials_ = trials ? trials_ + std::min(*trials, max_trials_ - trials_) : max_trials_;
    }
    [[nodiscard]] std::uint32_t trials() const { return trials_; }
    [[nodiscard]] bool is_spent() const { return trials_ >= allowed_trials_; }
    /// Whether a shot has been steep enough that leaning back might give another.
    [[nodiscard]] bool has_been_steep() const { return has_been_steep_; }

private:
    /// An attempt by one LocalFlight, before its gap is known.
    struct Solution {
        Laying laying;
        double speed, wait;
        Vec3 target;
        double squared_miss;  ///< Of the trial shot.
        double lateness = 0;  ///< How far the target may move in the error of the wait.

        [[nodiscard]] Vec3 aim() const { return laying.direction * max(speed, 0.0); }
    };
    /// Where Newton's method has got to.
    struct Guess {
        Vec3 aim;
        double time, wait;
    };

    // launcher.cpp
    [[nodiscard]] Solution solve_after(const LocalFlight& flight, double wait) const;
    [[nodiscard]] Solution solve(const LocalFlight& flight, bool is_exact, double near_wait) const;
    Attempt by_formula(double time, Care care);
    [[nodiscard]] Guess first_guess(double time) const;
    Attempt by_trials(Guess guess, Care care, std::optional<double> speed);
    double hold_speed(const LocalFlight& flight, Solution& solution, double speed) const;

    // gaps.cpp
    [[nodiscard]] Attempt attempt_of(const LocalFlight& flight, const Solution& solution, double size) const;
    void measure_gap(Attempt& attempt, bool is_exact) const;

    const Problem& problem_;
    const Mount& mount_;
    bool has_formula_;
    Vec3 up_;
    Vec2 goal_angle_{};  ///< Its cosine and sine.
    double least_speed_ = 0, most_speed_ = 0;
    double most_flown_speed_ = 0;
    std::optional<double> wait_ = 0.0;
    bool is_swing_due_ = false;  ///< The wait is set, and the barrel must have got there by then.
    bool leans_back_ = false, has_been_steep_ = false;
    LocalFlight last_;
    bool was_exact_ = false;  ///< The last attempt ended on a true flight.
    Guess last_rocket_{};     ///< The last sure attempt of a sweep of slowness.
    std::uint32_t trials_ = 0, max_trials_, allowed_trials_;
};

}  // namespace deadeye::detail
