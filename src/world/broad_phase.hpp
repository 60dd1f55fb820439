#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// Returns a probe size that nearly all projectiles are within in a tick, from a sample. There must be at least one.
double usual_probe_size(const WorldCore& world, double duration);

/// Gives each of up to `run_size` projectiles its TickAction. One that is clear of the scene until `end` is to fly or
/// stay, and any other is to be solved.
void run_broad_phase(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end);

}  // namespace deadeye::detail
