// What the solver asks of the scene, the host's level and the game's contact rule.

#include "world/contact_solver.hpp"

namespace deadeye::detail {

ContactSolver::ChordQuery::ChordQuery(const ContactSolver& solver, const Chord& along)
    : owner(solver),
      chord(along),
      rule{solver, &chord},
      accepts(rule),
      query(query_along(along, solver.type(), solver.state_.contacts.mask, solver.state_.label.owner,
                        solver.state_.header.phase == Phase::waiting)) {
    const ContactState& contacts = solver.state_.contacts;
    query.filter.targets = solver.is_hitscan_ || solver.is_armed();
    // It may be inside a target that it pierced too long ago to remember.
    if (contacts.pierce_count > 0) query.hits_targets_from_inside = false;
    if (solver.state_.header.phase != Phase::stuck) {
        for (const ObjectKey key : contacts.pierced.at_age(solver.time_ - solver.state_.launched)) pass_through(key);
    }
    if (solver.world_.settings.has_rule()) query.accepts = &accepts;
    query.layer_times = solver.layer_times_;
    query.grid = solver.hints_.grid;
    if (along.start + along.duration <= solver.nothing_still_until_) query.candidates = Candidates::near_movers;
    if (solver.hints_.takes_no_shortcuts) query.candidates = Candidates::all;
}

void ContactSolver::ChordQuery::keep_only_walls_ahead() {
    query.filter.targets = false;
    query.hits_walls_from_inside = false;
}

void ContactSolver::ChordQuery::pass_through(ObjectKey key) {
    assert(passed.count < passed.items.size());
    passed.push(key);
    query.passed = {passed.begin(), passed.end()};
}

Impact ContactSolver::ChordQuery::on_level() const {
    const WorldSettings& settings = owner.world_.settings;
    if (!settings.level || owner.hints_.is_clear_of_level || !query.filter.walls) return {};
    const FunctionRef<bool(const Impact&)> filter = rule;
    return cast_against_level(settings.level, chord, owner.type(), query.filter.mask,
                              settings.has_rule() ? &filter : nullptr);
}

Impact ContactSolver::ChordQuery::first() const { return Impacts(owner.scene(), query, on_level()).next(); }

bool ContactSolver::RuleFilter::operator()(const Impact& impact) const {
    const Body body{chord->at(impact.fraction), solver.state_.body.velocity};
    const EventKind kind = impact.is_wall() ? EventKind::wall : EventKind::hit;
    return solver.reaction_to(impact, kind, chord->time_at(impact.fraction), body).kind != ReactionKind::ignore;
}

ReactionInput ContactSolver::reaction_input(const Impact& impact, const Vec3& velocity) const {
    return {type(), world_.material(impact.material), state_.contacts, impact, velocity, is_hitscan_};
}

/// Returns the usual reaction, or what the game's rule makes of it.
Reaction ContactSolver::ruled_reaction(const Impact& impact, EventKind kind, double time, const Body& body) const {
    const Reaction usual =
        kind == EventKind::proximity ? Reaction{} : usual_reaction(reaction_input(impact, body.velocity));
    const WorldSettings& settings = world_.settings;
    if (!settings.has_rule()) return usual;

    Event contact = event_at(kind, time, body, impact, state_.label, type().radius);
    contact.projectile = state_.handle;
    Reaction chosen = settings.rule ? settings.rule(contact, usual) : settings.flat_rule(narrow<Vec2>(contact), usual);
    // Nothing can be refused in the middle of a tick, so a value that is out of range gives way to the usual one.
    if (!is_up_to(chosen.kind, ReactionKind::stick)) chosen.kind = usual.kind;
    if (!within(chosen.restitution, 0, 1)) chosen.restitution = usual.restitution;
    if (!is_non_negative(chosen.friction)) chosen.friction = usual.friction;
    if (is_hitscan_ && chosen.kind == ReactionKind::stick) chosen.kind = ReactionKind::stop;
    return chosen;
}

/// Returns the reaction to carry out. A client shows targets where the server does not have them, so its copy of a
/// projectile leaves it to the server to say which of them it bounces off.
Reaction ContactSolver::reaction_to(const Impact& impact, EventKind kind, double time, const Body& body) const {
    Reaction reaction = ruled_reaction(impact, kind, time, body);
    const bool is_off_target = reaction.kind == ReactionKind::bounce && !impact.is_wall();
    if (is_off_target && state_.handle && world_.projectiles.roles.of(state_.handle) == NetworkRole::copy)
        reaction.kind = ReactionKind::ignore;
    return reaction;
}

}  // namespace deadeye::detail
