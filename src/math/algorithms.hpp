#pragma once

// What the library would take from <ranges> and <bit>, were they in libc++ 13, which Unity's WebGL toolchain has.
// The names differ from the standard's, or take fewer arguments, so that argument-dependent lookup finds no rival.

#include <algorithm>

#include "deadeye/vec.hpp"

namespace deadeye::detail {

/// The same bits as another type, as std::bit_cast gives.
template <class To, class From>
DEADEYE_INLINE constexpr To bits_as(const From& from) {
    return __builtin_bit_cast(To, from);
}

template <class Items, class Iterator>
void copy_to(const Items& items, Iterator to) {
    std::copy(items.begin(), items.end(), to);
}

template <class Items, class Value>
void fill_with(Items&& items, const Value& value) {
    for (auto& item : items) item = value;
}

/// The first item that passes the test, or null.
template <class Items, class Test>
auto first_where(const Items& items, Test test) -> decltype(&*items.begin()) {
    for (auto& item : items) {
        if (test(item)) return &item;
    }
    return nullptr;
}

template <class Items, class Test>
bool any_of(const Items& items, Test test) {
    return first_where(items, test) != nullptr;
}

template <class Items, class Test>
bool all_of(const Items& items, Test test) {
    return !any_of(items, [&](const auto& item) { return !test(item); });
}

/// A comparison for the standard algorithms, which orders items by ascending `key(item)`.
template <class Key>
auto by_rising(Key key) {
    return [key](const auto& a, const auto& b) { return key(a) < key(b); };
}

}  // namespace deadeye::detail
