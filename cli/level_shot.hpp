#pragma once

#include <vector>

#include "cli/shot_table.hpp"
#include "deadeye/mesh.hpp"

namespace deadeye::cli {

struct LevelShot {
    Shot shot;
    std::uint32_t bounces = 0;
    std::vector<Vec3> path{};  ///< Of a shot that bounces.
};

/// A clear shot if there is one, or else one that bounces, or else the refusal of the first.
LevelShot aim_in_level(const Mesh& level, const AimRequest& request, const Bouncing& bouncing);

}  // namespace deadeye::cli
