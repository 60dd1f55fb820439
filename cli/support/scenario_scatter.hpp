#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/support/keys.hpp"
#include "cli/support/scenario.hpp"

namespace deadeye::cli {

// Each takes a few hundred megabytes, or for the projectiles a few gigabytes.
inline constexpr std::uint64_t most_colliders = 1'000'000;
inline constexpr std::uint64_t most_projectiles = 10'000'000;

/// Refuses tables whose counts add up to too many, before anything is made. `what` names them in the message.
void expect_at_most(std::uint64_t most, std::vector<Keys>& tables, const std::string& what);

void read_crowd(Keys& keys, Scenario& scenario);
void read_cloud(Keys& keys, Scenario& scenario, const Flight& world);

}  // namespace deadeye::cli
