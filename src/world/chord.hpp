#pragma once

#include "scene/search.hpp"
#include "world/world_core.hpp"

namespace deadeye::detail {

/// One straight piece of a projectile's flight. An instant one has no duration.
struct Chord {
    double start, duration;
    Vec3 from, to;

    [[nodiscard]] Vec3 move() const { return to - from; }
    [[nodiscard]] Vec3 at(double fraction) const { return from + move() * fraction; }
};

/// A chord's touch on the scene, or on the host's level, which has no object.
struct Impact : Touch {
    EntityId id = no_entity;

    [[nodiscard]] bool is_wall() const { return !object || object->collider.wall; }
};

/// What a projectile asks of the scene along a chord. `is_first` says that the chord starts at the launch.
Query query_along(const Chord& chord, const ProjectileType& type, EntityId owner, bool is_first);

/// The ray runs on a little past the chord. Otherwise a surface right at the joint of two could be missed by both.
inline LevelRay ray_along(const Chord& chord, const ProjectileType& type) {
    return {chord.from, chord.to + unit_or(chord.move(), {}) * (type.tolerance / 4), type.radius, type.mask};
}

/// What the host's answer to `ray_along` means for the chord.
Impact impact_on_level(const LevelRay& answer, const Chord& chord, const ProjectileType& type);

/// A chord's impacts in order, up to the first wall. The host's level comes before anything else at the same place.
class Impacts {
public:
    Impacts(const SceneCore& scene, const Query& query, const Impact& on_level)
        : search_(scene, query), on_level_(on_level) {}

    /// False when there are no more.
    Impact next() {
        const Touch& touch = search_.next();
        return on_level_.fraction <= touch.fraction ? on_level_ : Impact{touch, touch.object->collider.id};
    }

private:
    Search search_;
    const Impact& on_level_;
};

Event event_at(EventKind kind, double time, const Body& body, const Impact& impact, const ProjectileState& state,
               double radius);

}  // namespace deadeye::detail
