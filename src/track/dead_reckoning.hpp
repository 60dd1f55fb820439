#pragma once

// Dead reckoning: carrying a snapshot forward in time, by the models that need no learning.
//
// In a long silence any model ends up far from the truth. So extrapolation runs on a clock of its own, which slows to a
// halt once a limit is passed. That brings every model smoothly to rest, without any of them knowing of it.

#include "deadeye/snapshot.hpp"
#include "motion/hermite.hpp"

namespace deadeye::detail {

/// How far past its newest snapshot an entity is carried, and what it does then.
struct Extrapolation {
    /// Seconds to come to a halt: long enough not to look like a jolt, and short enough to add little distance.
    static constexpr double braking_time = 0.2;
    /// Seconds to go back to the snapshot, which is a halt and then a return.
    static constexpr double settling_time = 0.4;

    double limit = 0;      ///< Seconds for which it goes on at full pace.
    bool settles = false;  ///< It then goes back to the snapshot, where it would otherwise brake to a halt.

    /// The age of the snapshot, in seconds, from which the entity is at rest.
    [[nodiscard]] double rest_age() const { return limit + (settles ? settling_time : braking_time); }
    /// The most that an ExtrapolationClock ever reads.
    [[nodiscard]] double max_elapsed() const { return limit + braking_time / 2; }
};

/// The clock that extrapolation runs on, read when the snapshot is `age` seconds old. It is true time up to the limit,
/// and then slows evenly to a halt or runs back to 0.
struct ExtrapolationClock {
    double elapsed;    ///< Seconds to extrapolate by.
    double pace;       ///< How fast `elapsed` grows, which scales the velocity.
    double remaining;  ///< Falls from 1 at the limit to 0 at rest.

    ExtrapolationClock(double age, const Extrapolation& extrapolation) {
        const double braked_for = std::clamp(age - extrapolation.limit, 0.0, Extrapolation::braking_time);
        remaining = 1 - braked_for / Extrapolation::braking_time;
        pace = remaining;
        elapsed = min(age, extrapolation.limit) + braked_for * (1 + pace) / 2;
        if (extrapolation.settles && age > extrapolation.limit) settle(age, extrapolation.limit);
    }

private:
    void settle(double age, double limit);
};

/// Seconds. A body that its acceleration would stop sooner is at rest but for rounding, and so is starting to move.
inline constexpr double instant_stop_time = 1e-3;

/// The body `elapsed` seconds on, or back if that is negative. `Model::learned` is taken as `linear`.
Body dead_reckon(Model model, const Motion& from, double elapsed);

/// The motion now, in a steady turn that took the velocity from `before` to `after` in `duration` seconds, and has gone
/// on for `since` seconds more. Its position is 0.
Motion steady_turn(const Vec3& before, const Vec3& after, double duration, double since);

}  // namespace deadeye::detail
