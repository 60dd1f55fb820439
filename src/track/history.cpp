#include "deadeye/history.hpp"

#include "track/rewind.hpp"
#include "track/roster.hpp"

namespace deadeye {

using namespace detail;

namespace {

struct HistoryCore {
    Roster roster;
    Timelines timelines;
    double max_rewind, newest = -infinity;

    void lay_out(Arena& arena) {
        roster.lay_out(arena);
        timelines.lay_out(arena);
    }
};

}  // namespace

template <Vector V>
Result<BasicHistory<V>> BasicHistory<V>::create(const HistoryOptions& options) {
    DEADEYE_TRY(require(within(options.max_entities, 1, Roster::most) && Timelines::is_valid_length(options.history),
                        Status::bad_capacity));
    DEADEYE_TRY(require(options.max_rewind >= 0, Status::bad_time));
    Result<BasicHistory> made;
    made.status = create_in_block(
        made->memory_, options.allocator,
        HistoryCore{Roster(options.max_entities), {options.max_entities, options.history, true}, options.max_rewind});
    return made;
}

template <Vector V>
Status BasicHistory<V>::record(EntityId id, const BasicSnapshot<V>& given) {
    auto* core = core_of<HistoryCore>(memory_);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    const Snapshot& snapshot = lift(given);
    DEADEYE_TRY(check(snapshot));
    std::uint32_t slot = core->roster.find(id);
    if (slot == Roster::none) {
        DEADEYE_TRY(require(!core->roster.is_full(), Status::full));
        core->timelines[slot = core->roster.add(id)].clear();
    }
    Timeline timeline = core->timelines[slot];
    DEADEYE_TRY(require((timeline.size() == 0 || snapshot.time >= timeline.newest().time) && timeline.insert(snapshot),
                        Status::time_not_later));
    core->newest = larger(core->newest, snapshot.time);
    return Status::ok;
}

template <Vector V>
Status BasicHistory<V>::remove(EntityId id) {
    auto* core = core_of<HistoryCore>(memory_);
    return core ? core->roster.remove(id) : Status::not_created;
}

template <Vector V>
Result<BasicView<V>> BasicHistory<V>::rewind(EntityId id, double time) const {
    const auto* core = core_of<HistoryCore>(memory_);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    DEADEYE_TRY(require(is_finite(time), Status::bad_time));
    const std::uint32_t slot = core->roster.find(id);
    DEADEYE_TRY(require(slot != Roster::none, Status::unknown_id));
    return {Status::ok, lower<V>(detail::rewind(core->timelines[slot], time, core->newest - core->max_rewind))};
}

template class BasicHistory<Vec2>;
template class BasicHistory<Vec3>;

}  // namespace deadeye
