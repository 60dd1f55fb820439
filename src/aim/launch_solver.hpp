#pragma once

#include "aim/local_flight.hpp"
#include "aim/mount.hpp"

namespace deadeye::detail {

/// An exact attempt finds its wait to within this share of the turret's longest swing.
inline constexpr double exact_wait_share = 1e-11;

/// The shots that meet the target, whatever speed they take, lie along one curve. This says what its parameter is.
enum class CurveParameter : std::uint8_t {
    flight_time,
    /// One over the launch speed. Once thrust has given a rocket most of its speed, the flight time hardly tells one
    /// launch from another.
    inverse_speed,
};

/// One of the shots on that curve, and how near it is to what the request asks for.
struct Attempt {
    static constexpr double not_converged = -1;

    CurveParameter measure = CurveParameter::flight_time;
    double parameter = 0;  ///< Its parameter on the curve, by that measure.
    double time = 0;       ///< Seconds of flight.
    double wait = 0;       ///< Seconds until the trigger is pulled.
    Vec3 direction{1};     ///< The barrel's. Its length is 1.
    double speed = 0;      ///< At the muzzle. It is negative for a target that the barrel reaches past.
    /// The residual: how far it is from what is asked for, as a length that is 0 for a meeting. At a fixed speed it is
    /// how far the target is beyond the shots, and for the least speed how far the shot is outside the turret's limits.
    double gap = 0;
    double allowed = 0;    ///< A gap this small is a hit. It is `not_converged` if the shot was not found for certain.
    double precision = 0;  ///< A gap this small is not worth closing.
    double ripple = 0;     ///< How far ticks may put the gap off a smooth curve.
    double distance = 0;   ///< The length that a radian of direction is worth.
    double length_per_speed = 0;  ///< Seconds: the length that a unit of speed is worth.
    /// If positive, the shot breaks a constraint by about this length, and is no meeting even with a gap of 0. Its
    /// speed may be one that the gun does not have, the target may be in the barrel's blind spot, the apex may not be
    /// on the way, or a set wait may be too short for the barrel to get there.
    double violation = 0;
    bool is_overturned = false;  ///< As in BarrelAim. No tolerance makes up for it.

    [[nodiscard]] bool has_converged() const { return allowed >= 0; }
    [[nodiscard]] bool is_hit() const { return abs(gap) <= allowed; }
};

/// Finds the Attempt at any place on that curve. The barrel's offsets and its swing are solved along with the flight,
/// so there is one loop of trial flights, and each search above this is along one number.
class LaunchSolver {
public:
    enum class Accuracy : std::uint8_t {
        rough,        ///< Within a few parts in a thousand.
        for_the_gap,  ///< Enough to be sure of the gap's sign. A small gap is exact.
        exact,
    };

    LaunchSolver(const Problem& problem, const Mount& mount, std::uint32_t max_trials);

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
    /// Gives the first guess for the next attempt by `inverse_speed`, which must be near it.
    void start_from(const Attempt& attempt);

    /// The attempt at a parameter. It counts its trials, and does not converge once they have run out.
    Attempt at(double parameter, Accuracy accuracy = Accuracy::for_the_gap,
               CurveParameter measure = CurveParameter::flight_time);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] bool has_formula() const { return has_formula_; }
    [[nodiscard]] double least_speed() const { return least_speed_; }
    [[nodiscard]] double most_speed() const { return most_speed_; }
    /// Counts one flight. A true flight of many steps counts as several.
    void count_trial(double steps = 0);
    /// Lets it take only so many more trials, or all that are left.
    void allow(std::optional<std::uint32_t> trials) {
        assert(trials_ <= max_trials_);
        allowed_trials_ = trials ? trials_ + std::min(*trials, max_trials_ - trials_) : max_trials_;
    }
    [[nodiscard]] std::uint32_t trials() const { return trials_; }
    [[nodiscard]] bool is_out_of_trials() const { return trials_ >= allowed_trials_; }
    /// Whether a shot has been steep enough that leaning back might give another.
    [[nodiscard]] bool has_been_steep() const { return has_been_steep_; }

private:
    /// A gap's sign is certain once the gap is this many times the estimate of its error.
    static constexpr double error_safety = 8;
    /// A rough attempt cannot judge a gap under this share of the flight's size.
    static constexpr double small_gap_share = 1e-3;

    /// An attempt by one LocalFlight, before its gap is known.
    struct Solution {
        BarrelAim barrel_aim;
        double speed, wait;
        Vec3 target;          ///< Where it is met, from the pivot.
        double squared_miss;  ///< Of the trial shot.
        double lateness = 0;  ///< How far the target may move in the error of the wait.

        [[nodiscard]] Vec3 aim() const { return barrel_aim.direction * max(speed, 0.0); }
    };
    /// Where Newton's method has got to.
    struct Guess {
        Vec3 aim;
        double time, wait;
    };

    // launch_solver.cpp
    [[nodiscard]] Solution solve_after(const LocalFlight& flight, double wait) const;
    [[nodiscard]] Solution solve(const LocalFlight& flight, bool is_exact, double near_wait) const;
    Attempt by_formula(double time, Accuracy accuracy);

    // launch_trials.cpp
    [[nodiscard]] Guess first_guess(double time) const;
    [[nodiscard]] double neglected_share() const;
    [[nodiscard]] bool is_close_to_last(const Guess& guess) const;
    /// Newton's method at the guess's flight time, or if a speed is given, at that speed.
    Attempt by_trials(Guess guess, Accuracy accuracy, std::optional<double> speed);
    double hold_speed(const LocalFlight& flight, Solution& solution, double speed) const;

    // gaps.cpp
    [[nodiscard]] Attempt attempt_of(const LocalFlight& flight, const Solution& solution, double size) const;
    void measure_gap(Attempt& attempt, bool is_exact) const;
    void measure_apex_gap(Attempt& attempt, bool is_exact) const;

    const Problem& problem_;
    const Mount& mount_;
    bool has_formula_;                         ///< Whether an attempt needs no trial flights.
    Vec3 up_;                                  ///< Against gravity, or zero without it.
    Vec2 goal_angle_{};                        ///< The cosine and sine of a `launch_angle` goal.
    double least_speed_ = 0, most_speed_ = 0;  ///< That a shot may have.
    double most_flown_speed_ = 0;              ///< That a trial is flown at.
    std::optional<double> wait_ = 0.0;         ///< See `set_wait`.
    bool is_swing_due_ = false;                ///< The wait is set, and the barrel must have got there by then.
    bool leans_back_ = false;
    bool has_been_steep_ = false;
    LocalFlight last_;              ///< The last trial, which the next first guess comes from.
    bool was_exact_ = false;        ///< The last attempt ended on a true flight.
    Guess last_rocket_{};           ///< The last attempt by `inverse_speed` that converged.
    std::uint32_t trials_ = 0;      ///< Used so far.
    std::uint32_t max_trials_;      ///< For the whole request.
    std::uint32_t allowed_trials_;  ///< The count at which the present search must stop.
};

}  // namespace deadeye::detail
