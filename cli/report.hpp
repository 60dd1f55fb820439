#pragma once

#include <string>

#include "lab/replay.hpp"

namespace deadeye::cli {

/// One sentence each on the link and on the turret.
std::string describe_settings(const lab::ReplayOptions& options, const lab::ReplayResult& result);

double hit_percentage(const lab::StrategyResult& strategy);

/// A self-contained HTML page.
std::string replay_report(const std::string& name, const lab::Recording& recording, const lab::ReplayOptions& options,
                          const lab::ReplayResult& result);

}  // namespace deadeye::cli
