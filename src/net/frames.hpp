#pragma once

#include "net/stream_rows.hpp"
#include "track/id_map.hpp"

namespace deadeye::detail {

/// The rows that were published lately. All clients share them, so each is rounded once and kept once.
class Frames {
public:
    /// Counts from 1.
    using Number = std::uint64_t;
    /// Gives the id and the snapshot of the i-th entity.
    using Source = FunctionRef<SnapshotMessage(std::size_t)>;

    explicit Frames(const RowFormat& format);
    void allocate(Arena& arena);

    Status publish(double time, std::size_t count, Source entity);

    [[nodiscard]] const RowFormat& format() const { return format_; }
    [[nodiscard]] Number newest() const { return newest_; }
    [[nodiscard]] std::int64_t newest_time() const { return newest_time_; }
    [[nodiscard]] bool holds(Number frame) const { return newest_ - frame < format_.history(); }
    /// Whether an entity is in this slot now.
    [[nodiscard]] bool is_used(std::uint32_t slot) const { return is_used_[slot]; }
    /// Above every slot that has ever been used.
    [[nodiscard]] std::uint32_t slot_count() const { return slot_count_; }
    [[nodiscard]] Row row(Number frame, std::uint32_t slot) const {
        return rows_[static_cast<std::size_t>(frame % format_.history()) * format_.max_entities() + slot];
    }

private:
    RowFormat format_;
    IdMap ids_;
    Rows rows_;
    bool* is_used_ = nullptr;
    std::uint32_t slot_count_ = 0;
    Number newest_ = 0;
    std::int64_t newest_time_ = 0;
    // What is being published, until all of it is known to be sound.
    IdMap offered_ids_;
    Rows offered_;
};

}  // namespace deadeye::detail
