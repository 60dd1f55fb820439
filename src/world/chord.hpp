#pragma once

// A curved flight is tested as a series of chords, which are straight sweeps. This file casts one chord against the
// scene and the host's level, and turns what it meets into events.

#include "scene/search.hpp"
#include "world/world_core.hpp"

namespace deadeye::detail {

/// One straight piece of a projectile's flight. An instant one has no duration.
struct Chord {
    double start = 0;     ///< A clock time.
    double duration = 0;  ///< Seconds.
    Vec3 from{};
    Vec3 to{};

    static DEADEYE_INLINE Chord instant(double time, const Vec3& from, const Vec3& to) {
        return {.start = time, .from = from, .to = to};
    }

    [[nodiscard]] Vec3 move() const { return to - from; }
    [[nodiscard]] Vec3 at(double fraction) const { return from + move() * fraction; }
    [[nodiscard]] DEADEYE_INLINE double time_at(double fraction) const { return start + duration * fraction; }
};

/// A chord's touch on the scene, or on the host's level, which has no object.
struct Impact : Touch {
    EntityId id = no_entity;

    static Impact of(const Touch& touch) { return {touch, touch ? touch.object->collider.id : no_entity}; }
    [[nodiscard]] bool is_wall() const { return !object || object->collider.wall; }
    /// The host's level gives `no_object`.
    [[nodiscard]] ObjectKey key() const { return object ? object_key(object->handle) : no_object; }
};

/// Returns how deep in a wall a flight may be and still count as on its surface. A chord may leave the true curve by
/// the tolerance, and this allows twice that.
DEADEYE_INLINE double flight_surface_depth(const ProjectileType& type) { return 2 * type.tolerance; }

/// Returns a projectile's query along a chord. `is_first` says that the chord starts at the launch.
DEADEYE_INLINE Query query_along(const Chord& chord, const ProjectileType& type, std::uint32_t mask, EntityId owner,
                                 bool is_first) {
    // A launch is on a wall only if its centre is not in it, give or take twice the rounding of a point on a surface.
    const double in_flight = flight_surface_depth(type);
    const double at_launch = 2 * surface_rounding * max_norm(chord.from) + type.radius;
    return {.sweep = {chord.from, chord.move(), type.radius},
            .time = chord.start,
            .duration = chord.duration,
            .filter = {.mask = mask, .owner = type.hits_owner ? no_entity : owner},
            .hits_walls_from_inside = type.hits_from_inside,
            .hits_targets_from_inside = type.hits_from_inside,
            .surface_depth = is_first ? min(in_flight, at_launch) : in_flight};
}

/// Returns how far a ray for the host's level runs on past its chord. Without that, a surface right at the joint of two
/// chords could be missed by both. It is well within the tolerance.
DEADEYE_INLINE double ray_overrun(const ProjectileType& type) { return type.tolerance / 4; }

inline LevelRay ray_along(const Chord& chord, const ProjectileType& type, std::uint32_t mask) {
    return {chord.from, chord.to + unit_or(chord.move(), {}) * ray_overrun(type), type.radius, mask};
}

/// Returns a chord's first impact on the host's level. If there is a filter, it is the first that the filter accepts.
Impact cast_against_level(const Level& level, const Chord& chord, const ProjectileType& type, std::uint32_t mask,
                          const FunctionRef<bool(const Impact&)>* accepts);

/// A chord's impacts in order, up to the first wall. The host's level comes before anything else at the same fraction.
class Impacts {
public:
    DEADEYE_INLINE Impacts(const SceneCore& scene, const Query& query, const Impact& on_level)
        : search_(scene, query), on_level_(on_level) {}

    /// Returns the next impact, which is false when there are no more.
    DEADEYE_INLINE Impact next() {
        const Touch& touch = search_.next();
        return on_level_.fraction <= touch.fraction ? on_level_ : Impact{touch, touch.object->collider.id};
    }

private:
    Search search_;
    const Impact& on_level_;
};

/// Returns an event whose point is `radius` from the body's centre, on the surface; or at the centre if it started
/// inside.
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
