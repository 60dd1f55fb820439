#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// What looking ahead needs to know of a projectile.
struct LookAheadInput {
    Body body;
    Vec3f pending;
    std::uint32_t mask;
    /// One that has bounced is near faces, where a mesh's boxes show nothing. So it looks at faces, and not far.
    bool has_bounced = false;
};

/// How many ticks ahead that is. A longer sweep is too wide to leave the wall that it starts by.
inline constexpr double ticks_after_a_bounce = 14;
/// Such a look runs this share of a tick over. So a clearance that ends later in a tick than that was ended by a face.
inline constexpr double overrun_share = 0x1p-6;

/// For how many seconds a flying projectile meets no still object, up to `horizon`. `tick` is the length of a tick.
double clear_seconds(const SceneCore& scene, const PreparedType& prepared, const LookAheadInput& input, double horizon,
                     double tick);

/// How far a projectile looks ahead. Horizons differ, so that those that were fired together look again in turn.
inline double horizon_of(std::uint32_t index, double tick) {
    constexpr std::uint32_t horizons = 32;
    const double share = 0.5 + (index % horizons) * (0.5 / horizons);
    // What is added later is screened against only while it settles, so no look goes past that, unless one tick does.
    return max(tick * (1 + 0x1p-10) + 4 * time_slack, share * ObjectIndex::settling_time);
}

/// A time that is safely within some clear seconds from another.
inline double end_of_clearance(double time, double seconds) {
    return seconds > 0 ? time + seconds - 2 * time_slack : not_cleared;
}

/// When a projectile next arms or expires, after `time`.
inline double next_deadline(const PreparedType& prepared, double launched, double expiry, double time) {
    const double armed = launched + prepared.type.arming_delay;
    return time < armed - time_slack ? min(armed, expiry) : expiry;
}

}  // namespace deadeye::detail
