#pragma once

// A hash table with open addressing and linear probing. It is never over half full, so probes are short, and it needs
// no memory after it is created.

#include "deadeye/snapshot.hpp"
#include "math/arena.hpp"

namespace deadeye::detail {

/// Gives each entity id a slot below a fixed capacity. The slot stays the same until the id is removed.
class IdMap {
public:
    /// What `find` gives for an id that is not in the map.
    static constexpr std::uint32_t none = 0xFFFFFFFF;
    /// The hash has 25 bits, and the table has twice as many buckets as ids.
    static constexpr std::uint32_t max_capacity = 1U << 24U;

    explicit IdMap(std::uint32_t capacity) : capacity_(capacity), mask_(std::bit_ceil(2 * capacity) - 1) {
        assert(capacity <= max_capacity);
    }

    void allocate(Arena& arena) {
        buckets_ = arena.take<Bucket>(mask_ + 1);
        free_slots_ = arena.take<std::uint32_t>(capacity_);
    }

    /// The id's slot, or `none`, to which an empty bucket's 0 wraps round.
    [[nodiscard]] std::uint32_t find(EntityId id) const { return buckets_[bucket_of(id)].slot_plus_one - 1; }
    [[nodiscard]] std::uint32_t size() const { return slots_used_ - free_count_; }
    [[nodiscard]] bool is_full() const { return size() == capacity_; }

    /// Gives the id the slot that was freed last, or else the lowest that has never been used.
    std::uint32_t add(EntityId id) {
        assert(!is_full() && find(id) == none);
        std::uint32_t slot = slots_used_;
        if (free_count_ > 0) {
            --free_count_;
            slot = free_slots_[free_count_];
        } else {
            ++slots_used_;
        }
        buckets_[bucket_of(id)] = {.id = id, .slot_plus_one = slot + 1};
        return slot;
    }

    Status remove(EntityId id) {
        const std::uint32_t hole = bucket_of(id);
        DEADEYE_TRY(require(!is_empty(hole), Status::unknown_id));
        assert(free_count_ < slots_used_);
        free_slots_[free_count_] = buckets_[hole].slot_plus_one - 1;
        ++free_count_;
        buckets_[hole] = {};
        // The ids after the hole may have been pushed past it, so each is inserted again.
        for (std::uint32_t i = next(hole); !is_empty(i); i = next(i)) {
            const Bucket moved = std::exchange(buckets_[i], {});
            buckets_[bucket_of(moved.id)] = moved;
        }
        return Status::ok;
    }

    void clear() {
        std::fill_n(buckets_, mask_ + 1, Bucket{});
        slots_used_ = 0;
        free_count_ = 0;
    }

private:
    struct Bucket {
        EntityId id;
        std::uint32_t slot_plus_one;  ///< 0 if the bucket is empty, so that zeroed memory is an empty table.
    };

    [[nodiscard]] bool is_empty(std::uint32_t bucket) const { return buckets_[bucket].slot_plus_one == 0; }
    [[nodiscard]] std::uint32_t next(std::uint32_t bucket) const { return (bucket + 1) & mask_; }

    /// The bucket that holds the id, or the empty one where it would go.
    [[nodiscard]] std::uint32_t bucket_of(EntityId id) const {
        // Fibonacci hashing: the top bits of the id times 2^64 over the golden ratio.
        constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
        constexpr unsigned hash_bits = 25;
        auto bucket = static_cast<std::uint32_t>(id * multiplier >> (64 - hash_bits)) & mask_;
        while (!is_empty(bucket) && buckets_[bucket].id != id) bucket = next(bucket);
        return bucket;
    }

    std::uint32_t capacity_;
    std::uint32_t mask_;            ///< The number of buckets, which is a power of two, less 1.
    std::uint32_t slots_used_ = 0;  ///< Every slot below this is either in use or in `free_slots_`.
    std::uint32_t free_count_ = 0;
    Bucket* buckets_ = nullptr;
    std::uint32_t* free_slots_ = nullptr;  ///< A stack.
};

}  // namespace deadeye::detail
