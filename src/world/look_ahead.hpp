#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// The time up to which a flying projectile meets no still object, from `time` on. `tick` is the length of a tick.
double look_ahead(const WorldCore& world, const ProjectileState& state, double time, double tick);

/// When a projectile next arms or expires, after `time`.
inline double next_deadline(const PreparedType& prepared, const ProjectileState& state, double time) {
    const double armed = state.launched + prepared.type.arming_delay;
    return time < armed - time_slack ? smaller(armed, state.expiry) : state.expiry;
}

}  // namespace deadeye::detail
