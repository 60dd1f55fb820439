// The general solver's worst cases, against the time of one flight by drag_low's baseline.

#include <algorithm>
#include <chrono>
#include <memory>

#include "bench.hpp"
#include "drag_flights.hpp"
#include "support/constructed_aim.hpp"

namespace deadeye::bench::mixes {
namespace {

using testing::ConstructedAim;

/// 10,000 requests, the quickest to solve first.
struct Ranking {
    struct Entry {
        std::unique_ptr<ConstructedAim> made;
        double seconds;
    };
    std::vector<Entry> entries;
    int refused = 0, undecided = 0;
};

const Ranking& ranking() {
    static const Ranking found = [] {
        Ranking all;
        for (int seed = 0; seed < 10'000; ++seed) {
            auto made = std::make_unique<ConstructedAim>(seed);
            // Some that are weakened can still be met. This many leave a third that cannot.
            if (seed % 15 < 7) made->weaken();
            double least = 1e9;
            Shot shot;
            for (int run = 0; run < 3; ++run) {
                const auto start = std::chrono::steady_clock::now();
                shot = aim(made->request);
                least =
                    std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
            }
            all.refused += shot ? 0 : 1;
            all.undecided += shot.status == Status::undecided ? 1 : 0;
            all.entries.push_back({std::move(made), least});
        }
        std::ranges::sort(all.entries, {}, &Ranking::Entry::seconds);
        return all;
    }();
    return found;
}

/// The request at a place in the ranking, beside a number of the baseline's flights.
Case ranked(std::size_t place, std::size_t flights) {
    const auto baseline = std::make_shared<DragFlights>(Arc::low);
    const auto shot = std::make_shared<Shot>();
    const AimRequest& request = ranking().entries[place].made->request;
    const Shot expected = aim(request);
    const auto next = std::make_shared<std::size_t>(0);
    return {.ours = [=] { *shot = aim(request); },
            .baseline =
                [=] {
                    for (std::size_t i = 0; i < flights; ++i) baseline->fly(++*next % DragFlights::count);
                },
            .check = [=] { return shot->status == expected.status && shot->time == expected.time; },
            .remark =
                [] {
                    const Ranking& all = ranking();
                    const auto microseconds = [&](std::size_t i) {
                        return std::to_string(std::lround(all.entries[i].seconds * 1e6));
                    };
                    return "median " + microseconds(5000) + " us, 90th percentile " + microseconds(9000) + " us; " +
                           std::to_string(all.refused) + " of 10000 refused, " + std::to_string(all.undecided) +
                           " of them as undecided";
                }};
}

const bool added =
    add("aim_slowest", [] { return ranked(9999, 100); }) && add("aim_p99", [] { return ranked(9899, 10); });

}  // namespace
}  // namespace deadeye::bench::mixes
