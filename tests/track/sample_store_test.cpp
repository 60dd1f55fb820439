#include "track/learn/sample_store.hpp"

#include <memory>

#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using detail::SampleStore;

/// Squared distances to the nearest of the latest keys, by trying them all.
std::vector<double> nearest_by_trial(std::span<const detail::SearchKey> keys, const detail::SearchKey& key,
                                     std::size_t dimensions) {
    std::vector<double> distances;
    for (const detail::SearchKey& other : keys) {
        double sum = 0;
        for (std::size_t i = 0; i < dimensions; ++i) sum += std::pow(other[i] - key[i], 2);
        distances.push_back(sum);
    }
    std::ranges::sort(distances);
    distances.resize(std::min(distances.size(), detail::neighbour_count));
    return distances;
}

TEST(KeySearch, FindsTheNearestPositionsAsTheStoreFillsAndWraps) {
    const auto store = std::make_unique<SampleStore>();
    Random random(1);
    const auto any_key = [&] {
        detail::SearchKey key;
        for (float& number : key) number = static_cast<float>(random.between(-1, 1));
        key[0] *= 10;
        return key;
    };
    std::vector<detail::SearchKey> keys;  // By sample.
    for (std::uint32_t added = 1; added < 5 * SampleStore::capacity / 2; ++added) {
        const detail::SearchKey key = any_key();
        const std::uint32_t sample = store->add(key, key);
        keys.resize(store->size());
        keys[sample] = key;
        if (added % 251 != 1 && added % 1024 != 0) continue;

        const detail::SearchKey wanted = any_key();
        const std::vector<double> truth = nearest_by_trial(keys, wanted, detail::position_key_dimensions);
        const detail::KeyMatches found = store->nearest(SampleStore::by_position, wanted);
        ASSERT_EQ(found.count, truth.size());
        for (std::size_t i = 0; i < found.count; ++i) {
            const std::span its_key(&keys[found.items[i].sample], 1);
            // Ranks keep 10 bits of a distance.
            ASSERT_NEAR(nearest_by_trial(its_key, wanted, detail::position_key_dimensions)[0] / truth[i], 1, 0.002)
                << added;
        }
    }
}

}  // namespace
}  // namespace deadeye::testing
