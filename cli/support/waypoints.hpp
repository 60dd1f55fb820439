#pragma once

#include <string>
#include <vector>

#include "deadeye/trajectory.hpp"
#include "lab/table.hpp"

namespace deadeye::cli {

struct Waypoint {
    double time = 0;
    State state;
    bool has_velocity = false;
    bool has_angular_velocity = false;
};

/// The `path` command's input.
struct PathFile {
    std::vector<Waypoint> waypoints;  ///< In order of time.
    bool has_angles = false;
    bool has_quaternions = false;
};

/// Reads the rows of one id, which may be left empty if the file has only one. Throws BadInput.
PathFile read_waypoints(const lab::Source& source, const std::string& wanted_id);

}  // namespace deadeye::cli
