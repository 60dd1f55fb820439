#include "track/learn/recall.hpp"

#include <memory>

#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using detail::Recall;

/// Squared distances to the nearest of the latest keys, by trying them all.
std::vector<double> nearest_by_trial(std::span<const detail::Key> keys, const detail::Key& key, std::size_t parts) {
    std::vector<double> distances;
    for (const detail::Key& other : keys) {
        double sum = 0;
        for (std::size_t part = 0; part < parts; ++part) sum += std::pow(other[part] - key[part], 2);
        distances.push_back(sum);
    }
    std::ranges::sort(distances);
    distances.resize(std::min(distances.size(), detail::neighbour_count));
    return distances;
}

TEST(KeySearch, FindsTheNearestPlacesAsTheMemoryFillsAndWraps) {
    const auto recall = std::make_unique<Recall>();
    Random random(1);
    const auto any_key = [&] {
        detail::Key key;
        for (float& part : key) part = static_cast<float>(random.between(-1, 1));
        key[0] *= 10;
        return key;
    };
    std::vector<detail::Key> keys;  // By episode.
    for (std::uint32_t added = 1; added < 5 * Recall::capacity / 2; ++added) {
        const detail::Key key = any_key();
        const std::uint32_t episode = recall->add(key, key);
        keys.resize(recall->size());
        keys[episode] = key;
        if (added % 251 != 1 && added % 1024 != 0) continue;

        const detail::Key wanted = any_key();
        const std::vector<double> truth = nearest_by_trial(keys, wanted, detail::place_key_size);
        const detail::Neighbours found = recall->nearest(Recall::by_place, wanted);
        ASSERT_EQ(found.count, truth.size());
        for (std::size_t i = 0; i < found.count; ++i) {
            const std::span its_key(&keys[found.items[i].episode], 1);
            // Ranks keep 10 bits of a distance.
            ASSERT_NEAR(nearest_by_trial(its_key, wanted, detail::place_key_size)[0] / truth[i], 1, 0.002) << added;
        }
    }
}

}  // namespace
}  // namespace deadeye::testing
