#include "math/quat.hpp"
#include "track/feed.hpp"

namespace deadeye::testing {
namespace {

/// Runs at the start of time, and at 524,288 s, where a float clock has long since failed.
class Smoothing : public ::testing::TestWithParam<double> {
protected:
    /// What the delayed view's interpolation gives at `time`.
    static View2 between(Snapshot2 first, Snapshot2 second, double time) {
        History2 history = *History2::create();
        first.time += GetParam(), second.time += GetParam();
        EXPECT_OK(history.record(1, first));
        EXPECT_OK(history.record(1, second));
        return *history.rewind(1, GetParam() + time);
    }
};
INSTANTIATE_TEST_SUITE_P(Clock, Smoothing, ::testing::Values(0.0, 524'288.0));

TEST_P(Smoothing, AnglesTurnTheWayTheirRatesSay) {
    EXPECT_NEAR(between({.rotation = 350 * degree, .angular_velocity = 0},
                        {.time = 0.1, .rotation = 10 * degree, .angular_velocity = 0}, 0.05)
                    .rotation,
                0, 1e-6);
    EXPECT_NEAR(between({.rotation = 0, .angular_velocity = 2700 * degree},
                        {.time = 0.1, .rotation = 270 * degree, .angular_velocity = 2700 * degree}, 0.05)
                    .rotation,
                135 * degree, 1e-6);
}

TEST_P(Smoothing, ASuddenStopIsNotOvershot) {
    for (int i = 0; i <= 100; ++i)
        EXPECT_LE(between({0, {}, Vec2{10, 0}}, {0.1, {0.1, 0}, Vec2{}}, i * 1e-3).position.x, 0.1 + 1e-15);
}

TEST_P(Smoothing, ATeleportSnapsInBothViews) {
    Feed feed({}, {.jitter = 0, .loss = 0});
    feed.start = GetParam();
    feed.truth = [](double t) { return Snapshot{.position = {t < 1 ? 0.0 : 90.0}, .epoch = t < 1 ? 0U : 1U}; };
    feed.play(2, [&] {
        const View delayed = *feed.tracker.delayed(7), present = *feed.tracker.present(7);
        ASSERT_EQ(delayed.position.x, delayed.time < GetParam() + 1 ? 0 : 90);
        ASSERT_EQ(present.position.x, 90.0 * present.epoch);
    });
    EXPECT_EQ(feed.tracker.delayed(7)->epoch, 1U);
}

TEST_P(Smoothing, SilenceBringsEveryModelToRestWithoutRunningBackwards) {
    for (const Model model : {Model::linear, Model::quadratic, Model::learned}) {
        Tracker2 tracker = *Tracker2::create({.model = model, .max_extrapolation = 1});
        ASSERT_OK(tracker.receive(1, {GetParam(), {}, Vec2{10, 0}, Vec2{-20, 0}}, GetParam()));
        double x = 0;
        for (int frame = 0; frame <= 120; ++frame) {
            ASSERT_OK(tracker.advance(GetParam() + frame / 60.0));
            ASSERT_GE(tracker.present(1)->position.x, std::exchange(x, tracker.present(1)->position.x));
        }
        for (const View2& view : {*tracker.present(1), *tracker.delayed(1)}) {
            EXPECT_TRUE(view.stale);
            EXPECT_EQ(view.velocity, Vec2{});
        }
        EXPECT_NEAR(x, model == Model::quadratic ? 2.5 : 11, 1e-6);
    }
}

TEST_P(Smoothing, AStoppedEntitySettlesExactly) {
    for (const Model model : {Model::linear, Model::quadratic, Model::learned}) {
        Feed feed({.model = model}, {.loss = 0});
        feed.start = GetParam();
        feed.play(10);
        feed.truth = [](double) { return Snapshot{0, circling(10).position, Vec3{}}; };
        feed.play(0.05);
        feed.link.options.loss = 1;
        feed.play(3);
        EXPECT_EQ(feed.tracker.present(7)->position, circling(10).position);
        EXPECT_EQ(feed.tracker.delayed(7)->position, circling(10).position);
    }
}

TEST_P(Smoothing, RewindingGivesWhatTheClientDisplayed) {
    Feed feed({}, {.jitter = 0, .loss = 0});
    feed.start = GetParam();
    History history = *History::create();
    feed.play(5, [&] {
        Snapshot snapshot = circling(feed.now);
        snapshot.time = feed.sender_time(feed.now);
        if (feed.frame % 3 == 0) history.record(7, snapshot);
        const View shown = *feed.tracker.delayed(7);
        if (feed.now > 2) {
            ASSERT_TRUE(near(history.rewind(7, shown.time)->position, shown.position, 1e-4));
            ASSERT_TRUE(near(shown.position, circling(shown.time - GetParam()).position, 1e-4));
        }
    });
}

TEST(History, StopsAtItsCapAndAtATeleport) {
    History history = *History::create({.max_rewind = 0.25});
    for (int i = 0; i <= 8; ++i) {
        ASSERT_OK(history.record(1, {i / 8.0, {i / 8.0}}));
        ASSERT_OK(history.record(2, {.time = i / 8.0, .position = {i < 7 ? 0.0 : 90.0}, .epoch = i < 7 ? 0U : 1U}));
    }
    EXPECT_EQ(history.rewind(1, 0.1)->time, 0.75);
    EXPECT_EQ(history.rewind(1, 9)->position.x, 1);
    EXPECT_EQ(history.rewind(2, 0.8)->position.x, 90);
    EXPECT_EQ(history.record(1, {0.5}), Status::time_not_later);
    EXPECT_EQ(history.rewind(3, 1).status, Status::unknown_id);
}

TEST(PresentView, CorrectionsDoNotPopUnlessTheySnap) {
    for (const Blend blend : {Blend::fade, Blend::projective, Blend::hermite, Blend::snap}) {
        Tracker tracker = *Tracker::create({.blend = blend, .max_extrapolation = 5});
        ASSERT_OK(tracker.receive(1, {.velocity = Vec3{1}, .rotation = Quat{}}, 0));
        ASSERT_OK(tracker.advance(1));
        const Quat turned = detail::rotation_by({0, 0, 1});
        ASSERT_OK(tracker.receive(1, {0.9, {0.9, 2}, Vec3{0, 3}, {}, turned, Vec3{}}, 1));
        const View corrected = *tracker.present(1);
        EXPECT_TRUE(near(corrected.position, blend == Blend::snap ? Vec3{0.9, 2.3} : Vec3{1}, 1e-12));
        EXPECT_NEAR(detail::turn_of(corrected.rotation).z, blend == Blend::snap ? 1 : 0, 1e-6);
        if (blend == Blend::hermite) {
            EXPECT_TRUE(near(corrected.velocity, {1}, 1e-12));
        }
        ASSERT_OK(tracker.advance(1.05));
        const View early = *tracker.present(1);
        ASSERT_OK(tracker.advance(1.05 + 1e-7));
        EXPECT_TRUE(near((tracker.present(1)->position - early.position) / 1e-7, early.velocity, 1e-3));
        ASSERT_OK(tracker.advance(2.9));
        EXPECT_TRUE(near(tracker.present(1)->position, {0.9, 8}, 1e-12));
    }
}

TEST(Tracker, RepeatsAndDisorderChangeNothing) {
    Tracker ordered = *Tracker::create(), shuffled = *Tracker::create();
    for (const int i : {0, 1, 2, 3, 4, 5}) ASSERT_OK(ordered.receive(1, {i * 0.05, circling(i * 0.05).position}, 0.3));
    for (const int i : {0, 3, 3, 1, 5, 4, 2, 0})
        ASSERT_OK(shuffled.receive(1, {i * 0.05, circling(i * 0.05).position}, 0.3));
    for (int frame = 0; frame < 30; ++frame) {
        for (Tracker* tracker : {&ordered, &shuffled}) ASSERT_OK(tracker->advance(0.3 + frame / 60.0));
        EXPECT_EQ(ordered.delayed(1)->position, shuffled.delayed(1)->position);
    }
}

TEST(Tracker, EntitiesComeAndGoWithinItsCapacity) {
    Tracker tracker = *Tracker::create({.max_entities = 50});
    std::map<EntityId, double> expected;
    Random random(1);
    for (int i = 0; i < 20'000; ++i) {
        const EntityId id = static_cast<EntityId>(random.below(120)) * 0x02000001U;
        if (random.chance(0.4)) {
            ASSERT_EQ(tracker.remove(id), expected.erase(id) ? Status::ok : Status::unknown_id);
        } else {
            const bool fits = expected.contains(id) || expected.size() < 50;
            ASSERT_EQ(tracker.receive(id, {i * 1.0, {i * 1.0}}, i), fits ? Status::ok : Status::full);
            if (fits) expected[id] = i;
        }
    }
    for (const auto& [id, x] : expected) EXPECT_EQ(tracker.expected(id)->start().position.x, x);
    EXPECT_EQ(Tracker().advance(0), Status::not_created);
    EXPECT_EQ(Tracker::create({.max_entities = 0}).status, Status::bad_capacity);
}

TEST(Tracker, TakesItsMemoryOnceAndWithinItsBounds) {
    const auto bytes_for = [](std::uint32_t capacity, Model model) {
        CountingAllocator memory;
        Feed feed({.max_entities = capacity, .model = model, .allocator = memory.get()});
        feed.play(quick_or_full(60, 86'400));
        EXPECT_EQ(memory.allocations, 1);
        return memory.bytes;
    };
    EXPECT_LE(bytes_for(1000, Model::linear), 1000 * 2048U);
    for (const std::uint32_t count : {1, 8, 64, 1000})
        EXPECT_LE(bytes_for(count, Model::learned), count * 7500U + 5'200'000U);
    CountingAllocator none{.allowed = 0};
    EXPECT_EQ(Tracker::create({.allocator = none.get()}).status, Status::out_of_memory);
}

TEST(SendFilter, KeepsTheReceiverWithinTheThresholds) {
    SendFilter filter{.position_threshold = 0.5, .angle_threshold = 0.3, .heartbeat = 1};
    Tracker receiver = *Tracker::create({.blend = Blend::snap, .max_extrapolation = 1.25});
    int sent = 0;
    for (int tick = 0; tick < 600; ++tick) {
        Snapshot snapshot = circling(tick / 60.0);
        snapshot.rotation = detail::rotation_by({0, 0, 2 * std::sin(snapshot.time)});
        snapshot.angular_velocity = Vec3{0, 0, 2 * std::cos(snapshot.time)};
        if (*filter.offer(snapshot)) ++sent, receiver.receive(1, snapshot, snapshot.time);
        ASSERT_OK(receiver.advance(snapshot.time));
        ASSERT_TRUE(near(receiver.present(1)->position, snapshot.position, 0.5));
        ASSERT_LE(length(detail::turn_between(receiver.present(1)->rotation, *snapshot.rotation)), 0.3);
    }
    EXPECT_NEAR(sent, 10 / std::sqrt(2 * 0.5 / 10), 2);
}

TEST(SendFilter, SendsHeartbeatsStopsAndTeleports) {
    SendFilter2 filter{.position_threshold = 100, .heartbeat = 1};
    EXPECT_TRUE(*filter.offer({0, {}, Vec2{1, 0}}));
    EXPECT_FALSE(*filter.offer({0.9, {0.9, 0}, Vec2{1, 0}}));
    EXPECT_TRUE(*filter.offer({1, {1, 0}, Vec2{1, 0}}));
    EXPECT_TRUE(*filter.offer({1.1, {1, 0}, Vec2{}}));
    EXPECT_FALSE(*filter.offer({1.2, {1, 0}, Vec2{}}));
    EXPECT_TRUE(*filter.offer({.time = 1.3, .position = {1, 0}, .epoch = 1}));
    EXPECT_EQ(filter.offer({nan}).status, Status::bad_time);
}

}  // namespace
}  // namespace deadeye::testing
