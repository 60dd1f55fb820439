#pragma once

#include "track/id_map.hpp"
#include "track/snapshots.hpp"

namespace deadeye::detail {

/// Remembers the entities that were last removed, so that a snapshot that was still on its way cannot bring one back.
class Tombstones {
public:
    struct Tombstone {
        EntityId id;
        std::uint32_t epoch;        ///< Of its last snapshot.
        double last_snapshot_time;  ///< Seconds on the sender's clock.
        double removal_time;        ///< Seconds on the sender's clock.
    };

    explicit Tombstones(std::uint32_t capacity) : capacity_(capacity), ids_(capacity) {}

    void allocate(Arena& arena) {
        ids_.allocate(arena);
        tombstones_ = arena.take<Tombstone>(capacity_);
    }

    /// Whether the snapshot was sent before its entity was removed. One with a newer epoch is a respawn under the same
    /// id, and counts even if it was sent before the removal.
    [[nodiscard]] bool predates_removal(EntityId id, const Snapshot& snapshot) const {
        const std::uint32_t slot = ids_.find(id);
        if (slot == IdMap::none) return false;
        const Tombstone& last = tombstones_[slot];
        const bool is_respawn = is_newer_epoch(snapshot.epoch, last.epoch) && snapshot.time >= last.last_snapshot_time;
        return !is_respawn && (snapshot.time <= last.last_snapshot_time || snapshot.time < last.removal_time);
    }

    /// When all the slots are taken, they are used again in turn.
    void add(const Tombstone& tombstone) {
        std::uint32_t slot = ids_.find(tombstone.id);
        if (slot == IdMap::none) {
            if (ids_.is_full()) {
                ids_.remove(tombstones_[oldest_].id);
                oldest_ = (oldest_ + 1) % capacity_;
            }
            slot = ids_.add(tombstone.id);
        }
        tombstones_[slot] = tombstone;
    }

    /// Lets every snapshot of the id count again. Its slot stays taken, so that slots are still used in turn.
    void forget(EntityId id) {
        assert(ids_.find(id) != IdMap::none);
        Tombstone& tombstone = tombstones_[ids_.find(id)];
        tombstone.last_snapshot_time = -infinity;
        tombstone.removal_time = -infinity;
    }

    void clear() {
        ids_.clear();
        oldest_ = 0;
    }

private:
    std::uint32_t capacity_;
    std::uint32_t oldest_ = 0;  ///< The slot to use again next.
    IdMap ids_;
    Tombstone* tombstones_ = nullptr;
};

}  // namespace deadeye::detail
