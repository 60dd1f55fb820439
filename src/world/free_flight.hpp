#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// Moves on to `end` those of a run of projectiles whose fate is to fly.
void fly_freely(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end);

}  // namespace deadeye::detail
