#pragma once

// What a contact does. These are pure functions, apart from the walk along the path.

#include "world/chord.hpp"

namespace deadeye::detail {

/// A count of bounces or pierced targets that is no limit.
inline constexpr std::uint16_t no_limit = 0xFFFF;

/// A projectile at a contact.
struct ReactionInput {
    const ProjectileType& type;
    const Material& material;
    const ContactState& contacts;
    const Impact& impact;
    Vec3 velocity;
    bool is_hitscan;
};

inline bool has_bounces_left(const ProjectileType& type, const ContactState& contacts) {
    return contacts.bounce_count < type.bounces || type.bounces == no_limit;
}

/// What its type and the material make of it.
Reaction usual_reaction(const ReactionInput& reaction_input);
/// What it does when it cannot go on: it bounces, sticks or stops.
ReactionKind when_blocked(const ReactionInput& reaction_input);

/// How a projectile leaves a surface. Velocities are relative to that.
struct Rebound {
    double closing;  ///< The speed that it came in at, along the normal.
    Vec3 along;      ///< The rest of its velocity then.
    double leaving;  ///< The speed that it leaves at, along the normal.
    double least;    ///< The least that `leaving` can be.
    double friction;

    /// Ever lower bounces would never end, so one that is no higher than the least becomes a slide, or a hop of just
    /// that height. A run of hops has the friction of a slide.
    [[nodiscard]] bool is_low() const { return leaving <= least; }
    /// The speed along the surface that friction takes, if it leaves at `out`.
    [[nodiscard]] double grip(double out) const { return friction * (closing + out); }
    /// What is left of `along` after that.
    [[nodiscard]] Vec3 slowed(double out) const {
        const double speed = norm(along);
        return speed > grip(out) ? along * (1 - grip(out) / speed) : Vec3{};
    }
};

Rebound rebound_of(const Vec3& relative_velocity, const Vec3& normal, const Reaction& reaction, double least);

/// Whether friction keeps a body still on a surface, under an acceleration.
bool friction_holds(const Vec3& acceleration, const Vec3& normal, double friction);

}  // namespace deadeye::detail
