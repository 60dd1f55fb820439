// Lag compensation: the server keeps each entity's recent snapshots, and reads them back at the time that a client saw.
// It uses the same Timeline as a tracker, so the two interpolate to the same bits.

#include "deadeye/history.hpp"

#include "math/traps.hpp"
#include "track/id_map.hpp"
#include "track/timeline.hpp"

namespace deadeye {

using namespace detail;

namespace {

struct HistoryCore {
    GameValues values;
    IdMap ids;
    Timelines timelines;
    double max_rewind;               ///< Seconds.
    double newest_time = -infinity;  ///< Of any entity's snapshots.

    void allocate(Arena& arena) {
        values.allocate(arena);
        ids.allocate(arena);
        timelines.allocate(arena);
    }
};

/// Answers with `read(core, timeline, time)`, at the nearest time that is no earlier than `max_rewind` allows or than
/// the entity's last teleport, and no later than its newest snapshot.
template <class Read>
auto read_rewound(const Block& memory, EntityId id, double time, const Read& read)
    -> std::invoke_result_t<Read, const HistoryCore&, const Timeline&, double> {
    const auto* core = core_of<HistoryCore>(memory);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    DEADEYE_TRY(require(is_finite(time), Status::bad_time));
    const std::uint32_t slot = core->ids.find(id);
    DEADEYE_TRY(require(slot != IdMap::none, Status::unknown_id));
    const Timeline timeline = core->timelines[slot];
    const double earliest = max(core->newest_time - core->max_rewind, timeline.epoch_start());
    return read(*core, timeline, min(max(time, earliest), timeline.newest().time));
}

}  // namespace

template <Vector V>
Result<BasicHistory<V>> BasicHistory<V>::create(const HistoryOptions& options) {
    DEADEYE_MASK_TRAPS(create(options));
    DEADEYE_TRY(
        require(within(options.max_entities, 1, IdMap::max_capacity) && Timelines::is_valid_length(options.history),
                Status::bad_capacity));
    DEADEYE_TRY(require(options.max_rewind >= 0, Status::bad_time));
    DEADEYE_TRY(check(options.values));
    const GameValues values(options.values);
    Result<BasicHistory> made;
    made.status = create_in_block(made->memory_, options.allocator,
                                  HistoryCore{.values = values,
                                              .ids = IdMap(options.max_entities),
                                              .timelines = Timelines({.count = options.max_entities,
                                                                      .length = options.history,
                                                                      .value_count = values.size(),
                                                                      .has_rotations = true}),
                                              .max_rewind = options.max_rewind});
    return made;
}

template <Vector V>
Status BasicHistory<V>::record(EntityId id, const BasicSnapshot<V>& given) {
    DEADEYE_MASK_TRAPS(record(id, given));
    auto* core = core_of<HistoryCore>(memory_);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    const Snapshot& snapshot = widen(given);
    DEADEYE_TRY(check(snapshot));
    if (core->values.size() > 0) DEADEYE_TRY(core->values.check(snapshot.values));
    std::uint32_t slot = core->ids.find(id);
    if (slot == IdMap::none) {
        DEADEYE_TRY(require(!core->ids.is_full(), Status::full));
        slot = core->ids.add(id);
        core->timelines[slot].clear();
    }
    Timeline timeline = core->timelines[slot];
    DEADEYE_TRY(require(timeline.size() == 0 || snapshot.time >= timeline.newest().time, Status::time_not_later));
    const bool is_new = timeline.insert(snapshot);
    DEADEYE_TRY(require(is_new, Status::time_not_later));
    core->newest_time = max(core->newest_time, snapshot.time);
    return Status::ok;
}

template <Vector V>
Status BasicHistory<V>::remove(EntityId id) {
    auto* core = core_of<HistoryCore>(memory_);
    return core ? core->ids.remove(id) : Status::not_created;
}

template <Vector V>
Result<BasicView<V>> BasicHistory<V>::rewind(EntityId id, double time) const {
    DEADEYE_MASK_TRAPS(rewind(id, time));
    return read_rewound(memory_, id, time, [](const HistoryCore&, const Timeline& timeline, double then) {
        return Result<BasicView<V>>{Status::ok, narrow<V>(timeline.view(then, {}))};
    });
}

template <Vector V>
Written<double> BasicHistory<V>::rewind_values(EntityId id, double time, std::span<double> values) const {
    DEADEYE_MASK_TRAPS(rewind_values(id, time, values));
    return read_rewound(memory_, id, time, [&](const HistoryCore& core, const Timeline& timeline, double then) {
        return timeline.values_at(then, {}, core.values, values);
    });
}

template class BasicHistory<Vec2>;
template class BasicHistory<Vec3>;

}  // namespace deadeye
