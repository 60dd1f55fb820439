#include "track/learn/sample_store.hpp"

#include <numeric>

#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

using jobs::KeyPage;
/// For each index in a page, the index that its key is to come from.
using KeyOrder = decltype(KeyPage::samples);

/// Moves the keys, and leaves `samples` to the caller.
void reorder(KeyPage& page, const KeyOrder& order) {
    std::array<float, KeyPage::size> row;
    for (std::size_t dimension = 0; dimension < jobs::key_dimensions; ++dimension) {
        for (std::size_t index = 0; index < row.size(); ++index) row[index] = page.at(order[index], dimension);
        for (std::size_t index = 0; index < row.size(); ++index) page.at(index, dimension) = row[index];
    }
}

struct KeyRange {
    float low = FLT_MAX, high = -FLT_MAX;
};

KeyRange range_of(KeyPage& page, std::span<const std::uint8_t> indexes, std::size_t dimension) {
    KeyRange range;
    for (const std::uint8_t index : indexes)
        range = {min(range.low, page.at(index, dimension)), max(range.high, page.at(index, dimension))};
    return range;
}

/// Sorts some of a page's indexes by the dimension in which their keys differ most.
void sort_by_widest_dimension(KeyPage& page, std::span<std::uint8_t> indexes) {
    std::size_t widest = 0;
    float max_extent = 0;
    for (std::size_t dimension = 0; dimension < jobs::key_box_dimensions; ++dimension) {
        const auto [low, high] = range_of(page, indexes, dimension);
        if (high - low > max_extent) widest = dimension;
        max_extent = max(max_extent, high - low);
    }
    std::array<float, KeyPage::size> values;
    for (const std::uint8_t index : indexes) values[index] = page.at(index, widest);
    insertion_sort(indexes, [&](std::uint8_t a, std::uint8_t b) { return values[a] < values[b]; });
}

/// Halves the page again and again at the median of its widest dimension, down to blocks, and puts a box around each.
void sort_page(KeyPage& page) {
    assert(!page.is_sorted);
    const std::span<std::uint8_t> order = page.samples;
    for (std::size_t run = KeyPage::size; run > jobs::learner_block; run /= 2) {
        for (std::size_t first = 0; first < KeyPage::size; first += run)
            sort_by_widest_dimension(page, order.subspan(first, run));
    }
    for (std::size_t block = 0; block < page.blocks.size(); ++block) {
        const std::span indexes = order.subspan(block * jobs::learner_block, jobs::learner_block);
        for (std::size_t dimension = 0; dimension < jobs::key_box_dimensions; ++dimension) {
            const auto [low, high] = range_of(page, indexes, dimension);
            page.lows[dimension][block] = low;
            page.highs[dimension][block] = high;
        }
    }
    reorder(page, page.samples);
    page.is_sorted = true;
}

/// Puts a page's keys in the order of their samples, so that they can be replaced one by one.
void unsort_page(KeyPage& page) {
    if (page.is_sorted) {
        KeyOrder indexes;
        for (std::size_t i = 0; i < indexes.size(); ++i) indexes[page.samples[i]] = static_cast<std::uint8_t>(i);
        reorder(page, indexes);
    }
    std::iota(page.samples.begin(), page.samples.end(), std::uint8_t{0});
    page.is_sorted = false;
}

}  // namespace

void PackedFeatures::pack(const Features& features) {
    constexpr float max_code = INT8_MAX;
    const auto row = bits_as<FeatureVector>(features);
    // This keeps the scale above 0 when all the features are 0.
    constexpr float min_largest = 1e-30F;
    float largest = min_largest;
    for (const float feature : row) largest = max(abs(feature), largest);
    scale = largest / (max_code * max_code);
    for (std::size_t i = 0; i < feature_count; ++i) {
        const float size = sqrt(abs(row[i]) / scale) + 0.5F;
        codes[i] = static_cast<std::int8_t>(row[i] < 0 ? -size : size);
    }
}

FeatureVector PackedFeatures::unpacked() const {
    FeatureVector row;
    for (std::size_t i = 0; i < feature_count; ++i) {
        const auto code = static_cast<float>(codes[i]);
        row[i] = code * abs(code) * scale;
    }
    return row;
}

std::uint32_t SampleStore::add(const SearchKey& motion_key, const SearchKey& position_key) {
    assert(next_ < capacity && (size_ == capacity || next_ == size_));
    const std::uint32_t i = next_;
    const std::uint32_t index = i % KeyPage::size;
    for (const KeyKind kind : {by_motion, by_position}) {
        KeyPage& page = keys_[kind][i / KeyPage::size];
        const SearchKey& key = kind == by_motion ? motion_key : position_key;
        if (index == 0) unsort_page(page);
        for (std::size_t dimension = 0; dimension < key.size(); ++dimension) page.at(index, dimension) = key[dimension];
        if (index + 1 == KeyPage::size) sort_page(page);
    }
    next_ = (i + 1) % capacity;
    size_ = std::min(size_ + 1, capacity);
    return i;
}

float* SampleStore::key_of(KeyKind kind, std::uint32_t sample) {
    assert(sample < capacity);
    KeyPage& page = keys_[kind][sample / KeyPage::size];
    std::size_t index = sample % KeyPage::size;
    if (page.is_sorted)
        index =
            static_cast<std::size_t>(std::find(page.samples.begin(), page.samples.end(), index) - page.samples.begin());
    return &page.at(index, 0);
}

void SampleStore::sort_full_pages() {
    for (jobs::KeyTable& table : keys_) {
        for (std::uint32_t first = 0; first < size_; first += KeyPage::size) {
            KeyPage& page = table[first / KeyPage::size];
            const bool is_being_written = first < next_ && next_ < first + KeyPage::size;
            unsort_page(page);
            if (!is_being_written) sort_page(page);
        }
    }
}

KeyMatches SampleStore::nearest(KeyKind kind, const SearchKey& key) const {
    // Similar motion is common, and the latest of it will do. A position may not have been passed for a long time.
    constexpr std::uint32_t searched_by_motion = capacity / 4;
    const std::uint32_t searched = std::min(size_, kind == by_motion ? searched_by_motion : capacity);
    constexpr float unranked = std::numeric_limits<float>::infinity();
    jobs::KeySearch search{.table = &keys_[kind],
                           .size = size_,
                           .newest_page = (next_ + capacity - 1) % capacity / KeyPage::size,
                           .pages = (searched + KeyPage::size - 1) / KeyPage::size,
                           .key = key.data(),
                           .dimensions = dimensions[kind]};
    const std::span ranks = std::span(search.ranks).subspan(1);
    fill_with(ranks, unranked);
    run_job(search);
    KeyMatches found;
    for (const float rank : ranks) {
        if (rank < unranked) found.push({rank, bits_as<std::uint32_t>(rank) & jobs::rank_index_mask});
    }
    return found;
}

}  // namespace deadeye::detail
