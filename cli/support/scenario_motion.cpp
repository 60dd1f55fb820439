#include "cli/support/scenario_motion.hpp"

#include <algorithm>

namespace deadeye::cli {

Quat turned(const Quat& rotation, const Vec3& axis, double angle) {
    const Vec3 first{rotation.x, rotation.y, rotation.z};
    const Vec3 second = axis * (std::sin(angle / 2) / length(axis));
    const double cosine = std::cos(angle / 2);
    const Vec3 both = first * cosine + second * rotation.w + cross(second, first);
    return {both.x, both.y, both.z, cosine * rotation.w - dot(first, second)};
}

Transform WallMotion::place_at(double seconds) const {
    const double elapsed = std::max(seconds - move_at, 0.0);
    if (elapsed == 0) return start;
    const double angle = turn_rate * elapsed;
    return {pivot + rotated(start.position - pivot, turned({}, axis, angle)) + velocity * elapsed,
            turned(start.rotation, axis, angle)};
}

}  // namespace deadeye::cli
