#include "cli/support/scenario_rig.hpp"

#include <cmath>
#include <numbers>

#include "cli/support/scenario_motion.hpp"

namespace deadeye::cli {

std::vector<Transform> ScenarioRig::bones_at(double seconds) const {
    const Quat facing = turned(rotation, {0, 0, 1}, turn_rate * seconds);
    std::vector<Transform> bones;
    for (const Swing& swing : swings) {
        const double angle = swing.angle * std::sin(2 * std::numbers::pi * (seconds / swing.period + swing.phase));
        bones.push_back({position + velocity * seconds + rotated(swing.pivot, facing),
                         turned(facing, rotated(swing.axis, facing), angle)});
    }
    return bones;
}

}  // namespace deadeye::cli
