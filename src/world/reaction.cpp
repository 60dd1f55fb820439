#include "world/reaction.hpp"

namespace deadeye::detail {
namespace {

/// Whether the contact is glancing enough for both the type and the material.
bool ricochets(const ReactionInput& input) {
    const double most = min(input.type.ricochet_angle, input.material.ricochet_angle);
    if (most == 0 || input.impact.starts_inside || input.contacts.bounce_count >= input.type.ricochets) return false;
    const Vec3 relative = input.velocity - input.impact.surface_velocity;
    return atan2(-dot(relative, input.impact.normal), norm(cross(relative, input.impact.normal))) < most;
}

/// Whether it is a bouncing projectile that is no more than sliding or hopping along the wall, and so must not sink in.
bool is_only_sliding(const ReactionInput& input) {
    const double closing = dot(input.velocity - input.impact.surface_velocity, input.impact.normal);
    // It closes slower than a fall from four tolerances, which is twice the speed of a hop.
    return !input.is_hitscan && has_bounces_left(input.type, input.contacts) &&
           square(closing) < -8 * dot(input.type.flight.gravity, input.impact.normal) * input.type.tolerance;
}

ReactionKind usual_kind(const ReactionInput& input) {
    if (input.material.sticks.value_or(false)) return input.is_hitscan ? ReactionKind::stop : ReactionKind::stick;
    if (!input.impact.is_wall()) {
        const bool pierces = input.contacts.pierce_count < input.type.pierce || input.type.pierce == no_limit;
        return pierces ? ReactionKind::pass : reaction_when_blocked(input);
    }
    if (ricochets(input)) return ReactionKind::bounce;
    const bool may_penetrate =
        input.contacts.penetration > 0 && input.material.resistance < infinity && input.impact.object;
    return may_penetrate && !is_only_sliding(input) ? ReactionKind::pass : reaction_when_blocked(input);
}

}  // namespace

Reaction usual_reaction(const ReactionInput& input) {
    return {usual_kind(input), input.material.restitution.value_or(input.type.restitution),
            input.material.friction.value_or(input.type.friction)};
}

ReactionKind reaction_when_blocked(const ReactionInput& input) {
    if (input.is_hitscan) return ReactionKind::stop;
    const bool may_bounce = input.impact.is_wall() || input.type.bounces_off_targets;
    if (may_bounce && has_bounces_left(input.type, input.contacts)) return ReactionKind::bounce;
    const bool is_sticky = input.impact.is_wall() ? input.type.sticks_to_walls : input.type.sticks_to_targets;
    return input.material.sticks.value_or(is_sticky) ? ReactionKind::stick : ReactionKind::stop;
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
    // A floor that was meant to be horizontal may be off by the rounding of floats.
    constexpr double slope_rounding = 1e-6;
    return norm(project_on_plane(acceleration, normal)) <= (friction + slope_rounding) * -dot(acceleration, normal);
}

}  // namespace deadeye::detail
