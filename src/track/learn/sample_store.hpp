#pragma once

// The latest training samples, which serve both as the neural network's replay buffer and for a search of the k nearest
// neighbours.
//
// Keys are kept in pages, by age. A page that is full is split as a k-d tree would be, into blocks that each have a
// bounding box, and a search reads only the blocks whose boxes are near. One tree for all would have to change with
// each sample.

#include "math/fixed_vector.hpp"
#include "track/learn/observation.hpp"

namespace deadeye::detail {

/// Features in a byte each, which is enough to train on, and leaves room for twice as many samples. Each is `scale`
/// times the square of its code, with the code's sign, so that the small ones keep their detail.
struct PackedFeatures {
    float scale;
    std::array<std::int8_t, feature_count> codes;

    void pack(const Features& features);
    [[nodiscard]] FeatureVector unpacked() const;
};

/// A past observation, and what followed.
struct TrainingSample {
    Vec3f forward, side;  ///< The axes of its frame.
    Vec3f position;       ///< From the WorldFrame's origin.
    // The rest are in its frame.
    Vec3f velocity;
    Vec3f acceleration;
    MeanVelocities path;
    MeanVelocities residual;  ///< The path less what the regression makes of the features.
    PackedFeatures features;

    /// What the models learn: how the path differs from keeping the velocity.
    [[nodiscard]] MeanVelocities change() const { return difference(path, constant_velocity(velocity)); }
};

/// Asks for the first `size` bytes of a sample, which is seldom in the cache.
inline void prefetch_bytes(const TrainingSample* sample, std::size_t size) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < size; at += cache_line) prefetch(reinterpret_cast<const char*>(sample) + at);
}

struct KeyMatch {
    float squared_distance;  ///< To 10 bits.
    std::uint32_t sample;    ///< Its index in the store.
};

using jobs::neighbour_count;
/// Nearest first.
using KeyMatches = FixedVector<KeyMatch, neighbour_count>;

/// A ring of samples, each with two keys. Valid when zeroed.
class SampleStore {
public:
    static constexpr std::uint32_t capacity = jobs::key_page_count * jobs::KeyPage::size;
    enum KeyKind : std::uint8_t { by_motion, by_position, key_kind_count };
    static constexpr std::array<std::size_t, key_kind_count> dimensions{jobs::key_dimensions, position_key_dimensions};

    /// Returns the index of the sample, for the caller to fill in. When the store is full it is the oldest one's.
    std::uint32_t add(const SearchKey& motion_key, const SearchKey& position_key);
    [[nodiscard]] std::uint32_t size() const { return size_; }
    TrainingSample& operator[](std::uint32_t i) {
        assert(i < capacity);
        return samples_[i];
    }
    const TrainingSample& operator[](std::uint32_t i) const {
        assert(i < capacity);
        return samples_[i];
    }

    [[nodiscard]] KeyMatches nearest(KeyKind kind, const SearchKey& key) const;

private:
    friend class ModelFile;

    /// The numbers of a sample's key are `learner_block` floats apart, from here.
    float* key_of(KeyKind kind, std::uint32_t sample);
    /// For after a load, which writes all the keys in the order of their samples.
    void sort_full_pages();

    std::array<jobs::KeyTable, key_kind_count> keys_;
    std::array<TrainingSample, capacity> samples_;
    std::uint32_t size_;
    std::uint32_t next_;  ///< The index to write next. It equals `size_` until the store is full.
};

}  // namespace deadeye::detail
