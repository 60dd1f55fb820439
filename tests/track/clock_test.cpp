#include "support/files.hpp"
#include "track/session.hpp"

namespace deadeye::testing {
namespace {

/// Fails unless the views are finite and the shown time has not gone back.
void expect_sound(const Session& session, double& shown) {
    const View view = *session.tracker.delayed(7);
    ASSERT_GE(view.time, std::exchange(shown, view.time));
    ASSERT_LT(length(view.position) + length(session.tracker.present(7)->position), 100);
}

class Clocks : public ::testing::TestWithParam<bool> {
protected:
    /// With the parameter, the sender's clock is a day ahead and 200 ppm fast.
    static Session session_on(lab::LinkOptions link) {
        Session session({.estimate_clock = GetParam()}, std::move(link));
        if (GetParam()) session.offset = 86'400, session.drift = 200e-6;
        return session;
    }
};
INSTANTIATE_TEST_SUITE_P(SharedOrNot, Clocks, ::testing::Bool());

TEST_P(Clocks, PlayoutIsBackToNormalTwoSecondsAfterAStall) {
    Session session = session_on({});
    double shown = -inf;
    const auto check = [&] { expect_sound(session, shown); };
    session.play(10, check);
    const double normal = session.lag();
    session.held_until = 15;
    session.play(4, check);
    EXPECT_TRUE(session.tracker.delayed(7)->stale);
    session.play(3, check);
    session.play(3, [&] { ASSERT_NEAR(session.lag(), normal, 0.03); });
    EXPECT_FALSE(session.tracker.delayed(7)->stale);
}

TEST_P(Clocks, PlayoutFollowsTheLink) {
    Session session = session_on({.latency = 0.03, .jitter = 0.002, .loss = 0});
    session.play(10);
    EXPECT_NEAR(session.lag(), 0.083, 0.005);
    session.link.options.latency = 0.7;
    session.link.options.jitter = 0.05;
    session.play(10);
    EXPECT_NEAR(session.lag(), 0.8, 0.06);
}

TEST_P(Clocks, MeasuredNetworksNeverUnsettleIt) {
    for (const char* name : {"5g_city.csv", "5g_outages.csv"}) {
        const auto file = project_file(std::string("../shared/data/networks/") + name);
        if (!file) GTEST_SKIP() << "the network traces are not beside this checkout";
        const std::vector<lab::TracePoint> trace = lab::read_trace(*file).value;
        Session session = session_on({0, 0, 0, 1, trace});
        // A stall ends when the last packet that it held up by over 0.1 s arrives.
        double shown = -inf, calm_from = 2, worst = 0;
        std::size_t next = 0, calm_frames = 0;
        session.play(trace.back().time, [&] {
            expect_sound(session, shown);
            for (; next < trace.size() && trace[next].time <= session.now; ++next) {
                const double sent_until = next + 1 < trace.size() ? trace[next + 1].time : session.now;
                if (trace[next].round_trip > 0.2)
                    calm_from = std::max(calm_from, sent_until + trace[next].round_trip / 2 + 2);
            }
            if (session.now > calm_from) ++calm_frames, worst = std::max(worst, session.lag());
        });
        EXPECT_LT(worst, 0.15) << name;
        EXPECT_GT(calm_frames, 1000U);
        EXPECT_EQ(session.refused, 0);
    }
}

TEST_P(Clocks, AbsurdSnapshotsAreRefusedAndLeaveNoTrace) {
    Session clean = session_on({}), attacked = session_on({});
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
    Session session({.estimate_clock = true, .least_latency = 0.044}, {.latency = 0.05, .jitter = 0.002});
    session.offset = 86'400, session.drift = 200e-6;
    session.play(600);
    EXPECT_NEAR(session.tracker.clock().drift, -200e-6, 30e-6);
    EXPECT_NEAR(session.tracker.present(7)->time, session.sender_time(session.now), 0.003);
}

TEST(SenderClock, AnAbsurdFirstPacketIsOutvoted) {
    for (const double absurd : {-1e9, 1e9}) {
        Session session({.estimate_clock = true});
        ASSERT_OK(session.tracker.receive(7, {absurd}, 0));
        session.play(4);
        EXPECT_TRUE(near(session.tracker.delayed(7)->position, circling(session.now - 0.17).position, 0.5));
    }
}

}  // namespace
}  // namespace deadeye::testing
