#include "track/learn/recall.hpp"

namespace deadeye::detail {

void PackedInputs::pack(const Inputs& inputs) {
    constexpr float most_steps = 32'000;
    const auto row = std::bit_cast<InputRow>(inputs);
    float largest = 1e-30F;
    for (const float input : row) largest = larger(abs(input), largest);
    step = largest / most_steps;
    for (std::size_t i = 0; i < input_count; ++i) steps[i] = static_cast<std::int16_t>(row[i] / step);
}

InputRow PackedInputs::unpacked() const {
    InputRow row;
    for (std::size_t i = 0; i < input_count; ++i) row[i] = static_cast<float>(steps[i]) * step;
    return row;
}

std::uint32_t Recall::add(const Key& move_key, const Key& place_key) {
    const std::uint32_t i = next_;
    for (std::size_t part = 0; part < jobs::key_size; ++part) {
        keys_[by_move].at(i, part) = move_key[part];
        keys_[by_place].at(i, part) = place_key[part];
    }
    next_ = (i + 1) % capacity;
    size_ = std::min(size_ + 1, capacity);
    return i;
}

Neighbours Recall::nearest(Index index, const Key& key) const {
    constexpr auto block = static_cast<std::uint32_t>(jobs::learner_block);
    // Alike movement is common, and the latest of it will do. A place may not have been passed for a long time.
    const std::uint32_t searched = std::min(size_, index == by_move ? capacity / 4 : capacity);
    constexpr float unranked = std::numeric_limits<float>::infinity();
    jobs::KeySearch search{.table = &keys_[index],
                           .size = size_,
                           .newest_block = (next_ + capacity - 1) % capacity / block,
                           .blocks = (searched + block - 1) / block,
                           .key = key.data(),
                           .parts = index == by_move ? key.size() : place_key_size};
    const std::span ranks = std::span(search.ranks).subspan(1);
    std::ranges::fill(ranks, unranked);
    run_job(search);
    Neighbours found;
    for (const float rank : ranks) {
        if (rank < unranked) found.push({rank, std::bit_cast<std::uint32_t>(rank) & jobs::rank_index_mask});
    }
    return found;
}

}  // namespace deadeye::detail
