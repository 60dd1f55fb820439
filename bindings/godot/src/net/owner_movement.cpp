#include "net/owner_movement.hpp"

namespace deadeye::godot {

template <Vector V>
Result<OwnerMovement<V>> OwnerMovement<V>::create(std::span<const GameValue> value_kinds) {
    auto tracker = BasicTracker<V>::create({.max_entities = 1, .history = 64, .values = value_kinds});
    Result<OwnerMovement> made{tracker.status};
    made->tracker_ = *std::move(tracker);
    return made;
}

template <Vector V>
void OwnerMovement<V>::receive(const Actor<V>& actor, BasicSnapshot<V> snapshot, std::span<const double> numbers,
                               double arrival) {
    // Until the client has heard of a teleport, it goes on from the old place.
    constexpr std::uint32_t epochs_on_the_wire = 1024;
    if (snapshot.epoch != actor.sync->epoch() % epochs_on_the_wire) return;
    snapshot.epoch = actor.sync->epoch();
    if (node_ != actor.node.id() || epoch_ != snapshot.epoch) tracker_.remove(0);
    node_ = actor.node.id();
    epoch_ = snapshot.epoch;

    Values values{};
    const std::vector<std::size_t> slots = actor.sync->used_slots();
    for (std::size_t i = 0; i < std::min(slots.size(), numbers.size()); ++i) values[slots[i]] = numbers[i];
    snapshot.values = values;
    if (tracker_.receive(0, snapshot, arrival) != Status::ok) return;
    // The sync node would take one that is very late for the start of another game.
    if (snapshot.time <= newest_time_) return;
    newest_time_ = snapshot.time;
    actor.sync->note_received(snapshot, values);
}

template <Vector V>
void OwnerMovement<V>::show(const Actor<V>& actor, Chores& chores) {
    if (!actor.is_there() || node_ != actor.node.id()) return;
    const Result<BasicView<V>> view = tracker_.delayed(0);
    if (!view || view->epoch != actor.sync->epoch() || actor.sync->movement() != Movement::owner) return;
    Values values{};
    tracker_.delayed_values(0, values);
    actor.sync->correct_steps(view->time, values);
    // The first state from its client is no jump: others are already shooting at where it stands, and a jump would
    // hide it from their rewound shots.
    actor.sync->show(*view, values, chores);
}

template class OwnerMovement<Vec2>;
template class OwnerMovement<Vec3>;

}  // namespace deadeye::godot
