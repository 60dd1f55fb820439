#pragma once

#include <cstdint>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/snapshot.hpp"
#include "deadeye/status.hpp"

namespace deadeye {

/// How much of the past a History keeps.
struct HistoryOptions {
    std::uint32_t max_entities = 64;      ///< 1 to 16,777,216. All memory is taken at creation.
    std::uint32_t history = 64;           ///< Snapshots kept for each, 4 to 4,096. They should span `max_rewind`.
    double max_rewind = 0.5;              ///< The most seconds to rewind, from the newest snapshot of any entity.
    Allocator allocator{};                ///< Where its memory comes from.
    std::span<const GameValue> values{};  ///< Up to `max_game_values`, copied. Each snapshot needs a number for each.
};

/// The server's side of lag compensation: where entities were. It interpolates as a Tracker's delayed view does, so
/// the snapshots that a client received give the very positions that it displayed.
template <Vector V>
class BasicHistory {
public:
    /// Takes all the memory that the history will use.
    static Result<BasicHistory> create(const HistoryOptions& options = {});

    /// Keeps a snapshot, in place of the entity's oldest if need be. One that is no later than the entity's last is
    /// `time_not_later`, but a newer epoch may replace one of the same time. A new id beyond `max_entities` is `full`.
    Status record(EntityId id, const BasicSnapshot<V>& snapshot);
    /// Forgets an entity. `unknown_id` if there is none.
    Status remove(EntityId id);

    /// The entity at `time`, or as near to it as `max_rewind`, its last teleport and its snapshots allow. The
    /// view's own time tells which moment that was. A time that is not finite is `bad_time`.
    Result<BasicView<V>> rewind(EntityId id, double time) const;
    /// The game's values at that same moment. `full` if they do not fit.
    Written<double> rewind_values(EntityId id, double time, std::span<double> values) const;

private:
    detail::Block memory_;
};
using History = BasicHistory<Vec3>;
using History2 = BasicHistory<Vec2>;

}  // namespace deadeye
