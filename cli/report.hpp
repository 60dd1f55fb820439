#pragma once

#include <string>

#include "cli/support/level.hpp"
#include "lab/replay.hpp"

namespace deadeye::cli {

/// A 4,096th of a turn, for a stream's yaw and pitch.
inline constexpr double usual_angle_step_degrees = 0.088;

/// The options that were left out, and so were guessed from the recording's scale.
struct Guessed {
    bool turret = false;
    bool speed = false;
    bool half_angle = false;
    bool radius = false;
    bool position_step = false;
    bool velocity_step = false;
};

/// All that a report tells of.
struct Replayed {
    std::string name;  ///< The recording's.
    const lab::Recording& recording;
    const LevelModel& level;  ///< It may be empty.
    const lab::ReplayOptions& options;
    Guessed guessed;
    const lab::ReplayResult& result;
};

double hit_percentage(const lab::StrategyResult& strategy);

/// A self-contained HTML page.
std::string replay_report(const Replayed& replayed);

}  // namespace deadeye::cli
