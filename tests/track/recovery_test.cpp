// Faults of the sender's clock.

#include "track/feed.hpp"

namespace deadeye::testing {
namespace {

constexpr double time_to_recover = 3;

/// The present view is near the truth, and the delayed one is where the truth was a usual delay ago.
void expect_right(const Feed& feed) {
    const View delayed = *feed.tracker.delayed(7);
    const double lag = feed.sender_time(feed.now) - delayed.time;
    ASSERT_GT(lag, 0.1) << "at " << feed.now;
    ASSERT_LT(lag, 0.3) << "at " << feed.now;
    ASSERT_TRUE(near(delayed.position, circling(feed.now - lag).position, 0.2)) << " at " << feed.now;
    ASSERT_TRUE(near(feed.tracker.present(7)->position, circling(feed.now).position, 0.8)) << " at " << feed.now;
}

Feed feed_with_seed(std::uint64_t seed) {
    Feed feed({.estimate_clock = true, .least_latency = 0.07}, {.latency = 0.1, .jitter = 0.01, .seed = seed});
    feed.offset = 5000;
    return feed;
}

void expect_right_for_long(Feed& feed) {
    feed.play(40, [&] {
        if (!::testing::Test::HasFailure()) expect_right(feed);
    });
}

class ClockStep : public ::testing::TestWithParam<double> {};
INSTANTIATE_TEST_SUITE_P(Seconds, ClockStep, ::testing::Values(-5060, -40, -5, -1, -0.4, -0.15, 0.15, 0.4, 1, 40, 1e6));

TEST_P(ClockStep, TheViewsAreRightAgainWithinThreeSeconds) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        Feed feed = feed_with_seed(seed);
        feed.play(60);
        feed.offset += GetParam();
        feed.play(time_to_recover);
        expect_right_for_long(feed);
    }
}

TEST(SenderClock, RepeatsOfAnOldSnapshotDoNotHoldUpRecovery) {
    for (const double step : {-40.0, 2.0, 10.0, 1000.0}) {
        for (const bool is_old_one_first : {false, true}) {
            Tracker tracker = *Tracker::create({.estimate_clock = true});
            double time = 0, prop_time = 0;
            for (int tick = 0; tick <= 20 * (20 + time_to_recover); ++tick) {
                const double now = tick / 20.0;
                time = 100 + now + (now >= 20 ? step : 0);
                if (tick % 60 == 0 || prop_time > time || prop_time < time - 25) prop_time = time - 1;
                if (is_old_one_first) tracker.receive(9, {.time = prop_time}, now);
                tracker.receive(7, circling(time), now);
                if (!is_old_one_first) tracker.receive(9, {.time = prop_time}, now);
                tracker.advance(now);
            }
            EXPECT_NEAR(tracker.clock().sender_time, time, 0.01) << step << ' ' << is_old_one_first;
            EXPECT_EQ(tracker.size(), 2U);
        }
    }
}

TEST(SenderClock, TheGameTimeWaitsOutAPauseAndNeverGoesBack) {
    for (const double pause : {0.3, 5.0, 120.0}) {
        SCOPED_TRACE(pause);
        Feed feed = feed_with_seed(1);
        EXPECT_EQ(feed.tracker.game_time(), -inf);
        double latest = -inf;
        const auto expect_onward = [&] {
            EXPECT_GE(feed.tracker.game_time(), latest);
            latest = feed.tracker.game_time();
        };
        feed.play(20, expect_onward);
        const double paused_at = feed.sender_time(feed.now);
        const double loss = std::exchange(feed.link.options.loss, 1);
        feed.play(pause, expect_onward);
        EXPECT_LT(latest, paused_at + 0.6);
        feed.link.options.loss = loss;
        feed.offset -= pause;
        feed.play(time_to_recover, expect_onward);
        feed.play(5, [&] { ASSERT_NEAR(feed.tracker.game_time(), feed.sender_time(feed.now), 0.05); });
    }
}

TEST(SenderClock, APauseIsOverWithinThreeSeconds) {
    for (const double pause : {0.3, 1.0, 5.0, 29.0, 120.0}) {
        SCOPED_TRACE(pause);
        Feed feed = feed_with_seed(1);
        feed.play(60);
        const double loss = std::exchange(feed.link.options.loss, 1);
        feed.play(pause);
        feed.link.options.loss = loss;
        feed.offset -= pause;
        feed.play(time_to_recover);
        expect_right_for_long(feed);
    }
}

TEST(SenderClock, PacketsThatAreFirstReadInOneFrameDoNoHarm) {
    for (const double loading : {1.0, 3.0, 20.0}) {
        SCOPED_TRACE(loading);
        Feed feed = feed_with_seed(1);
        feed.held_until = loading;
        feed.play(loading + time_to_recover);
        expect_right_for_long(feed);
    }
}

TEST(SenderClock, ItsTimeScaleCanBeGivenAndChanged) {
    for (const double first_scale : {0.9, 2.0}) {
        Tracker tracker = *Tracker::create({.estimate_clock = true, .least_latency = 0.05, .time_scale = first_scale});
        std::multimap<int, Snapshot> in_transit;
        double game_time = 100;
        for (int frame = 0; frame < 60 * 120; ++frame) {
            const double scale = frame < 60 * 60 ? first_scale : 0.25;
            if (frame % 3 == 0) in_transit.insert({frame + 3, circling(game_time)});
            if (const auto due = in_transit.extract(frame)) {
                ASSERT_OK(tracker.receive(7, due.mapped(), frame / 60.0));
            }
            ASSERT_OK(tracker.advance(frame / 60.0));
            if (frame == 60 * 60) {
                ASSERT_OK(tracker.set_time_scale(scale));
            }
            if (frame % (60 * 60) > 60 * time_to_recover) {
                ASSERT_NEAR(tracker.clock().sender_time, game_time, 0.02) << frame;
                ASSERT_TRUE(near(tracker.present(7)->position, circling(game_time).position, 0.6)) << frame;
                ASSERT_TRUE(near(tracker.delayed(7)->position, circling(tracker.clock().shown_time).position, 0.01));
            }
            game_time += scale / 60;
        }
    }
    EXPECT_EQ(Tracker::create({.time_scale = 0}).status, Status::bad_time);
}

}  // namespace
}  // namespace deadeye::testing
