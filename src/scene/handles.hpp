#pragma once

#include "deadeye/handle.hpp"
#include "math/archive.hpp"
#include "math/arena.hpp"

namespace deadeye::detail {

/// Maps handles to places in a dense array. A slot's generation is odd while it is in use.
template <class H>
class HandleTable {
public:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    void allocate(Arena& arena, std::uint32_t capacity) { slots_ = arena.take<Slot>(capacity); }

    [[nodiscard]] std::uint32_t find(H handle) const {
        return handle.index < used_ && slots_[handle.index].generation == handle.generation &&
                       handle.generation % 2 == 1
                   ? slots_[handle.index].link
                   : none;
    }

    /// The handle that has an index now, which need not be live.
    [[nodiscard]] H latest(std::uint32_t index) const { return {index, index < used_ ? slots_[index].generation : 0}; }

    H open(std::uint32_t dense_index) {
        if (first_free_ == none) slots_[first_free_ = used_++] = {none, 0};
        const std::uint32_t index = first_free_;
        first_free_ = std::exchange(slots_[index].link, dense_index);
        return {index, ++slots_[index].generation};
    }

    DEADEYE_INLINE void prefetch_slot(H handle) const { prefetch(slots_ + handle.index); }
    void close(H handle) { slots_[handle.index] = {std::exchange(first_free_, handle.index), handle.generation + 1}; }
    void move(H handle, std::uint32_t dense_index) { slots_[handle.index].link = dense_index; }

    void copy_from(const HandleTable& other) {
        used_ = other.used_, first_free_ = other.first_free_;
        std::copy_n(other.slots_, used_, slots_);
    }

    /// It leaves out the places of live handles, which a load must then `claim`. Returns their number.
    std::uint32_t transfer(Archive& archive, std::uint32_t capacity) {
        archive.count(used_, capacity);
        archive(first_free_);
        std::uint32_t live = 0;
        for (Slot& slot : std::span(slots_, used_)) {
            archive(slot.generation);
            if (slot.generation % 2 == 0) {
                archive(slot.link);
                continue;
            }
            if (archive.is_loading()) slot.link = none;
            ++live;
        }
        if (archive.is_loading()) archive.expect(is_free_list_of(used_ - live));
        return live;
    }

    /// For a load: gives a live handle its place. False if it is not live, or has one already.
    bool claim(H handle, std::uint32_t dense_index) {
        if (handle.generation % 2 == 0 || latest(handle.index) != handle || find(handle) != none) return false;
        move(handle, dense_index);
        return true;
    }

private:
    struct Slot {
        std::uint32_t link;  ///< The place, or the next free slot.
        std::uint32_t generation;
    };

    [[nodiscard]] bool is_free_list_of(std::uint32_t length) const {
        std::uint32_t index = first_free_;
        for (; length > 0 && index < used_ && slots_[index].generation % 2 == 0; --length) index = slots_[index].link;
        return length == 0 && index == none;
    }

    Slot* slots_ = nullptr;
    std::uint32_t used_ = 0, first_free_ = none;
};

}  // namespace deadeye::detail
