#pragma once

#include "cli/support/keys.hpp"
#include "cli/support/scenario.hpp"

namespace deadeye::cli {

/// Reads a [[gun]], and adds its type of projectile to the scenario. Its targets must be there already.
Gun read_gun(Keys& keys, Scenario& scenario, const Flight& world);

}  // namespace deadeye::cli
