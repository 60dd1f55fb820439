#pragma once

#include "math/base.hpp"

namespace deadeye::detail {

/// For short lists. It is stable, so unlike std::sort it orders ties the same way everywhere, and it is tiny.
template <class T, std::size_t extent, class Less>
void insertion_sort(std::span<T, extent> items, Less less) {
    for (std::size_t i = 1; i < items.size(); ++i) {
        for (std::size_t j = i; j > 0 && less(items[j], items[j - 1]); --j) std::swap(items[j], items[j - 1]);
    }
}

/// For lists of any length, by rising `key`. No two keys may be equal, or platforms would differ in their order.
template <class T, class Key>
void sort_by(std::span<T> items, Key key) {
    if constexpr (favours_small_code) {
        // A heap sort is a fifth of the code.
        std::make_heap(items.begin(), items.end(), by_rising(key));
        std::sort_heap(items.begin(), items.end(), by_rising(key));
    } else {
        std::sort(items.begin(), items.end(), by_rising(key));
    }
}

}  // namespace deadeye::detail
