#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// Moves on to `end` each projectile of a run whose action is to fly.
void fly_freely(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end);

}  // namespace deadeye::detail
