#pragma once

#include "aim/near_misses.hpp"
#include "math/least_squares.hpp"

namespace deadeye::detail {

/// Moves a shot that nearly serves to one that does, by changing its direction, speed, flight time and wait together.
class Descent {
public:
    struct Setting {
        /// The most that the shot may take of each.
        double speed, wait;
        bool is_exact = true;  ///< If not, a meeting on a rough flight serves.
    };

    Descent(Launcher& launcher, const Mount& mount, const Setting& setting);

    /// A meeting that keeps its goal and is within the turret's limits and swing. Absent if there is none nearby.
    std::optional<Meeting> from(const Meeting& start);
    /// Where the descents that failed came nearest, and by what share of its size.
    [[nodiscard]] const NearMisses::Miss& nearest() const { return nearest_; }

private:
    /// Lengths that are 0 for a meeting, and then those that are not above 0.
    enum Error : std::uint8_t {
        x,
        y,
        z,
        goal,
        pitch,
        yaw,
        yaw_swing,
        pitch_swing,
        late,
        slow,
        fast,
        overdue,
        rising,
        error_count
    };
    using Errors = std::array<double, error_count>;
    enum Unknown : std::uint8_t { across, upwards, speed, time, wait };

    /// A flown shot, from which its neighbours follow to first order.
    struct Trial {
        Meeting shot;
        Vec3 velocity;
        Bundle bundle;
        Summit summit{};
        Vec3 climb_by_velocity{};
        Errors errors{};
        double error = 0;  ///< Of them all, as one length.
    };

    [[nodiscard]] Trial fly(const Meeting& shot, bool is_exact);
    [[nodiscard]] Errors errors_near(const Trial& trial, const Meeting& shot) const;
    [[nodiscard]] double goal_error(const Trial& trial, const Meeting& shot, const Vec3& change) const;
    [[nodiscard]] LeastSquares::Row step_from(const Trial& trial, double damping) const;
    [[nodiscard]] Meeting moved(const Meeting& shot, const LeastSquares::Row& step) const;
    [[nodiscard]] bool is_free(Unknown unknown) const;
    [[nodiscard]] bool is_met(const Trial& trial) const;

    Launcher& launcher_;
    const Problem& problem_;
    const Mount& mount_;
    Setting setting_;
    Vec3 up_;
    NearMisses::Miss nearest_{{}, infinity};
    double goal_weight_ = 1;
    double size_ = 0;  ///< The length that a radian, or a whole share of anything, is worth.
};

}  // namespace deadeye::detail
