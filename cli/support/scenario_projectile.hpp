#pragma once

#include "cli/support/keys.hpp"
#include "cli/support/scenario.hpp"

namespace deadeye::cli {

/// Reads the projectile keys of a gun or a cloud into a new type of the scenario, and gives its index.
std::uint16_t read_type(Keys& keys, Scenario& scenario, const Flight& world);

/// Reads a [[gun.change]].
ChangeInFlight read_change(Keys& keys);

/// Reads the [[material]] tables, once all that may name a material has been read.
void read_materials(std::vector<Keys>& tables, Scenario& scenario);

}  // namespace deadeye::cli
