#pragma once

#include <cstdint>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/snapshot.hpp"
#include "deadeye/status.hpp"

namespace deadeye {

/// How much of the past a History keeps.
struct HistoryOptions {
    std::uint32_t max_entities = 64;      ///< All memory is taken at creation.
    std::uint32_t history = 64;           ///< Snapshots kept for each, 4 to 4,096. They should span `max_rewind`.
    double max_rewind = 0.5;              ///< Seconds before the newest snapshot of any entity.
    Allocator allocator{};                ///< Where its memory comes from.
    std::span<const GameValue> values{};  ///< Copied. Every snapshot must then have a number for each.
};

/// The server's side of lag compensation: where entities were. It interpolates as a Tracker's delayed view does, so
/// the snapshots that a client received give the very positions that it displayed.
template <Vector V>
class BasicHistory {
public:
    /// Takes all the memory that the history will use.
    static Result<BasicHistory> create(const HistoryOptions& options = {});

    /// Snapshots of one entity must come in order of time.
    Status record(EntityId id, const BasicSnapshot<V>& snapshot);
    /// Forgets an entity.
    Status remove(EntityId id);

    /// The entity at `time`, or as near to it as the cap, its last teleport and its snapshots allow. The view's own
    /// time tells which moment that was.
    Result<BasicView<V>> rewind(EntityId id, double time) const;
    /// The game's values at that same moment. `full` if they do not fit.
    Written<double> rewind_values(EntityId id, double time, std::span<double> values) const;

private:
    detail::Block memory_;
};
using History = BasicHistory<Vec3>;
using History2 = BasicHistory<Vec2>;

}  // namespace deadeye
