#pragma once

#include <numbers>

namespace deadeye::cli {

/// In radians. Files and options give angles in degrees.
inline constexpr double degree = std::numbers::pi / 180;

}  // namespace deadeye::cli
