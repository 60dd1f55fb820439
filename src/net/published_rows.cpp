#include "net/published_rows.hpp"

namespace deadeye::detail {

PublishedRows::PublishedRows(const RowFormat& format)
    : format_(format), ids_(format.max_entities()), staged_ids_(format.max_entities()) {}

void PublishedRows::allocate(Arena& arena) {
    format_.allocate(arena);
    ids_.allocate(arena);
    rows_.allocate(arena, std::uint64_t{format_.history()} * format_.max_entities(), format_);
    is_used_ = arena.take<bool>(format_.max_entities());
    staged_ids_.allocate(arena);
    staged_rows_.allocate(arena, format_.max_entities(), format_);
}

Status PublishedRows::publish(double time, std::size_t count, Source entity) {
    DEADEYE_TRY(require(abs(time * time_steps_per_second) < max_stream_time, Status::bad_time));
    DEADEYE_TRY(require(count <= format_.max_entities(), Status::full));
    const auto time_steps = static_cast<std::int64_t>(round_to_nearest(time * time_steps_per_second));
    staged_ids_.clear();
    for (std::size_t i = 0; i < count; ++i) {
        const auto [id, snapshot] = entity(i);
        DEADEYE_TRY(require(staged_ids_.find(id) == IdMap::none, Status::duplicate_id));
        staged_ids_.add(id);
        DEADEYE_TRY(format_.quantize(id, snapshot, time_steps, staged_rows_[i]));
    }

    // Those that have gone give up their slots first, to make room.
    for (std::uint32_t slot = 0; slot < slot_count_; ++slot) {
        const EntityId id = id_of(row(newest_, slot));
        if (!is_used_[slot] || staged_ids_.find(id) != IdMap::none) continue;
        ids_.remove(id);
        is_used_[slot] = false;
    }
    ++newest_;
    newest_time_ = time_steps;
    for (std::size_t i = 0; i < count; ++i) {
        const EntityId id = id_of(staged_rows_[i]);
        std::uint32_t slot = ids_.find(id);
        if (slot == IdMap::none) slot = ids_.add(id);
        is_used_[slot] = true;
        slot_count_ = std::max(slot_count_, slot + 1);
        copy_to(staged_rows_[i], row(newest_, slot).begin());
    }
    return Status::ok;
}

}  // namespace deadeye::detail
