#pragma once

#include "track/id_map.hpp"

namespace deadeye::detail {

/// Remembers the entities that were last removed, so that a snapshot that was still on its way cannot bring one back.
class Departures {
public:
    struct Departure {
        EntityId id;
        std::uint32_t epoch;
        double newest_time;  ///< Of its last snapshot.
        double time;         ///< When it went, on the sender's clock.
    };

    explicit Departures(std::uint32_t capacity) : capacity_(capacity), ids_(capacity) {}

    void allocate(Arena& arena) {
        ids_.allocate(arena);
        departures_ = arena.take<Departure>(capacity_);
    }

    /// A new epoch is a new life under the same id, even from before the old one was known to be over.
    [[nodiscard]] bool is_from_before_leaving(EntityId id, const Snapshot& snapshot) const {
        const std::uint32_t slot = ids_.find(id);
        if (slot == IdMap::none) return false;
        const Departure& gone = departures_[slot];
        const bool is_new_life =
            static_cast<std::int32_t>(snapshot.epoch - gone.epoch) > 0 && snapshot.time >= gone.newest_time;
        return !is_new_life && (snapshot.time <= gone.newest_time || snapshot.time < gone.time);
    }

    /// When there is no room, the oldest slot is used again.
    void add(const Departure& departure) {
        std::uint32_t slot = ids_.find(departure.id);
        if (slot == IdMap::none) {
            if (ids_.is_full()) {
                ids_.remove(departures_[oldest_].id);
                oldest_ = (oldest_ + 1) % capacity_;
            }
            slot = ids_.add(departure.id);
        }
        departures_[slot] = departure;
    }

    /// Of an id that it has. The slot is kept, to be used again in its turn.
    void forget(EntityId id) {
        Departure& gone = departures_[ids_.find(id)];
        gone.newest_time = gone.time = -infinity;
    }

    void clear() {
        ids_.clear();
        oldest_ = 0;
    }

private:
    std::uint32_t capacity_, oldest_ = 0;
    IdMap ids_;
    Departure* departures_ = nullptr;
};

}  // namespace deadeye::detail
