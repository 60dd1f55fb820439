#pragma once

#include <string>

#include "cli/support/level.hpp"
#include "lab/replay.hpp"

namespace deadeye::cli {

/// One sentence each on the link and on the shots.
std::string describe_settings(const lab::ReplayOptions& options, const lab::ReplayResult& result);

double hit_percentage(const lab::StrategyResult& strategy);

/// A self-contained HTML page. The level may be empty.
std::string replay_report(const std::string& name, const lab::Recording& recording, const LevelModel& level,
                          const lab::ReplayOptions& options, const lab::ReplayResult& result);

}  // namespace deadeye::cli
