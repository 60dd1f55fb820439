#include "world/reaction.hpp"

namespace deadeye::detail {
namespace {

bool ricochets(const Encounter& e) {
    const double most = min(e.type.ricochet_angle, e.material.ricochet_angle);
    if (most == 0 || e.impact.is_buried || e.progress.bounce_count >= e.type.ricochets) return false;
    const Vec3 relative = e.velocity - e.impact.surface_velocity;
    return atan2(-dot(relative, e.impact.normal), norm(cross(relative, e.impact.normal))) < most;
}

/// Whether it is a bouncing projectile that is no more than sliding or hopping along the wall.
bool only_lies_on(const Encounter& e) {
    const double closing = dot(e.velocity - e.impact.surface_velocity, e.impact.normal);
    return !e.is_hitscan && has_bounces_left(e.type, e.progress) &&
           square(closing) < -8 * dot(e.type.flight.gravity, e.impact.normal) * e.type.tolerance;
}

ReactionKind usual_kind(const Encounter& e) {
    if (e.material.sticks.value_or(false)) return e.is_hitscan ? ReactionKind::stop : ReactionKind::stick;
    if (!e.impact.is_wall()) {
        const bool pierces = e.progress.pierce_count < e.type.pierce || e.type.pierce == no_limit;
        return pierces ? ReactionKind::pass : when_blocked(e);
    }
    if (ricochets(e)) return ReactionKind::bounce;
    const bool may_penetrate = e.progress.penetration > 0 && e.material.resistance < infinity && e.impact.object;
    return may_penetrate && !only_lies_on(e) ? ReactionKind::pass : when_blocked(e);
}

}  // namespace

Reaction usual_reaction(const Encounter& e) {
    return {usual_kind(e), e.material.restitution.value_or(e.type.restitution),
            e.material.friction.value_or(e.type.friction)};
}

ReactionKind when_blocked(const Encounter& e) {
    if (e.is_hitscan) return ReactionKind::stop;
    if (e.impact.is_wall() && has_bounces_left(e.type, e.progress)) return ReactionKind::bounce;
    const bool is_sticky = e.impact.is_wall() ? e.type.sticks_to_walls : e.type.sticks_to_targets;
    return e.material.sticks.value_or(is_sticky) ? ReactionKind::stick : ReactionKind::stop;
}

Rebound rebound_of(const Vec3& relative_velocity, const Vec3& normal, const Reaction& reaction, double least) {
    const double closing = max(-dot(relative_velocity, normal), 0.0);
    return {.closing = closing,
            .along = project_on_plane(relative_velocity, normal),
            .leaving = max(reaction.restitution * closing, least),
            .least = least,
            .friction = reaction.friction};
}

bool friction_holds(const Vec3& acceleration, const Vec3& normal, double friction) {
    // A floor that was meant to be level may be off by the rounding of floats.
    constexpr double level = 1e-6;
    return norm(project_on_plane(acceleration, normal)) <= (friction + level) * -dot(acceleration, normal);
}

}  // namespace deadeye::detail
