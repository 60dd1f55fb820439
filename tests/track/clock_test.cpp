#include "support/files.hpp"
#include "track/feed.hpp"

namespace deadeye::testing {
namespace {

/// Fails unless the views are finite and the shown time has not gone back.
void expect_sound(const Feed& feed, double& shown) {
    const View view = *feed.tracker.delayed(7);
    ASSERT_GE(view.time, std::exchange(shown, view.time));
    ASSERT_LT(length(view.position) + length(feed.tracker.present(7)->position), 100);
}

class Clocks : public ::testing::TestWithParam<bool> {
protected:
    /// With the parameter, the sender's clock is a day ahead and 200 ppm fast.
    static Feed feed_on(lab::LinkOptions link) {
        Feed feed({.estimate_clock = GetParam()}, std::move(link));
        if (GetParam()) feed.offset = 86'400, feed.drift = 200e-6;
        return feed;
    }
};
INSTANTIATE_TEST_SUITE_P(SharedOrNot, Clocks, ::testing::Bool());

TEST_P(Clocks, PlayoutIsBackToNormalTwoSecondsAfterAStall) {
    Feed feed = feed_on({});
    double shown = -inf;
    const auto check = [&] { expect_sound(feed, shown); };
    feed.play(10, check);
    const double normal = feed.lag();
    feed.held_until = 15;
    feed.play(4, check);
    EXPECT_TRUE(feed.tracker.delayed(7)->stale);
    feed.play(3, check);
    feed.play(3, [&] { ASSERT_NEAR(feed.lag(), normal, 0.03); });
    EXPECT_FALSE(feed.tracker.delayed(7)->stale);
}

TEST_P(Clocks, PlayoutFollowsTheLink) {
    Feed feed = feed_on({.latency = 0.03, .jitter = 0.002, .loss = 0});
    feed.play(10);
    EXPECT_NEAR(feed.lag(), 0.083, 0.005);
    feed.link.options.latency = 0.7;
    feed.link.options.jitter = 0.05;
    feed.play(10);
    EXPECT_NEAR(feed.lag(), 0.8, 0.06);
}

TEST_P(Clocks, MeasuredNetworksNeverUnsettleIt) {
    for (const char* name : {"5g_city.csv", "5g_outages.csv"}) {
        const auto file = project_file(std::string("../shared/data/networks/") + name);
        if (!file) GTEST_SKIP() << "the network traces are not beside this checkout";
        const std::vector<lab::TracePoint> trace = lab::read_trace(*file).value;
        Feed feed = feed_on({0, 0, 0, 1, trace});
        // A stall ends when the last packet that it held up by over 0.1 s arrives.
        double shown = -inf, calm_from = 2, worst = 0;
        std::size_t next = 0, calm_frames = 0;
        feed.play(trace.back().time, [&] {
            expect_sound(feed, shown);
            for (; next < trace.size() && trace[next].time <= feed.now; ++next) {
                const double sent_until = next + 1 < trace.size() ? trace[next + 1].time : feed.now;
                if (trace[next].round_trip > 0.2)
                    calm_from = std::max(calm_from, sent_until + trace[next].round_trip / 2 + 2);
            }
            if (feed.now > calm_from) ++calm_frames, worst = std::max(worst, feed.lag());
        });
        EXPECT_LT(worst, 0.15) << name;
        EXPECT_GT(calm_frames, 1000U);
        EXPECT_EQ(feed.refused, 0);
    }
}

TEST_P(Clocks, AbsurdSnapshotsAreRefusedAndLeaveNoTrace) {
    Feed clean = feed_on({}), attacked = feed_on({});
    for (int second = 0; second < 10; ++second) {
        clean.play(1), attacked.play(1);
        const double now = attacked.now, time = attacked.sender_time(now);
        for (const double absurd : {nan, inf, 1e300, time + 5, time - 3600})
            EXPECT_EQ(attacked.tracker.receive(7, {absurd}, now), Status::bad_time);
        EXPECT_EQ(attacked.tracker.receive(7, {time, {nan}}, now), Status::bad_position);
        EXPECT_EQ(attacked.tracker.advance(now - 1), Status::time_not_later);
    }
    EXPECT_EQ(attacked.tracker.delayed(7)->position, clean.tracker.delayed(7)->position);
    EXPECT_EQ(attacked.tracker.present(7)->position, clean.tracker.present(7)->position);
}

TEST(SenderClock, OffsetAndDriftAreEstimated) {
    Feed feed({.estimate_clock = true, .least_latency = 0.044}, {.latency = 0.05, .jitter = 0.002});
    feed.offset = 86'400, feed.drift = 200e-6;
    feed.play(600);
    EXPECT_NEAR(feed.tracker.clock().drift, -200e-6, 30e-6);
    EXPECT_NEAR(feed.tracker.present(7)->time, feed.sender_time(feed.now), 0.003);
}

TEST(SenderClock, AnAbsurdFirstPacketIsOutvoted) {
    for (const double absurd : {-1e9, 1e9}) {
        Feed feed({.estimate_clock = true});
        ASSERT_OK(feed.tracker.receive(7, {absurd}, 0));
        feed.play(4);
        EXPECT_TRUE(near(feed.tracker.delayed(7)->position, circling(feed.now - 0.17).position, 0.5));
    }
}

}  // namespace
}  // namespace deadeye::testing
