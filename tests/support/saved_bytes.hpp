#pragma once

#include <vector>

#include "deadeye/tracker.hpp"
#include "math/hasher.hpp"

namespace deadeye::testing {

using SavedBytes = std::vector<std::uint8_t>;

template <Vector V>
SavedBytes saved_model(const BasicTracker<V>& tracker) {
    SavedBytes bytes(tracker.save_model({}).needed);
    tracker.save_model(bytes);
    return bytes;
}

/// Puts the checksum of something saved right, so that the loader's own checks are reached.
inline void seal(SavedBytes& bytes) {
    constexpr std::size_t checksum_size = 8;
    const std::size_t size = bytes.size() - checksum_size;
    detail::Hasher checksum;
    checksum.add(std::span(bytes).first(size));
    for (std::size_t i = 0; i < checksum_size; ++i)
        bytes[size + i] = static_cast<std::uint8_t>(checksum.value() >> 8 * i);
}

}  // namespace deadeye::testing
