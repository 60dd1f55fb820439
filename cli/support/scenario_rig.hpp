#pragma once

#include <optional>
#include <string>
#include <vector>

#include "deadeye/rig.hpp"

namespace deadeye::cli {

/// How a bone swings to and fro about its pivot.
struct Swing {
    Vec3 pivot{};
    Vec3 axis{0, 1, 0};
    double angle = 0;   ///< Radians, to either side.
    double period = 1;  ///< Seconds.
    double phase = 0;   ///< The share of a period that it starts at.
};

/// A rig that walks in a straight line or to and fro, turns about z at a steady rate, and swings its limbs.
struct ScenarioRig {
    EntityId id = 0;
    Vec3 position{};
    Vec3 velocity{};
    Quat rotation{};
    double turn_rate = 0;          ///< Radians a second.
    std::optional<double> patrol;  ///< Seconds after which it turns about and walks back, again and again.
    std::vector<Part> parts;       ///< Each relative to its swing's pivot.
    std::vector<Swing> swings;
    std::vector<std::string> part_names;

    /// In the world's frame, this many seconds after the start.
    [[nodiscard]] std::vector<Transform> bones_at(double seconds) const;
    [[nodiscard]] Vec3 velocity_at(double seconds) const;
};

}  // namespace deadeye::cli
