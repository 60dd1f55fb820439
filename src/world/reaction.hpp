#pragma once

// The rules for what a contact does: pass, bounce, stick or stop. They are pure functions, and the contact solver
// carries out what they say.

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

/// Returns the reaction that the projectile's type and the material call for, before any rule of the game's.
Reaction usual_reaction(const ReactionInput& input);
/// Returns what a projectile does when it cannot go on: it bounces, sticks or stops.
ReactionKind reaction_when_blocked(const ReactionInput& input);

/// How a projectile leaves a surface. Velocities are relative to the surface.
struct Rebound {
    double closing;   ///< The speed that it came in at, along the normal.
    Vec3 along;       ///< The rest of its velocity then.
    double leaving;   ///< The speed that it leaves at, along the normal.
    double least;     ///< The least that `leaving` can be.
    double friction;  ///< Coulomb's coefficient.

    /// Whether it is the lowest bounce. Ever lower ones would never end, so this one becomes a slide, or a hop of just
    /// that height. A series of hops has the friction of a slide.
    [[nodiscard]] bool is_low() const { return leaving <= least; }
    /// The speed along the surface that friction takes, if it leaves at the speed `out` along the normal.
    [[nodiscard]] double friction_loss(double out) const { return friction * (closing + out); }
    /// What is left of `along` after that.
    [[nodiscard]] Vec3 slowed(double out) const {
        const double speed = norm(along);
        return speed > friction_loss(out) ? along * (1 - friction_loss(out) / speed) : Vec3{};
    }
};

Rebound rebound_of(const Vec3& relative_velocity, const Vec3& normal, const Reaction& reaction, double least);

/// Whether friction keeps a body still on a surface, under an acceleration.
bool friction_holds(const Vec3& acceleration, const Vec3& normal, double friction);

}  // namespace deadeye::detail
