#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// Asks the host's level, in batches, about the flights of a run of projectiles up to `end`. Call it after the broad
/// phase. Those that meet the level are sent to the solver, and the solver need not ask it again for the others.
void run_level_broad_phase(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end);

}  // namespace deadeye::detail
