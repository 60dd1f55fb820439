// Entities that are sent at different rates, come and go, stop and turn, and carry the game's own values.

#include "track/feed.hpp"

namespace deadeye::testing {
namespace {

constexpr double latency = 0.05;

/// Runs at 60 Hz. `send(frame, time)` gives what is sent, and `each(time)` follows each frame.
template <class Send, class Each>
void run_frames(Tracker& tracker, double seconds, const Send& send, const Each& each) {
    for (int frame = 0; frame < seconds * 60 && !::testing::Test::HasFailure(); ++frame) {
        const double time = frame / 60.0;
        send(frame, time);
        ASSERT_OK(tracker.advance(time + latency));
        each(time);
    }
}

TEST(Groups, SlowSendersNeverHarmFastOnes) {
    Tracker tracker = *Tracker::create({.max_entities = 201});
    const auto send = [&](int frame, double time) {
        tracker.receive(0, circling(time), time + latency);
        for (EntityId prop = 1; prop <= 200; ++prop) {
            if ((frame + prop) % 60 == 0) tracker.receive(prop, {time, {1.0 * prop}, Vec3{}}, time + latency);
        }
    };
    run_frames(tracker, 20, send, [&](double time) {
        if (time < 1) return;
        ASSERT_LT(tracker.clock().delay, latency + 0.03);
        ASSERT_TRUE(near(tracker.delayed(0)->position, circling(tracker.clock().shown_time).position, 1e-4));
    });
}

TEST(Groups, EachHasItsOwnDelayAndIsRewoundByIt) {
    constexpr std::uint32_t npc_layer = 2;
    Tracker tracker = *Tracker::create({.groups = 2});
    Scene server = *Scene::create();
    const auto body_of = [](EntityId id, double time) {
        const Snapshot truth = circling(time);
        return Collider{.position = truth.position + Vec3{0, 0, 5.0 * id},
                        .velocity = truth.velocity.value_or(Vec3{}),
                        .radius = 0.02,
                        .id = id,
                        .layers = id == 1 ? npc_layer : 1};
    };
    const std::array handles{*server.add(body_of(0, 0)), *server.add(body_of(1, 0))};
    const auto send = [&](int frame, double time) {
        if (frame > 0) server.advance(time);
        for (const std::uint8_t id : {0, 1}) {
            const Collider body = body_of(id, time);
            server.update(handles[id], body);
            if (id == 0 || frame % 15 == 0)
                tracker.receive(id, {.time = time, .position = body.position, .velocity = body.velocity, .group = id},
                                time + latency);
        }
    };
    run_frames(tracker, 20, send, [&](double time) {
        if (time < 10) return;
        ASSERT_NEAR(tracker.clock_of(0)->delay, latency + 1. / 60, 0.01);
        ASSERT_NEAR(tracker.clock_of(1)->delay, latency + 0.25, 0.02);
        const LayerTime npcs{npc_layer, tracker.clock_of(1)->shown_time};
        for (const EntityId id : {0, 1}) {
            const Vec3 shown = tracker.delayed(id)->position;
            Cast cast{.from = shown + Vec3{0, 0, 1}, .to = shown, .time = tracker.clock().shown_time};
            ASSERT_EQ(server.cast(cast).status, id == 0 ? Status::ok : Status::no_contact);
            cast.layer_times = {&npcs, 1};
            ASSERT_EQ(server.cast(cast)->id, id);
        }
    });
    EXPECT_EQ(tracker.clock_of(2).status, Status::bad_group);
    EXPECT_EQ(tracker.receive(5, {.time = 20, .group = 2}, 20), Status::bad_group);
}

TEST(Comings, ALatePacketDoesNotBringBackWhatWasRemoved) {
    Feed feed;
    feed.play(2);
    ASSERT_OK(feed.tracker.remove(7));
    feed.tracker.receive(7, circling(feed.now - 0.15), feed.now);
    EXPECT_EQ(feed.tracker.size(), 0U);
    ASSERT_OK(feed.tracker.receive(7, circling(feed.now + 0.5), feed.now + 0.6));
    EXPECT_EQ(feed.tracker.size(), 1U);
}

TEST(Comings, ANewEntityIsAbsentUntilTheDelayedViewReachesIt) {
    Tracker tracker = *Tracker::create();
    const auto send = [&](int frame, double time) {
        if (frame % 6 != 0) return;
        tracker.receive(0, circling(time), time + latency);
        if (time >= 5) tracker.receive(1, circling(time), time + latency);
    };
    int absent_frames = 0;
    run_frames(tracker, 6, send, [&](double time) {
        if (time < 5) return;
        ASSERT_EQ(tracker.delayed(1)->absent, tracker.clock().shown_time < 5);
        ASSERT_FALSE(tracker.present(1)->absent);
        absent_frames += tracker.delayed(1)->absent ? 1 : 0;
    });
    EXPECT_GE(absent_frames, 5);
}

TEST(Reckoning, AStreamOfPositionsSettlesOnItsLastIfAsked) {
    for (const bool settles : {false, true}) {
        Tracker tracker = *Tracker::create({.settles = settles});
        const auto send = [&](int frame, double time) {
            if (frame % 3 == 0 && frame <= 60) tracker.receive(0, {time, {12 * time}}, time + latency);
        };
        run_frames(tracker, 4, send, [](double) {});
        for (const View& view : {*tracker.delayed(0), *tracker.present(0)}) {
            EXPECT_EQ(std::abs(view.position.x - 12) < 1e-6, settles) << view.position;
            EXPECT_TRUE(near(view.velocity, {}, 1e-6));
        }
    }
}

TEST(Reckoning, WhatAcceleratesFromRestFalls) {
    Tracker tracker = *Tracker::create({.model = Model::quadratic, .max_extrapolation = 2});
    tracker.receive(0, {0, {0, 0, 10}, Vec3{}, earth}, 0);
    tracker.advance(0.2);
    EXPECT_TRUE(near(tracker.present(0)->position, {0, 0, 10 - 9.81 * 0.02}, 1e-6));
    EXPECT_TRUE(near(tracker.expected(0)->position(0.5), {0, 0, 10 - 9.81 / 8}, 1e-6));
}

TEST(Reckoning, TheTurningModelFollowsASteadyTurn) {
    for (const bool sends_acceleration : {false, true}) {
        Tracker tracker = *Tracker::create({.model = Model::turning});
        const auto send = [&](int frame, double time) {
            Snapshot car = circling(time);
            if (sends_acceleration) car.acceleration = -car.position;
            if (frame % 3 == 0) tracker.receive(0, car, time + latency);
        };
        run_frames(tracker, 3, send, [](double) {});
        // A straight line would be 17 m off.
        EXPECT_TRUE(near(tracker.expected(0)->position(5), circling(5).position, sends_acceleration ? 1e-3 : 0.1));
    }
}

TEST(GameValues, EachKindGoesFromOneSnapshotToTheNextInItsOwnWay) {
    const std::array<GameValue, 4> kinds{
        {{ValueKind::number}, {ValueKind::angle}, {.kind = ValueKind::cycle, .period = 0.7}, {ValueKind::state}}};
    Tracker tracker = *Tracker::create({.values = kinds});
    const auto send = [&](int frame, double time) {
        const std::array values{3 * time, std::remainder(-20 * time, 2 * pi), std::fmod(time, 0.7), std::floor(time)};
        if (frame % 3 == 0) {
            ASSERT_OK(tracker.receive(0, {.time = time, .values = values}, time + latency));
        }
    };
    std::array<double, 4> values{};
    run_frames(tracker, 5, send, [&](double time) {
        if (time < 1) return;
        const double shown = tracker.clock().shown_time;
        ASSERT_OK(tracker.delayed_values(0, values).status);
        ASSERT_NEAR(values[0], 3 * shown, 1e-9);
        ASSERT_NEAR(values[1], std::remainder(-20 * shown, 2 * pi), 1e-9);
        ASSERT_NEAR(std::remainder(values[2] - shown, 0.7), 0, 1e-9);
        ASSERT_TRUE(values[2] >= 0 && values[2] < 0.7);
        ASSERT_EQ(values[3], std::floor(shown));
    });
    ASSERT_OK(tracker.present_values(0, values).status);
    EXPECT_NEAR(values[0], 3 * 4.95, 1e-9);
    EXPECT_NEAR(values[2], std::fmod(tracker.clock().sender_time, 0.7), 1e-9);
    EXPECT_EQ(tracker.delayed_values(0, std::span(values).first(3)).status, Status::full);
    EXPECT_EQ(tracker.receive(0, {.time = 5}, 5.1), Status::bad_game_value);
}

}  // namespace
}  // namespace deadeye::testing
