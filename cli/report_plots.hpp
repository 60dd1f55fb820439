#pragma once

// The pictures of a replay's report, as HTML.

#include <string>
#include <vector>

#include "cli/support/level.hpp"
#include "lab/replay.hpp"

namespace deadeye::cli {

/// In target radii. It leaves the target large enough to see a group in.
inline constexpr double farthest_drawn_pass = 4;

/// Says what the colours of shots mean.
std::string outcome_key(bool has_level);

/// Where a strategy's shots passed their targets.
std::string pass_plot(const lab::StrategyResult& strategy);

/// The level from above, with a strategy's shots.
std::string level_map(const LevelModel& level, const lab::StrategyResult& strategy);

/// One entity's true and tracked paths, and the distances between them. There must be a glimpse.
std::string tracking_plots(const std::vector<lab::Glimpse>& glimpses);

}  // namespace deadeye::cli
