#include "cli/support/scenario_rig.hpp"

#include <cmath>
#include <numbers>

#include "cli/support/scenario_motion.hpp"

namespace deadeye::cli {
namespace {

struct PatrolProgress {
    double seconds_out = 0;  ///< How far the rig is from its start, as a time at its velocity.
    bool is_returning = false;
};

PatrolProgress patrol_progress(std::optional<double> patrol, double seconds) {
    if (!patrol) return {.seconds_out = seconds};
    const double legs = std::floor(seconds / *patrol);
    const double into_leg = seconds - legs * *patrol;
    const bool is_returning = std::fmod(legs, 2) != 0;
    return {.seconds_out = is_returning ? *patrol - into_leg : into_leg, .is_returning = is_returning};
}

}  // namespace

Vec3 ScenarioRig::velocity_at(double seconds) const {
    return patrol_progress(patrol, seconds).is_returning ? -velocity : velocity;
}

std::vector<Transform> ScenarioRig::bones_at(double seconds) const {
    const PatrolProgress progress = patrol_progress(patrol, seconds);
    const double about_turn = progress.is_returning ? std::numbers::pi : 0;
    const Quat facing = turned(rotation, {0, 0, 1}, turn_rate * seconds + about_turn);
    std::vector<Transform> bones;
    for (const Swing& swing : swings) {
        const double angle = swing.angle * std::sin(2 * std::numbers::pi * (seconds / swing.period + swing.phase));
        bones.push_back({position + velocity * progress.seconds_out + rotated(swing.pivot, facing),
                         turned(facing, rotated(swing.axis, facing), angle)});
    }
    return bones;
}

}  // namespace deadeye::cli
