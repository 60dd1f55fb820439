// Meeting a target, or coming within a fuse's range of one.

#include "world/contact_solver.hpp"

namespace deadeye::detail {

void ContactSolver::detonate(const Impact& fuse) {
    time_ = chord_.start + chord_.duration * fuse.fraction;
    state_.body = body_on_chord(fuse.fraction);
    emit(event_at(EventKind::proximity, time_, state_.body, fuse, state_.label, 0), true);
}

Impact ContactSolver::first_in_fuse_range() const {
    if (type().fuse_radius <= type().radius || is_hitscan_ || !is_armed()) return {};
    const auto detonates = [&](const Touch& touch) {
        Impact impact = Impact::of(touch);
        impact.starts_inside = true;
        const double time = chord_.start + chord_.duration * touch.fraction;
        return reaction_to(impact, EventKind::proximity, time, body_on_chord(touch.fraction)).kind ==
               ReactionKind::stop;
    };
    const TouchFilter accepts = detonates;
    ChordQuery chord_query(*this, chord_);
    chord_query.pass_through(state_.contacts.supports[0]);
    chord_query.query.sweep.radius = type().fuse_radius;
    chord_query.query.filter.walls = false;
    chord_query.query.hits_targets_from_inside = true;
    if (chord_query.query.accepts) chord_query.query.accepts = &accepts;
    return chord_query.first();
}

/// True if the projectile goes on as it was.
bool ContactSolver::meet_target(const Impact& impact) {
    const Reaction reaction = reaction_to(impact, EventKind::hit, time_, state_.body);
    if (reaction.kind == ReactionKind::ignore) return true;
    if (reaction.kind == ReactionKind::bounce) {
        // A hop may leave it a hair inside. From any deeper, it can only go on through.
        const bool is_deep = impact.depth > 2 * type().tolerance;
        if (impact.starts_inside && !is_deep) state_.body.position += impact.normal * impact.depth;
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
    if (!world_.settings.has_rule() || target.starts_inside) return false;
    const double time = chord_.start + chord_.duration * target.fraction;
    return reaction_to(target, EventKind::hit, time, body_on_chord(target.fraction)).kind == ReactionKind::bounce;
}

// A target that is knocked along the shot is not hit again, but a shot that comes round to it may hit it anew.
void ContactSolver::remember_pierced(ObjectKey key) {
    constexpr double least_seconds = 0.25;
    const double age = time_ - state_.launched;
    const double speed = norm(state_.body.velocity);
    const double total_turn_rate = prepared_.total_turn_rate + (speed > 0 ? prepared_.gravity / speed : 0);
    const bool can_turn = total_turn_rate > 0 && !state_.header.is_held();
    PiercedTargets& pierced = state_.contacts.pierced;
    if (pierced.at_age(age).empty()) pierced = {};
    pierced.remember(key, can_turn ? age + max(pi / 2 / total_turn_rate, least_seconds) : infinity);
}

}  // namespace deadeye::detail
