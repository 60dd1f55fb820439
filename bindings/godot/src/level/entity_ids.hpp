#pragma once

#include <deadeye/snapshot.hpp>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "engine/object.hpp"

namespace deadeye::godot {

/// The core's ids for nodes. An id is a hash of the node's path, so a server and its clients agree on those of walls
/// and props with no message. Its top bit is set, which that of a peer's id never is.
class EntityIds {
public:
    /// Paths are taken from this viewport.
    explicit EntityIds(Object viewport) : viewport_(std::move(viewport)) {}

    /// Whether an id is one of these, and not a peer's.
    static bool is_of_node(EntityId id) { return id >> 31U != 0; }

    /// The hash alone. Two nodes may have the same.
    [[nodiscard]] EntityId from_path(const Object& node) const;
    /// No other node has it, and it stays until the node is forgotten.
    EntityId of(const Object& node);
    /// Its shots may outlast its time in the tree. So it keeps its id, and a new node at its path gets another.
    void note_shooter(EntityId id) { shooters_.insert(id); }
    void forget(ObjectId node);

private:
    void release(ObjectId node);

    Object viewport_;
    std::unordered_map<ObjectId, EntityId> ids_;
    std::unordered_map<EntityId, ObjectId> nodes_;
    std::unordered_set<EntityId> shooters_;
    std::deque<ObjectId> departed_shooters_;
};

}  // namespace deadeye::godot
