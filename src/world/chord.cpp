#include "world/chord.hpp"

namespace deadeye::detail {

Query query_along(const Chord& chord, const ProjectileType& type, EntityId owner, bool is_first) {
    // A chord may stray into a wall by the tolerance. A launch is on a wall only if its centre is not in it.
    const double strayed = 2 * type.tolerance;
    const double launched = 0x1p-39 * largest_part(chord.from) + type.radius;
    return {.sweep = {chord.from, chord.move(), type.radius},
            .time = chord.start,
            .duration = chord.duration,
            .filter = {.mask = type.mask, .owner = type.hits_owner ? no_entity : owner},
            .hits_walls_from_inside = type.hits_from_inside,
            .hits_targets_from_inside = type.hits_from_inside,
            .surface_depth = is_first ? smaller(strayed, launched) : strayed};
}

Impact impact_on_level(const LevelRay& answer, const Chord& chord, const ProjectileType& type) {
    if (!(answer.fraction >= 0 && answer.fraction < 1)) return {};
    const Vec3 move = chord.move();
    const Vec3 normal = unit_or(answer.normal, -unit_or(move, {1}));
    // A ray that starts on a surface and leaves it is not a hit, whatever the host's rounding says.
    if (dot(move, normal) >= 0) return {};
    const double fraction = answer.fraction * (1 + type.tolerance / 4 / norm(move));
    return {{.fraction = smaller(fraction, 1.0), .normal = normal, .is_flat = true}, answer.id};
}

Event event_at(EventKind kind, double time, const Body& body, const Impact& impact, const ProjectileState& state,
               double radius) {
    return {.kind = kind,
            .time = time,
            .point = body.position - impact.normal * (impact.is_buried ? 0 : radius),
            .normal = impact.normal,
            .velocity = body.velocity,
            .projectile = state.handle,
            .label = state.label,
            .collider = impact.object ? impact.object->handle : ColliderHandle{},
            .id = impact.id,
            .part = impact.part,
            .material = impact.material};
}

}  // namespace deadeye::detail
