#pragma once

#include "deadeye/handle.hpp"
#include "math/archive.hpp"
#include "math/arena.hpp"

namespace deadeye::detail {

/// A slot map: it takes generational handles to indexes in a dense array that the caller keeps. A slot's generation
/// goes up when it is opened and when it is closed, so it is odd while the slot is in use and old handles go stale.
template <class H>
class HandleTable {
public:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    void allocate(Arena& arena, std::uint32_t capacity) { slots_ = arena.take<Slot>(capacity); }

    /// Returns the dense index, or `none` if the handle is not live.
    [[nodiscard]] std::uint32_t find(H handle) const {
        const bool is_latest = handle.index < used_ && slots_[handle.index].generation == handle.generation;
        return is_latest && is_live(handle.generation) ? slots_[handle.index].link : none;
    }

    /// Every handle that has ever been opened has an index below this.
    [[nodiscard]] std::uint32_t used() const { return used_; }
    /// The handle that has an index now, which need not be live.
    [[nodiscard]] H latest(std::uint32_t index) const { return {index, index < used_ ? slots_[index].generation : 0}; }

    /// Returns a new handle. The caller must have checked that there is room.
    H open(std::uint32_t dense_index) {
        if (first_free_ == none) {
            first_free_ = used_;
            ++used_;
            slots_[first_free_] = {.link = none, .generation = 0};
        }
        const std::uint32_t index = first_free_;
        Slot& slot = slots_[index];
        assert(!is_live(slot.generation));
        first_free_ = slot.link;
        slot.link = dense_index;
        ++slot.generation;
        return {index, slot.generation};
    }

    DEADEYE_INLINE void prefetch_slot(H handle) const { prefetch(slots_ + handle.index); }
    void close(H handle) {
        assert(is_live(handle.generation) && latest(handle.index) == handle);
        const std::uint32_t next_free = first_free_;
        first_free_ = handle.index;
        slots_[handle.index] = {.link = next_free, .generation = handle.generation + 1};
    }
    /// Gives a live handle another dense index.
    void move(H handle, std::uint32_t dense_index) {
        assert(is_live(handle.generation) && latest(handle.index) == handle);
        slots_[handle.index].link = dense_index;
    }

    void copy_from(const HandleTable& other) {
        used_ = other.used_;
        first_free_ = other.first_free_;
        std::copy_n(other.slots_, used_, slots_);
    }

    /// Returns how many handles are live. Their dense indexes are left out, so a load must then `claim` each.
    std::uint32_t transfer(Archive& archive, std::uint32_t capacity) {
        archive.count(used_, capacity);
        archive(first_free_);
        std::uint32_t live = 0;
        for (Slot& slot : std::span(slots_, used_)) {
            archive(slot.generation);
            if (!is_live(slot.generation)) {
                archive(slot.link);
                continue;
            }
            if (archive.is_loading()) slot.link = none;
            ++live;
        }
        if (archive.is_loading()) archive.expect(is_free_list_of(used_ - live));
        return live;
    }

    /// Gives a loaded handle its dense index. Returns false if it is not live, or has one already.
    bool claim(H handle, std::uint32_t dense_index) {
        if (!is_live(handle.generation) || latest(handle.index) != handle || find(handle) != none) return false;
        move(handle, dense_index);
        return true;
    }

private:
    struct Slot {
        std::uint32_t link;  ///< The dense index; or, in a free slot, the next free one.
        std::uint32_t generation;
    };

    static DEADEYE_INLINE bool is_live(std::uint32_t generation) { return generation % 2 == 1; }

    /// Whether the free list has exactly this many slots, all of them free.
    [[nodiscard]] bool is_free_list_of(std::uint32_t length) const {
        std::uint32_t index = first_free_;
        for (; length > 0 && index < used_ && !is_live(slots_[index].generation); --length) index = slots_[index].link;
        return length == 0 && index == none;
    }

    Slot* slots_ = nullptr;
    std::uint32_t used_ = 0;  ///< No slot from here on has ever been opened.
    std::uint32_t first_free_ = none;
};

}  // namespace deadeye::detail
