#pragma once

#include "scene/object.hpp"

namespace deadeye::detail {

/// A sparse set of the scene's slots: each operation takes constant time, and the members lie densely in no particular
/// order.
class SlotSet {
public:
    void allocate(Arena& arena, std::uint32_t capacity) {
        slots_ = arena.take<Slot>(capacity);
        indexes_ = arena.take<std::uint32_t>(capacity);
    }

    [[nodiscard]] std::span<const Slot> all() const { return {slots_, count_}; }
    [[nodiscard]] bool contains(Slot slot) const { return indexes_[slot] < count_ && slots_[indexes_[slot]] == slot; }

    void insert(Slot slot) {
        if (contains(slot)) return;
        indexes_[slot] = count_;
        slots_[count_] = slot;
        ++count_;
    }
    /// The last one takes its place, so a loop that goes backwards may erase the one that it has come to.
    void erase(Slot slot) {
        if (!contains(slot)) return;
        --count_;
        const Slot last = slots_[count_];
        slots_[indexes_[slot]] = last;
        indexes_[last] = indexes_[slot];
    }

    void clear() { count_ = 0; }

    void copy_from(const SlotSet& other) {
        clear();
        for (const Slot slot : other.all()) insert(slot);
    }

private:
    Slot* slots_ = nullptr;
    std::uint32_t* indexes_ =
        nullptr;  ///< Where each slot is in `slots_`. For one that is not a member, it means nothing.
    std::uint32_t count_ = 0;
};

}  // namespace deadeye::detail
