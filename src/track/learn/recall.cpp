#include "track/learn/recall.hpp"

namespace deadeye::detail {

void Recall::add(const Situation& situation, const Episode& episode, const Origin& origin) {
    for (std::size_t part = 0; part < key_size; ++part) {
        keys_[by_move][next_ / block][part][next_ % block] = situation.move_key[part];
        keys_[by_place][next_ / block][part][next_ % block] = situation.place_key[part];
    }
    episodes_[next_] = episode;
    origins_[next_] = origin;
    next_ = (next_ + 1) % capacity;
    size_ = std::min(size_ + 1, capacity);
}

Neighbours Recall::nearest(Index index, const Key& key, std::uint32_t slot, double time) const {
    using N = Twin<Twin<Pack<float>>>;
    std::array<Pack<float>, key_size> wanted{};
    for (std::size_t part = 0; part < key_size; ++part) wanted[part] = Pack<float>(key[part]);

    Neighbours found;
    float worst = std::numeric_limits<float>::infinity();
    for (std::uint32_t first = 0; first < size_; first += width_of<N>) {
        const KeyBlock& keys = keys_[index][first / block];
        N sum(0);
        const auto add_parts = [&](std::size_t from, std::size_t to) {
            for (std::size_t part = from; part < to; ++part) {
                const Twin<Pack<float>> pair{wanted[part], wanted[part]};
                const N apart = load<N>(&keys[part][first % block]) - N{pair, pair};
                sum = sum + apart * apart;
            }
            return bits(sum < N(worst));
        };
        // The first parts weigh the most, and alone rule out most blocks.
        if (add_parts(0, 6) == 0) continue;
        unsigned lanes = add_parts(6, key_size);
        std::array<float, width_of<N>> distances{};
        store(distances.data(), sum);
        for (; lanes != 0; lanes &= lanes - 1) {
            const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
            const Neighbour neighbour{distances[lane], first + lane};
            if (neighbour.episode >= size_ || !(neighbour.distance < worst)) continue;
            if (const Origin& origin = origins_[neighbour.episode];
                origin.slot == slot && abs(time - origin.time) < horizons.back())
                continue;
            found.push(neighbour);
            std::size_t place = found.count - 1;
            for (; place > 0 && found.items[place - 1].distance > neighbour.distance; --place)
                found.items[place] = found.items[place - 1];
            found.items[place] = neighbour;
            if (found.count == neighbour_count) worst = found.items.back().distance;
        }
    }
    return found;
}

}  // namespace deadeye::detail
