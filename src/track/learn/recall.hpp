#pragma once

#include "math/roots.hpp"
#include "track/learn/situation.hpp"

namespace deadeye::detail {

/// A past situation, and what followed.
struct Episode {
    Heading heading;
    Vec3 position;
    Features features;
    Outcome outcome;
    Outcome surprise;  ///< The outcome less what the regression makes of the features.
};

/// Whose episode it was, and when. A search reads this of every candidate, so it is kept apart.
struct Origin {
    double time;
    std::uint32_t slot;
};

struct Neighbour {
    float distance;  ///< Squared.
    std::uint32_t episode;
};

inline constexpr std::size_t neighbour_count = 32;
/// Nearest first.
using Neighbours = Few<Neighbour, neighbour_count>;

/// The latest episodes, searched by brute force on SIMD lanes. Valid when zeroed.
class Recall {
public:
    static constexpr std::uint32_t capacity = 8192;
    enum Index : std::uint8_t { by_move, by_place };

    void add(const Situation& situation, const Episode& episode, const Origin& origin);
    void clear() { size_ = next_ = 0; }
    [[nodiscard]] std::uint32_t size() const { return size_; }
    Episode& operator[](std::uint32_t i) { return episodes_[i]; }
    const Episode& operator[](std::uint32_t i) const { return episodes_[i]; }

    /// Leaves out the entity's own episodes whose outcome was not complete at `time`.
    [[nodiscard]] Neighbours nearest(Index index, const Key& key, std::uint32_t slot, double time) const;

private:
    static constexpr std::uint32_t block = 16;
    /// Keys in blocks of 16 episodes, each part of the key together.
    using KeyBlock = std::array<std::array<float, block>, key_size>;
    std::array<std::array<KeyBlock, capacity / block>, 2> keys_;
    std::array<Episode, capacity> episodes_;
    std::array<Origin, capacity> origins_;
    std::uint32_t size_, next_;
};

}  // namespace deadeye::detail
