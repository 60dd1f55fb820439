#pragma once

// What the commands give a learner. Where entities look is in the columns `yaw` and `pitch`, which become a snapshot's
// two values.

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "deadeye/tracker.hpp"

namespace deadeye::lab {

/// For the commands' learners: enough for 64 entities that are sent at 60 Hz.
inline constexpr double offline_lessons_per_second = 4000;

/// What is not needed is not read, so that it cannot be a fault.
enum class Views : std::uint8_t { ignore, read };

/// Radians, from any number of degrees.
inline double view_angle(double degrees) { return std::remainder(degrees, 360) * (std::numbers::pi / 180); }

/// Tells a tracker that each snapshot's values are its yaw and pitch.
inline void declare_view(TrackerOptions& options) {
    static constexpr std::array angles{GameValue{ValueKind::angle}, GameValue{ValueKind::angle}};
    options.values = angles;
    options.view = {.yaw = 0, .pitch = 1};
}

}  // namespace deadeye::lab
