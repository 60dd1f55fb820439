#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// What looking ahead needs to know of a projectile.
struct LookAheadInput {
    Body body;
    Vec3f pending;  ///< As in OwnClock.
    std::uint32_t mask;
    /// One that has bounced is near faces, where a mesh's boxes show nothing. So it looks at faces, and not far.
    bool has_bounced = false;
    LookEnd last_end = LookEnd::horizon;
};

/// For how long a flying projectile meets no still object.
struct Clearance {
    double seconds;
    LookEnd end;
};

/// Looks up to `horizon` seconds ahead. `tick` is the length of a tick, in seconds.
Clearance look_ahead(const SceneCore& scene, const PreparedType& prepared, const LookAheadInput& input, double horizon,
                     double tick);

/// Whether a projectile that met a wall in the last tick is so fast that a look may already be clear of that wall.
inline bool may_have_left_wall(const PreparedType& prepared, const Vec3& velocity, double tick) {
    // A look is as wide as its curve's sag. A tick's travel must be several times that, which is this many times the
    // speed that gravity adds in a tick.
    constexpr double ticks_of_gravity = 24;
    return dot(velocity, velocity) > square(ticks_of_gravity * prepared.gravity * tick);
}

/// Returns how many seconds a projectile looks ahead. Horizons differ, so that those that were fired together do not
/// all look again in the same tick.
inline double horizon_of(std::uint32_t index, double tick) {
    constexpr std::uint32_t horizons = 32;  // They are spread from half of the settling time to all of it.
    const double share = 0.5 + (index % horizons) * (0.5 / horizons);
    // The broad phase tests a new object only while it settles, so no look may be longer than that, unless one tick is.
    // It must then outlast the tick by a little, even after `end_of_clearance` has shortened it.
    constexpr double just_over_1 = 1 + 0x1p-10;
    return max(tick * just_over_1 + 4 * time_slack, share * ObjectIndex::settling_time);
}

/// Returns the time until which a projectile is safely clear, if it is clear for some seconds from `time`.
inline double end_of_clearance(double time, double seconds) {
    return seconds > 0 ? time + seconds - 2 * time_slack : not_cleared;
}

/// Returns when a projectile next arms or expires, after `time`.
inline double next_deadline(const PreparedType& prepared, double launched, double expiry, double time) {
    const double armed = launched + prepared.type.arming_delay;
    return time < armed - time_slack ? min(armed, expiry) : expiry;
}

}  // namespace deadeye::detail
