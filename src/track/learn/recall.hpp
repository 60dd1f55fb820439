#pragma once

#include "math/roots.hpp"
#include "track/learn/situation.hpp"

namespace deadeye::detail {

/// Inputs in a byte each, which is enough to rehearse with, and leaves room for twice as many episodes. Each is `step`
/// times the square of its steps, with their sign, so that the small ones keep their detail.
struct PackedInputs {
    float step;
    std::array<std::int8_t, input_count> steps;

    void pack(const Inputs& inputs);
    [[nodiscard]] InputRow unpacked() const;
};

/// A past situation, and what followed.
struct Episode {
    Vec3f forward, side;  ///< Of its heading.
    Vec3f place;
    Vec3f velocity, acceleration;
    Outcome outcome;
    Outcome surprise;  ///< The outcome less what the regression makes of the inputs.
    PackedInputs inputs;
};

/// Asks for the first bytes of an episode, which is seldom in the cache.
inline void prefetch_bytes(const Episode* episode, std::size_t size) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < size; at += cache_line) prefetch(reinterpret_cast<const char*>(episode) + at);
}

struct Neighbour {
    float distance;  ///< Squared.
    std::uint32_t episode;
};

using jobs::neighbour_count;
/// Nearest first.
using Neighbours = FixedVector<Neighbour, neighbour_count>;

/// The latest episodes, and the search for those with the nearest keys. Valid when zeroed.
///
/// Keys are kept in pages, by age. A page that is full is split as a k-d tree would be, into blocks that each have a
/// box, and a search reads only the blocks whose boxes are near. One tree for all would have to change with each
/// episode.
class Recall {
public:
    static constexpr std::uint32_t capacity = jobs::key_page_count * jobs::KeyPage::size;
    enum Index : std::uint8_t { by_move, by_place, index_count };
    static constexpr std::array<std::size_t, index_count> key_sizes{jobs::key_size, place_key_size};

    /// Gives the index for the episode, which is the oldest one's when full.
    std::uint32_t add(const Key& move_key, const Key& place_key);
    [[nodiscard]] std::uint32_t size() const { return size_; }
    Episode& operator[](std::uint32_t i) { return episodes_[i]; }
    const Episode& operator[](std::uint32_t i) const { return episodes_[i]; }

    [[nodiscard]] Neighbours nearest(Index index, const Key& key) const;

private:
    friend class ModelFile;

    /// The parts of an episode's key are `learner_block` floats apart, from here.
    float* key_of(Index index, std::uint32_t episode);
    /// For keys that were all written in the order of their episodes.
    void sort_full_pages();

    std::array<jobs::KeyTable, index_count> keys_;
    std::array<Episode, capacity> episodes_;
    std::uint32_t size_, next_;
};

}  // namespace deadeye::detail
