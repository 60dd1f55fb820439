// What a walk asks of the scene, the host's level and the game's contact rule.

#include "world/walker.hpp"

namespace deadeye::detail {

Walker::Question::Question(const Walker& walker, const Chord& along)
    : owner(walker),
      chord(along),
      rule{walker, &chord},
      accepts(rule),
      query(query_along(along, walker.type(), walker.state_.progress.mask, walker.state_.label.owner,
                        walker.state_.stage.phase == Phase::waiting)) {
    const Progress& progress = walker.state_.progress;
    query.filter.targets = walker.is_hitscan_ || walker.is_armed();
    // It may be inside a target that it pierced too long ago to remember.
    if (progress.pierce_count > 0) query.hits_targets_from_inside = false;
    if (walker.state_.stage.phase != Phase::stuck) {
        for (const Tag tag : progress.pierced.at_age(walker.time_ - walker.state_.launched)) pass_through(tag);
    }
    if (walker.world_.settings.has_rule()) query.accepts = &accepts;
    query.layer_times = walker.layer_times_;
    query.grid = walker.hints_.grid;
    if (along.start + along.duration <= walker.nothing_still_until_) query.candidates = Candidates::near_movers;
    if (walker.hints_.is_plain) query.candidates = Candidates::all;
}

Walker::Question& Walker::Question::of_walls_ahead() {
    query.filter.targets = false;
    query.hits_walls_from_inside = false;
    return *this;
}

void Walker::Question::pass_through(Tag tag) {
    passed.push(tag);
    query.passed = {passed.begin(), passed.end()};
}

Impact Walker::Question::on_level() const {
    const WorldSettings& settings = owner.world_.settings;
    if (!settings.level || owner.hints_.is_clear_of_level || !query.filter.walls) return {};
    const FunctionRef<bool(const Impact&)> counts = rule;
    return ask_level(settings.level, chord, owner.type(), query.filter.mask, settings.has_rule() ? &counts : nullptr);
}

Impact Walker::Question::first() const { return Impacts(owner.scene(), query, on_level()).next(); }

bool Walker::RuleFilter::operator()(const Impact& impact) const {
    const Body body{chord->at(impact.fraction), walker.state_.body.velocity};
    const EventKind kind = impact.is_wall() ? EventKind::wall : EventKind::hit;
    return walker.reaction_to(impact, kind, chord->start + chord->duration * impact.fraction, body).kind !=
           ReactionKind::ignore;
}

Encounter Walker::encounter(const Impact& impact, const Vec3& velocity) const {
    return {type(), world_.material(impact.material), state_.progress, impact, velocity, is_hitscan_};
}

Reaction Walker::reaction_to(const Impact& impact, EventKind kind, double time, const Body& body) const {
    const Reaction usual = kind == EventKind::proximity ? Reaction{} : usual_reaction(encounter(impact, body.velocity));
    const WorldSettings& settings = world_.settings;
    if (!settings.has_rule()) return usual;

    Event contact = event_at(kind, time, body, impact, state_.label, type().radius);
    contact.projectile = state_.handle;
    Reaction chosen = settings.rule ? settings.rule(contact, usual) : settings.flat_rule(narrow<Vec2>(contact), usual);
    // Nothing can be refused in the middle of a tick, so what is out of range is as usual.
    if (!is_up_to(chosen.kind, ReactionKind::stick)) chosen.kind = usual.kind;
    if (!within(chosen.restitution, 0, 1)) chosen.restitution = usual.restitution;
    if (!is_non_negative(chosen.friction)) chosen.friction = usual.friction;
    if (is_hitscan_ && chosen.kind == ReactionKind::stick) chosen.kind = ReactionKind::stop;
    return chosen;
}

}  // namespace deadeye::detail
