// Meeting a target, or coming within a proximity fuse's range of one. A fuse is a second, wider sweep along the same
// chord.

#include "world/contact_solver.hpp"

namespace deadeye::detail {

void ContactSolver::detonate(const Impact& fuse) {
    time_ = chord_.time_at(fuse.fraction);
    state_.body = body_on_chord(fuse.fraction);
    const Event event = event_at(EventKind::proximity, time_, state_.body, fuse, state_.label, /*radius=*/0);
    emit(event, /*is_final=*/true);
}

Impact ContactSolver::first_in_fuse_range() const {
    if (type().fuse_radius <= type().radius || is_hitscan_ || !is_armed()) return {};
    const auto detonates = [&](const Touch& touch) {
        Impact impact = Impact::of(touch);
        impact.starts_inside = true;  // So that the rule sees the event at the centre.
        const double time = chord_.time_at(touch.fraction);
        return reaction_to(impact, EventKind::proximity, time, body_on_chord(touch.fraction)).kind ==
               ReactionKind::stop;
    };
    const TouchFilter accepts = detonates;
    ChordQuery cast(*this, chord_);
    cast.pass_through(state_.contacts.supports.base);
    cast.query.sweep.radius = type().fuse_radius;
    cast.query.filter.walls = false;
    cast.query.hits_targets_from_inside = true;
    if (cast.query.accepts) cast.query.accepts = &accepts;
    return cast.first();
}

/// Reacts to a target. Returns true if the projectile goes on as it was.
bool ContactSolver::meet_target(const Impact& impact, Surroundings surroundings) {
    assert(!impact.is_wall());
    Reaction reaction = reaction_to(impact, EventKind::hit, time_, state_.body);
    if (reaction.kind == ReactionKind::bounce && surroundings == Surroundings::within_wall) {
        // From within a wall there is no room to bounce.
        const bool sticks = reaction_when_blocked(reaction_input(impact, state_.body.velocity)) == ReactionKind::stick;
        reaction.kind = sticks ? ReactionKind::stick : ReactionKind::stop;
    }
    if (reaction.kind == ReactionKind::ignore) return true;
    if (reaction.kind == ReactionKind::bounce) {
        // A hop may leave it slightly inside, and then it is lifted out. From any deeper, or if a wall leaves no room
        // for that, it can only go on through.
        bool is_deep = impact.depth > flight_surface_depth(type());
        if (impact.starts_inside && !is_deep) {
            const std::optional<Vec3> lifted =
                position_after_push(state_.body.position + impact.normal * impact.depth, impact);
            state_.body.position = lifted.value_or(state_.body.position);
            is_deep = !lifted;
        }
        bounce(impact, reaction);
        if (is_deep) state_.contacts.pierced.remember(impact.key(), infinity);
        return false;
    }
    emit(EventKind::hit, impact, reaction.kind == ReactionKind::stop);
    if (reaction.kind == ReactionKind::stick) stick(impact);
    if (reaction.kind != ReactionKind::pass) return false;
    if (state_.contacts.pierce_count < no_limit) ++state_.contacts.pierce_count;
    remember_pierced(impact.key());
    return true;
}

bool ContactSolver::bounces_off(const Impact& target) const {
    const bool may_bounce = world_.settings.has_rule() || type().bounces_off_targets;
    if (!may_bounce || target.starts_inside) return false;
    const double time = chord_.time_at(target.fraction);
    return reaction_to(target, EventKind::hit, time, body_on_chord(target.fraction)).kind == ReactionKind::bounce;
}

/// A target that is knocked along the shot is not hit again, but a shot that comes round to it may hit it anew. So it
/// is remembered for as long as a quarter turn takes.
void ContactSolver::remember_pierced(ObjectKey key) {
    constexpr double least_seconds = 0.25;  // Even the tightest turn must not hit the same target tick after tick.
    const double age = time_ - state_.launched;
    const double speed = norm(state_.body.velocity);
    const double total_turn_rate = prepared_.total_turn_rate + (speed > 0 ? prepared_.gravity / speed : 0);
    const bool can_turn = total_turn_rate > 0 && !state_.header.is_held();
    PiercedTargets& pierced = state_.contacts.pierced;
    if (pierced.at_age(age).empty()) pierced = {};
    pierced.remember(key, can_turn ? age + max(pi / 2 / total_turn_rate, least_seconds) : infinity);
}

}  // namespace deadeye::detail
