#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// One straight piece of a projectile's flight. An instant one has no duration.
struct Chord {
    double start, duration;
    Vec3 from, to;
};

struct Contact {
    double fraction;
    Vec3 normal, surface_velocity;
    const Placed* placed;  ///< Null for the host's level.
    EntityId id;
    bool is_buried;  ///< The projectile was inside from the start.

    [[nodiscard]] bool is_wall() const { return !placed || placed->collider.wall; }
};

/// Finds one chord's contacts in order: by fraction, then walls before targets, then by handle index.
class Sweep {
public:
    struct Rules {
        bool is_first;  ///< The chord starts at the launch.
        bool is_armed;
        bool has_pierced;  ///< It may then be inside a target that it has already hit.
        bool uses_grid;
    };
    Sweep(const WorldCore& world, const ProjectileType& type, EntityId owner, const Chord& chord, const Rules& rules,
          const LevelRay* answer)
        : world_(world), type_(type), owner_(owner), chord_(chord), rules_(rules), answer_(answer) {}

    std::optional<Contact> next();

private:
    [[nodiscard]] std::optional<Contact> test(const Placed& placed) const;

    const WorldCore& world_;
    const ProjectileType& type_;
    EntityId owner_;
    const Chord& chord_;
    Rules rules_;
    const LevelRay* answer_;
    std::optional<Contact> last_;
};

/// The ray runs on a little past the chord. Otherwise a surface right at the joint of two could be missed by both.
inline LevelRay ray_along(const Chord& chord, const ProjectileType& type) {
    return {chord.from, chord.to + unit_or(chord.to - chord.from, {}) * (type.tolerance / 4), type.radius, type.mask};
}

inline Event event_at(EventKind kind, double time, const Body& body, const Contact& contact,
                      const ProjectileState& state, double radius) {
    return {kind,
            false,
            time,
            body.position - contact.normal * (contact.is_buried ? 0 : radius),
            contact.normal,
            body.velocity,
            state.handle,
            state.label,
            contact.placed ? contact.placed->handle : ColliderHandle{},
            contact.id};
}

}  // namespace deadeye::detail
