#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// A probe size that nearly all projectiles are within in a tick, from a sample.
double usual_probe_size(const WorldCore& world, double duration);

/// Gives each of up to `run_size` projectiles its fate: to fly or stay clear of the scene until `end`, or to be walked.
void run_broad_phase(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end);

}  // namespace deadeye::detail
