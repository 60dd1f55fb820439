#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// The time up to which a gliding projectile neither expires nor meets a still object. It is before `end` if it may do
/// either in this tick.
double look_ahead(const WorldCore& world, std::uint32_t projectile, double end);

}  // namespace deadeye::detail
