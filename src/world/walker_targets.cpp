// Meeting a target, or coming within a fuse's range of one.

#include "world/walker.hpp"

namespace deadeye::detail {

void Walker::set_off(const Impact& fuse) {
    time_ = chord_.start + chord_.duration * fuse.fraction;
    state_.body = body_on_chord(fuse.fraction);
    emit(event_at(EventKind::proximity, time_, state_.body, fuse, state_.label, 0), true);
}

Impact Walker::first_in_fuse_range() const {
    if (type().fuse_radius <= type().radius || is_hitscan_ || !is_armed()) return {};
    const auto sets_it_off = [&](const Touch& touch) {
        Impact impact = Impact::of(touch);
        impact.is_buried = true;
        const double time = chord_.start + chord_.duration * touch.fraction;
        return reaction_to(impact, EventKind::proximity, time, body_on_chord(touch.fraction)).kind ==
               ReactionKind::stop;
    };
    const TouchFilter accepts = sets_it_off;
    Question question(*this, chord_);
    question.pass_through(state_.progress.supports[0]);
    question.query.sweep.radius = type().fuse_radius;
    question.query.filter.walls = false;
    question.query.hits_targets_from_inside = true;
    if (question.query.accepts) question.query.accepts = &accepts;
    return question.first();
}

/// True if the projectile goes on as it was.
bool Walker::meet_target(const Impact& impact) {
    const Reaction reaction = reaction_to(impact, EventKind::hit, time_, state_.body);
    if (reaction.kind == ReactionKind::ignore) return true;
    if (reaction.kind == ReactionKind::bounce) {
        // A hop may leave it a hair inside. From any deeper, it can only go on through.
        const bool is_deep = impact.depth > 2 * type().tolerance;
        if (impact.is_buried && !is_deep) state_.body.position += impact.normal * impact.depth;
        bounce(impact, reaction);
        if (is_deep) state_.progress.pierced.remember(impact.tag(), infinity);
        return false;
    }
    emit(EventKind::hit, impact, reaction.kind == ReactionKind::stop);
    if (reaction.kind == ReactionKind::stick) stick(impact);
    if (reaction.kind != ReactionKind::pass) return false;
    if (state_.progress.pierce_count < no_limit) ++state_.progress.pierce_count;
    remember_pierced(impact.tag());
    return true;
}

bool Walker::bounces_off(const Impact& target) const {
    if (!world_.settings.has_rule() || target.is_buried) return false;
    const double time = chord_.start + chord_.duration * target.fraction;
    return reaction_to(target, EventKind::hit, time, body_on_chord(target.fraction)).kind == ReactionKind::bounce;
}

// A target that is knocked along the shot is not hit again, but a shot that comes round to it may hit it anew.
void Walker::remember_pierced(Tag tag) {
    constexpr double least_seconds = 0.25;
    const double age = time_ - state_.launched;
    const double speed = norm(state_.body.velocity);
    const double turning = prepared_.turning + (speed > 0 ? prepared_.gravity / speed : 0);
    const bool can_turn = turning > 0 && !state_.stage.is_held();
    Pierced& pierced = state_.progress.pierced;
    if (pierced.at_age(age).empty()) pierced = {};
    pierced.remember(tag, can_turn ? age + max(pi / 2 / turning, least_seconds) : infinity);
}

}  // namespace deadeye::detail
