#include "cli/support/scenario_rig.hpp"

#include <cmath>
#include <numbers>

namespace deadeye::cli {
namespace {

/// A rotation, and then a turn about an axis of the world.
Quat turned(const Quat& rotation, const Vec3& axis, double angle) {
    const Vec3 first{rotation.x, rotation.y, rotation.z};
    const Vec3 second = axis * (std::sin(angle / 2) / length(axis));
    const double cosine = std::cos(angle / 2);
    const Vec3 both = first * cosine + second * rotation.w + cross(second, first);
    return {both.x, both.y, both.z, cosine * rotation.w - dot(first, second)};
}

}  // namespace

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
