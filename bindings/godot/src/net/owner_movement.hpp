#pragma once

#include "net/shared_session.hpp"

namespace deadeye::godot {

/// On the server: smooths the snapshots that one client sends of its own entity, and moves the server's copy by them.
template <Vector V>
class OwnerMovement {
public:
    static Result<OwnerMovement> create(std::span<const GameValue> value_kinds);

    /// `numbers` are the values of the slots that the entity's sync node uses.
    void receive(const Actor<V>& actor, BasicSnapshot<V> snapshot, std::span<const double> numbers, double arrival);
    void advance(double time) { tracker_.advance(time); }
    /// Does nothing to an entity that this client does not move.
    void show(const Actor<V>& actor, Chores& chores);

private:
    BasicTracker<V> tracker_;
    ObjectId node_ = 0;  ///< That the snapshots are of.
    std::uint32_t epoch_ = 0;
    double newest_time_ = -detail::infinity;  ///< Of the snapshots that were taken.
};

}  // namespace deadeye::godot
