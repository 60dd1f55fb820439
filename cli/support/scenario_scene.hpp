#pragma once

#include "cli/support/keys.hpp"
#include "cli/support/scenario.hpp"

namespace deadeye::cli {

// Each of these reads one table of what there is to hit, and adds it to the scenario.

void read_target(Keys& keys, Scenario& scenario);
void read_wall(Keys& keys, Scenario& scenario);
void read_rig(Keys& keys, Scenario& scenario);
/// The level's file is found relative to the scenario's.
void read_placed_level(Keys& keys, Scenario& scenario, const std::string& scenario_path);

/// Throws BadInput if a scene would refuse the collider.
void expect_valid(const Keys& keys, const Collider& collider, const std::string& what);

}  // namespace deadeye::cli
