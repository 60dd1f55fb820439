#pragma once

#include "deadeye/handle.hpp"
#include "math/arena.hpp"
#include "math/hasher.hpp"

namespace deadeye::detail {

/// Maps handles to places in a dense array. A slot's generation is odd while it is in use.
template <class H>
class HandleTable {
public:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    void lay_out(Arena& arena, std::uint32_t capacity) { slots_ = arena.take<Slot>(capacity); }

    [[nodiscard]] std::uint32_t find(H handle) const {
        return handle.index < used_ && slots_[handle.index].generation == handle.generation &&
                       handle.generation % 2 == 1
                   ? slots_[handle.index].link
                   : none;
    }

    H open(std::uint32_t place) {
        if (first_free_ == none) slots_[first_free_ = used_++] = {none, 0};
        const std::uint32_t index = first_free_;
        first_free_ = std::exchange(slots_[index].link, place);
        return {index, ++slots_[index].generation};
    }

    void close(H handle) { slots_[handle.index] = {std::exchange(first_free_, handle.index), handle.generation + 1}; }
    void move(H handle, std::uint32_t place) { slots_[handle.index].link = place; }

    void copy_from(const HandleTable& other) {
        used_ = other.used_, first_free_ = other.first_free_;
        std::copy_n(other.slots_, used_, slots_);
    }

    void hash(Hasher& hasher) const {
        hasher.add(used_, first_free_);
        for (const Slot& slot : std::span(slots_, used_)) hasher.add(slot.link, slot.generation);
    }

private:
    struct Slot {
        std::uint32_t link;  ///< The place, or the next free slot.
        std::uint32_t generation;
    };
    Slot* slots_ = nullptr;
    std::uint32_t used_ = 0, first_free_ = none;
};

}  // namespace deadeye::detail
