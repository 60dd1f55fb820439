#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// Asks the host's level, in batches, about the flights of a run of screened projectiles up to `end`. Those that meet
/// it are to be walked, and the others' walks need not ask it again.
void run_level_broad_phase(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end);

}  // namespace deadeye::detail
