#include "world/chord.hpp"

namespace deadeye::detail {
namespace {

Impact first_on_level(const Level& level, const Chord& chord, const ProjectileType& type, std::uint32_t mask) {
    if (chord.from == chord.to) return {};
    LevelRay ray = ray_along(chord, type, mask);
    level({&ray, 1});
    if (!(ray.fraction >= 0 && ray.fraction < 1)) return {};
    const Vec3 move = chord.move();
    const Vec3 normal = unit_or(ray.normal, -unit_or(move, {1}));
    // A ray that starts on a surface and leaves it is not a hit, whatever the host's rounding says.
    if (dot(move, normal) >= 0) return {};
    // The host's fraction is of the ray, which is a little longer than the chord.
    const double fraction = ray.fraction * (1 + ray_overrun(type) / norm(move));
    return {{.fraction = min(fraction, 1.0), .normal = normal, .is_planar = true}, ray.id};
}

}  // namespace

Impact cast_against_level(const Level& level, const Chord& chord, const ProjectileType& type, std::uint32_t mask,
                          const FunctionRef<bool(const Impact&)>* accepts) {
    // The host gives only a ray's first contact, so each that is ignored takes another ray, from beyond it. The limit
    // keeps a rule that ignores everything from stalling the tick.
    constexpr int most_ignored = 1024;
    double done = 0;
    for (int ignored = 0; done < 1; ++ignored) {
        const Chord rest{.from = done == 0 ? chord.from : chord.at(done), .to = chord.to};
        Impact impact = first_on_level(level, rest, type, mask);
        if (!impact) break;
        impact.fraction = done + (1 - done) * impact.fraction;
        if (!accepts || ignored == most_ignored || (*accepts)(impact)) return impact;
        done = impact.fraction + (type.radius + type.tolerance) / norm(chord.move());
    }
    return {};
}

}  // namespace deadeye::detail
