#pragma once

#include "net/stream_rows.hpp"
#include "track/id_map.hpp"

namespace deadeye::detail {

/// The rows that were published lately. All clients share them, so each is rounded once and kept once.
class PublishedRows {
public:
    /// Counts the calls of `publish` from 1. 0 is none.
    using Generation = std::uint64_t;
    /// Gives the id and the snapshot of the i-th entity.
    using Source = FunctionRef<SnapshotMessage(std::size_t)>;

    explicit PublishedRows(const RowFormat& format);
    void allocate(Arena& arena);

    /// Starts a new generation, in which each entity keeps its slot. A refusal changes nothing.
    Status publish(double time, std::size_t count, Source entity);

    [[nodiscard]] const RowFormat& format() const { return format_; }
    [[nodiscard]] Generation newest() const { return newest_; }
    /// In time steps.
    [[nodiscard]] std::int64_t newest_time() const { return newest_time_; }
    /// Whether a generation's rows have not been overwritten yet.
    [[nodiscard]] bool holds(Generation generation) const { return newest_ - generation < format_.history(); }
    /// Whether an entity is in this slot now.
    [[nodiscard]] bool is_used(std::uint32_t slot) const { return is_used_[slot]; }
    /// Above every slot that has ever been used.
    [[nodiscard]] std::uint32_t slot_count() const { return slot_count_; }
    [[nodiscard]] Row row(Generation generation, std::uint32_t slot) const {
        assert(holds(generation) && slot < format_.max_entities());
        return rows_[static_cast<std::size_t>(generation % format_.history()) * format_.max_entities() + slot];
    }

private:
    RowFormat format_;
    IdMap ids_;
    Rows rows_;  ///< A ring of generations, each with a row for every slot.
    bool* is_used_ = nullptr;
    std::uint32_t slot_count_ = 0;
    Generation newest_ = 0;
    std::int64_t newest_time_ = 0;
    // What is being published, until all of it is known to be sound.
    IdMap staged_ids_;
    Rows staged_rows_;
};

}  // namespace deadeye::detail
