#pragma once

#include "scene/search.hpp"
#include "world/world_core.hpp"

namespace deadeye::detail {

/// One straight piece of a projectile's flight. An instant one has no duration.
struct Chord {
    double start = 0, duration = 0;
    Vec3 from{}, to{};

    [[nodiscard]] Vec3 move() const { return to - from; }
    [[nodiscard]] Vec3 at(double fraction) const { return from + move() * fraction; }
};

/// A chord's touch on the scene, or on the host's level, which has no object.
struct Impact : Touch {
    EntityId id = no_entity;

    static Impact of(const Touch& touch) { return {touch, touch ? touch.object->collider.id : no_entity}; }
    [[nodiscard]] bool is_wall() const { return !object || object->collider.wall; }
    /// 0 for the host's level.
    [[nodiscard]] ObjectKey key() const { return object ? object_key(object->handle) : 0; }
};

/// What a projectile asks of the scene along a chord. `is_first` says that the chord starts at the launch.
DEADEYE_INLINE Query query_along(const Chord& chord, const ProjectileType& type, std::uint32_t mask, EntityId owner,
                                 bool is_first) {
    // A chord may deviate into a wall by the tolerance. A launch is on a wall only if its centre is not in it.
    const double strayed = 2 * type.tolerance;
    const double launched = 0x1p-39 * max_norm(chord.from) + type.radius;
    return {.sweep = {chord.from, chord.move(), type.radius},
            .time = chord.start,
            .duration = chord.duration,
            .filter = {.mask = mask, .owner = type.hits_owner ? no_entity : owner},
            .hits_walls_from_inside = type.hits_from_inside,
            .hits_targets_from_inside = type.hits_from_inside,
            .surface_depth = is_first ? min(strayed, launched) : strayed};
}

/// The ray runs on a little past the chord. Otherwise a surface right at the joint of two could be missed by both.
inline LevelRay ray_along(const Chord& chord, const ProjectileType& type, std::uint32_t mask) {
    return {chord.from, chord.to + unit_or(chord.move(), {}) * (type.tolerance / 4), type.radius, mask};
}

/// A chord's first impact on the host's level that `accepts`, if it is given, takes.
Impact ask_level(const Level& level, const Chord& chord, const ProjectileType& type, std::uint32_t mask,
                 const FunctionRef<bool(const Impact&)>* accepts);

/// A chord's impacts in order, up to the first wall. The host's level comes before anything else at the same place.
class Impacts {
public:
    DEADEYE_INLINE Impacts(const SceneCore& scene, const Query& query, const Impact& on_level)
        : search_(scene, query), on_level_(on_level) {}

    /// False when there are no more.
    DEADEYE_INLINE Impact next() {
        const Touch& touch = search_.next();
        return on_level_.fraction <= touch.fraction ? on_level_ : Impact{touch, touch.object->collider.id};
    }

private:
    Search search_;
    const Impact& on_level_;
};

DEADEYE_INLINE Event event_at(EventKind kind, double time, const Body& body, const Impact& impact, const Label& label,
                              double radius) {
    return {.kind = kind,
            .time = time,
            .point = body.position - impact.normal * (impact.starts_inside ? 0 : radius),
            .normal = impact.normal,
            .velocity = body.velocity,
            .label = label,
            .collider = impact.object ? impact.object->handle : ColliderHandle{},
            .id = impact.id,
            .part = impact.part,
            .material = impact.material};
}

}  // namespace deadeye::detail
