#pragma once

#include "aim/flight_apex.hpp"
#include "aim/linearized_flight.hpp"
#include "aim/near_misses.hpp"
#include "math/least_squares.hpp"

namespace deadeye::detail {

/// Moves a shot that nearly serves to one that does, by changing its direction, speed, flight time and wait together.
class Descent {
public:
    struct Setting {
        double speed;          ///< The most that the shot may have.
        double wait;           ///< The most seconds that it may wait.
        bool is_exact = true;  ///< If false, a meeting on a rough flight serves.
    };

    Descent(LaunchSolver& launch_solver, const Mount& mount, const Setting& setting);

    /// A meeting that keeps its goal and is within the turret's limits and swing. Absent if there is none nearby.
    std::optional<Meeting> from(const Meeting& start);
    /// Where the descents that failed came nearest, and by what share of its size.
    [[nodiscard]] const NearMisses::Miss& nearest() const { return nearest_; }

private:
    /// Each error is a length. Those up to `goal` must be 0. The rest are limits, and must not be above 0.
    enum Error : std::uint8_t {
        x,  ///< With `y` and `z`, the miss.
        y,
        z,
        goal,         ///< How far the goal is from being kept.
        pitch,        ///< The barrel is outside its pitch limits.
        yaw,          ///< It is outside its yaw limits.
        yaw_swing,    ///< It cannot turn to this yaw within the wait.
        pitch_swing,  ///< It cannot turn to this pitch within the wait.
        late,         ///< The wait is too long.
        slow,         ///< The speed is too low.
        fast,         ///< The speed is too high.
        overdue,      ///< The flight goes past the horizon.
        rising,       ///< The shot has not yet passed its apex.
        error_count
    };
    using Errors = std::array<double, error_count>;
    /// A step turns the direction by radians, changes the speed and the time by shares of themselves, and changes the
    /// wait by a share of the longest swing.
    enum Unknown : std::uint8_t { across, upwards, speed, time, wait };
    static_assert(wait + 1 == LeastSquares::size);

    /// A flown shot, from which its neighbours follow to first order.
    struct Trial {
        Meeting shot;
        Vec3 velocity;  ///< At the launch, with what is inherited.
        LinearizedFlight linearized;
        FlightApex apex{};         ///< Only for an `apex_height` goal.
        Vec3 climb_by_velocity{};  ///< The gradient of its climb.
        Errors errors{};
        double error = 0;  ///< Of them all, as one length.
    };

    [[nodiscard]] Trial fly(const Meeting& shot, bool is_exact);
    /// The errors of a shot that is near the trial's, without another flight.
    [[nodiscard]] Errors errors_near(const Trial& trial, const Meeting& shot) const;
    [[nodiscard]] double goal_error(const Trial& trial, const Meeting& shot, const Vec3& change) const;
    [[nodiscard]] LeastSquares::Row step_from(const Trial& trial, double damping) const;
    [[nodiscard]] Meeting moved(const Meeting& shot, const LeastSquares::Row& step) const;
    [[nodiscard]] Meeting within_limits(const Meeting& start) const;
    /// Whether the request lets this unknown change.
    [[nodiscard]] bool is_free(Unknown unknown) const;
    [[nodiscard]] bool is_met(const Trial& trial) const;

    LaunchSolver& launch_solver_;
    const Problem& problem_;
    const Mount& mount_;
    Setting setting_;
    Vec3 up_;
    NearMisses::Miss nearest_{{}, infinity};
    double goal_weight_ = 1;
    double size_ = 0;  ///< The length that a radian, or a whole share of anything, is worth.
};

}  // namespace deadeye::detail
