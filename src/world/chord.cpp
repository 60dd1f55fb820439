#include "world/chord.hpp"

namespace deadeye::detail {

Impact impact_on_level(const LevelRay& answer, const Chord& chord, const ProjectileType& type) {
    if (!(answer.fraction >= 0 && answer.fraction < 1)) return {};
    const Vec3 move = chord.move();
    const Vec3 normal = unit_or(answer.normal, -unit_or(move, {1}));
    // A ray that starts on a surface and leaves it is not a hit, whatever the host's rounding says.
    if (dot(move, normal) >= 0) return {};
    const double fraction = answer.fraction * (1 + type.tolerance / 4 / norm(move));
    return {{.fraction = smaller(fraction, 1.0), .normal = normal, .is_flat = true}, answer.id};
}

}  // namespace deadeye::detail
