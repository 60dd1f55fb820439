#include "net/match.hpp"

#include "support/files.hpp"

namespace deadeye::testing::match {
namespace {

/// Plays a match, requires that all was answered and nothing honest refused, and prints its figures.
Tally play_honestly(const Conditions& conditions) {
    Match match(conditions);
    match.play(quick_or_full(4000, 100'000));
    const Tally& tally = match.tally;
    EXPECT_EQ(tally.counted, tally.in_time);
    EXPECT_EQ(tally.answers, tally.fired);
    std::cout << tally.fired << " shots, " << tally.fired - tally.in_time << " past the limit\n";
    for (const Tally::Hits& hits : {tally.instant, tally.flown}) {
        EXPECT_EQ(hits.answers, hits.predicted);
        std::cout << hits.predicted << " hits, " << hits.confirmed << " confirmed, " << hits.corrected << " corrected, "
                  << hits.added << " added, " << hits.too_late << " past the limit\n";
    }
    return tally;
}

double share_confirmed(const Tally::Hits& hits) {
    return static_cast<double>(hits.confirmed) / (hits.predicted - hits.too_late);
}

TEST(HonestShots, CountOverALossyLink) {
    const Tally tally = play_honestly({});
    EXPECT_GT(tally.in_time, 0.995 * tally.fired);
    EXPECT_GT(tally.instant.predicted, 1000);
    EXPECT_GT(share_confirmed(tally.instant), 0.99);
}

TEST(HonestShots, MostlyAgreeWithNoBenefitOfTheDoubt) {
    EXPECT_GT(share_confirmed(play_honestly({.tolerances = {.hit = 0}}).instant), 0.99);
}

TEST(HonestShots, CountOverMeasuredNetworks) {
    // In an outage, targets that are extrapolated through a stall are shown where they never were.
    for (const auto& [name, least] : {std::pair{"5g_city.csv", 0.99}, {"5g_outages.csv", 0.95}}) {
        const auto file = project_file(std::string("../shared/data/networks/") + name);
        if (!file) GTEST_SKIP() << "the network traces are not beside this checkout";
        const lab::LinkOptions link{0, 0, 0, 1, lab::read_trace(*file).value};
        EXPECT_GT(share_confirmed(play_honestly({.link = link}).instant), least) << name;
    }
}

}  // namespace
}  // namespace deadeye::testing::match
