#pragma once

#include "deadeye/snapshot.hpp"
#include "math/arena.hpp"

namespace deadeye::detail {

/// Gives each entity id a slot below a fixed capacity, by open addressing.
class Roster {
public:
    static constexpr std::uint32_t none = 0xFFFFFFFF, most = 1U << 24U;

    explicit Roster(std::uint32_t capacity) : capacity_(capacity), mask_(std::bit_ceil(2 * capacity) - 1) {}

    void allocate(Arena& arena) {
        entries_ = arena.take<Entry>(mask_ + 1);
        free_ = arena.take<std::uint32_t>(capacity_);
    }

    [[nodiscard]] std::uint32_t find(EntityId id) const { return entries_[place_of(id)].slot_plus_one - 1; }
    [[nodiscard]] std::uint32_t size() const { return used_ - free_count_; }
    [[nodiscard]] bool is_full() const { return size() == capacity_; }

    /// For an id that is not in it, when it is not full.
    std::uint32_t add(EntityId id) {
        const std::uint32_t slot = free_count_ > 0 ? free_[--free_count_] : used_++;
        entries_[place_of(id)] = {id, slot + 1};
        return slot;
    }

    Status remove(EntityId id) {
        std::uint32_t place = place_of(id);
        DEADEYE_TRY(require(entries_[place].slot_plus_one != 0, Status::unknown_id));
        free_[free_count_++] = std::exchange(entries_[place], {}).slot_plus_one - 1;
        // The entries after the hole may have been pushed past it, so each finds its place again.
        while (entries_[place = (place + 1) & mask_].slot_plus_one != 0) {
            const Entry moved = std::exchange(entries_[place], {});
            entries_[place_of(moved.id)] = moved;
        }
        return Status::ok;
    }

    void clear() {
        std::fill_n(entries_, mask_ + 1, Entry{});
        used_ = free_count_ = 0;
    }

private:
    struct Entry {
        EntityId id;
        std::uint32_t slot_plus_one;
    };

    [[nodiscard]] std::uint32_t place_of(EntityId id) const {
        auto place = static_cast<std::uint32_t>(id * 0x9E3779B97F4A7C15ULL >> 39U) & mask_;
        while (entries_[place].slot_plus_one != 0 && entries_[place].id != id) place = (place + 1) & mask_;
        return place;
    }

    std::uint32_t capacity_, mask_, used_ = 0, free_count_ = 0;
    Entry* entries_ = nullptr;
    std::uint32_t* free_ = nullptr;
};

}  // namespace deadeye::detail
