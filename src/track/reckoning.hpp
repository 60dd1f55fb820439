#pragma once

// Carrying a snapshot forward in time, by the models that need no learning.

#include "deadeye/snapshot.hpp"
#include "motion/hermite.hpp"

namespace deadeye::detail {

/// How far past its newest snapshot an entity is carried, and what it does then.
struct Extrapolation {
    static constexpr double braking_time = 0.2, settling_time = 0.4;
    double limit = 0;
    bool settles = false;  ///< It goes back to the snapshot, where it would otherwise brake to a halt.

    /// The age from which it is at rest.
    [[nodiscard]] double duration() const { return limit + (settles ? settling_time : braking_time); }
    /// The most seconds that it ever runs on from the snapshot.
    [[nodiscard]] double farthest() const { return limit + braking_time / 2; }
};

/// The clock that extrapolation runs on. It is true time up to the limit, and then slows evenly to a halt or runs back
/// to 0.
struct Coasting {
    double elapsed, pace;
    double left;  ///< Falls from 1 at the limit to 0 at rest.

    Coasting(double age, const Extrapolation& extrapolation) {
        const double braking = std::clamp(age - extrapolation.limit, 0.0, Extrapolation::braking_time);
        pace = left = 1 - braking / Extrapolation::braking_time;
        elapsed = min(age, extrapolation.limit) + braking * (1 + pace) / 2;
        if (extrapolation.settles && age > extrapolation.limit) settle(age, extrapolation.limit);
    }

private:
    void settle(double age, double limit);
};

/// Seconds. A body that its acceleration would stop sooner is at rest but for rounding, and so is starting to move.
inline constexpr double instant_stop = 1e-3;

/// Dead reckoning by any model but `learned`.
Body reckon(Model model, const Motion& from, double elapsed);

/// The motion at the end of a steady turn that took the velocity from `before` to `after` in `duration` seconds, which
/// ended `since` seconds ago. Its position is 0.
Motion steady_turn(const Vec3& before, const Vec3& after, double duration, double since);

}  // namespace deadeye::detail
