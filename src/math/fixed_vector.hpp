#pragma once

#include "math/base.hpp"

namespace deadeye::detail {

/// A list of up to `capacity` items, held in place so that it needs no allocation.
template <class T, std::size_t capacity>
struct FixedVector {
    std::array<T, capacity> items{};
    std::size_t count = 0;  ///< How many of the items are in use.

    /// Appends an item. If the list is full, the item is dropped.
    void push(const T& item) {
        assert(count <= capacity);
        if (count >= capacity) return;
        items[count] = item;
        ++count;
    }
    [[nodiscard]] const T* begin() const { return items.data(); }
    [[nodiscard]] const T* end() const { return items.data() + count; }
};

}  // namespace deadeye::detail
