#include "track/learn/recall.hpp"

#include "math/sort.hpp"

#include <numeric>

namespace deadeye::detail {
namespace {

using jobs::KeyPage;
/// For each place in a page, the place that its key is to come from.
using KeyOrder = decltype(KeyPage::episodes);

void reorder(KeyPage& page, const KeyOrder& order) {
    std::array<float, KeyPage::size> row;
    for (std::size_t part = 0; part < jobs::key_size; ++part) {
        for (std::size_t place = 0; place < row.size(); ++place) row[place] = page.at(order[place], part);
        for (std::size_t place = 0; place < row.size(); ++place) page.at(place, part) = row[place];
    }
}

struct KeyRange {
    float low = FLT_MAX, high = -FLT_MAX;
};

KeyRange range_of(KeyPage& page, std::span<const std::uint8_t> places, std::size_t part) {
    KeyRange range;
    for (const std::uint8_t place : places)
        range = {min(range.low, page.at(place, part)), max(range.high, page.at(place, part))};
    return range;
}

/// Sorts some places by the part of the head in which their keys differ most.
void sort_by_widest_part(KeyPage& page, std::span<std::uint8_t> places) {
    std::size_t widest = 0;
    float most = 0;
    for (std::size_t part = 0; part < jobs::key_head_size; ++part) {
        const auto [low, high] = range_of(page, places, part);
        if (high - low > most) widest = part;
        most = max(most, high - low);
    }
    std::array<float, KeyPage::size> values;
    for (const std::uint8_t place : places) values[place] = page.at(place, widest);
    insertion_sort(places, [&](std::uint8_t a, std::uint8_t b) { return values[a] < values[b]; });
}

void sort_page(KeyPage& page) {
    assert(!page.is_sorted);
    const std::span<std::uint8_t> order = page.episodes;
    for (std::size_t run = KeyPage::size; run > jobs::learner_block; run /= 2) {
        for (std::size_t first = 0; first < KeyPage::size; first += run)
            sort_by_widest_part(page, order.subspan(first, run));
    }
    for (std::size_t block = 0; block < page.blocks.size(); ++block) {
        const std::span places = order.subspan(block * jobs::learner_block, jobs::learner_block);
        for (std::size_t part = 0; part < jobs::key_head_size; ++part) {
            const auto [low, high] = range_of(page, places, part);
            page.lows[part][block] = low;
            page.highs[part][block] = high;
        }
    }
    reorder(page, page.episodes);
    page.is_sorted = true;
}

/// Puts a page's keys in the order of their episodes, so that they can be replaced one by one.
void open_page(KeyPage& page) {
    if (page.is_sorted) {
        KeyOrder places;
        for (std::size_t i = 0; i < places.size(); ++i) places[page.episodes[i]] = static_cast<std::uint8_t>(i);
        reorder(page, places);
    }
    std::iota(page.episodes.begin(), page.episodes.end(), std::uint8_t{0});
    page.is_sorted = false;
}

}  // namespace

void PackedInputs::pack(const Inputs& inputs) {
    constexpr float most_steps = 127;
    const auto row = bits_as<InputRow>(inputs);
    float largest = 1e-30F;
    for (const float input : row) largest = max(abs(input), largest);
    step = largest / (most_steps * most_steps);
    for (std::size_t i = 0; i < input_count; ++i) {
        const float size = sqrt(abs(row[i]) / step) + 0.5F;
        steps[i] = static_cast<std::int8_t>(row[i] < 0 ? -size : size);
    }
}

InputRow PackedInputs::unpacked() const {
    InputRow row;
    for (std::size_t i = 0; i < input_count; ++i) {
        const auto count = static_cast<float>(steps[i]);
        row[i] = count * abs(count) * step;
    }
    return row;
}

std::uint32_t Recall::add(const Key& move_key, const Key& place_key) {
    const std::uint32_t i = next_;
    const std::uint32_t place = i % KeyPage::size;
    for (const Index index : {by_move, by_place}) {
        KeyPage& page = keys_[index][i / KeyPage::size];
        const Key& key = index == by_move ? move_key : place_key;
        if (place == 0) open_page(page);
        for (std::size_t part = 0; part < key.size(); ++part) page.at(place, part) = key[part];
        if (place + 1 == KeyPage::size) sort_page(page);
    }
    next_ = (i + 1) % capacity;
    size_ = std::min(size_ + 1, capacity);
    return i;
}

float* Recall::key_of(Index index, std::uint32_t episode) {
    KeyPage& page = keys_[index][episode / KeyPage::size];
    std::size_t place = episode % KeyPage::size;
    if (page.is_sorted)
        place = static_cast<std::size_t>(std::find(page.episodes.begin(), page.episodes.end(), place) -
                                         page.episodes.begin());
    return &page.at(place, 0);
}

void Recall::sort_full_pages() {
    for (jobs::KeyTable& table : keys_) {
        for (std::uint32_t first = 0; first < size_; first += KeyPage::size) {
            KeyPage& page = table[first / KeyPage::size];
            const bool is_being_written = first < next_ && next_ < first + KeyPage::size;
            open_page(page);
            if (!is_being_written) sort_page(page);
        }
    }
}

Neighbours Recall::nearest(Index index, const Key& key) const {
    // Alike movement is common, and the latest of it will do. A place may not have been passed for a long time.
    const std::uint32_t searched = std::min(size_, index == by_move ? capacity / 4 : capacity);
    constexpr float unranked = std::numeric_limits<float>::infinity();
    jobs::KeySearch search{.table = &keys_[index],
                           .size = size_,
                           .newest_page = (next_ + capacity - 1) % capacity / KeyPage::size,
                           .pages = (searched + KeyPage::size - 1) / KeyPage::size,
                           .key = key.data(),
                           .parts = key_sizes[index]};
    const std::span ranks = std::span(search.ranks).subspan(1);
    fill_with(ranks, unranked);
    run_job(search);
    Neighbours found;
    for (const float rank : ranks) {
        if (rank < unranked) found.push({rank, bits_as<std::uint32_t>(rank) & jobs::rank_index_mask});
    }
    return found;
}

}  // namespace deadeye::detail
