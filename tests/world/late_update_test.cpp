#include "support/meshes.hpp"
#include "support/test.hpp"

namespace deadeye::testing::late_updates {
namespace {

/// Two worlds with the same shot. One is told of a new body at once, and the other a quarter of a second late.
struct Twins {
    explicit Twins(const ProjectileType& type) {
        for (World* world : {&prompt, &late}) {
            *world = *World::create({.types = {&type, 1}});
            world->add(box_wall({-50, 6, -50}, {50, 7, 50}));
            shot = *world->spawn({.velocity = {10}});
        }
    }

    void play_to(double end) {
        while (prompt.time() < end) {
            for (World* world : {&prompt, &late}) ASSERT_OK(world->advance(world->time() + 1. / 64, events).status);
        }
    }

    World prompt, late;
    ProjectileHandle shot;
    std::array<Event, 8> events{};
};

TEST(LateUpdate, EndsWhereAPromptOneDoes) {
    const Vec3 down{0, 0, -10};
    const Body thrown{{1, 3, 3}, {0, 20, 5}};
    for (const Flight& flight : {Flight{.gravity = down}, Flight{.gravity = down, .drag = 0.01},
                                 Flight{.gravity = down, .damping = 0.1, .engine = Engine::godot}}) {
        // It bounces off the wall in the stretch that the late world has missed.
        Twins twins({.flight = flight, .bounces = 5});
        twins.play_to(0.5);
        ASSERT_OK(twins.prompt.update(twins.shot, thrown));
        twins.play_to(0.75);
        ASSERT_OK(twins.late.update_as_of(twins.shot, thrown, 0.5));
        twins.play_to(1.5);
        EXPECT_LT(twins.prompt.body(twins.shot)->velocity.y, -5);
        EXPECT_TRUE(near(twins.late.body(twins.shot)->position, twins.prompt.body(twins.shot)->position, 1e-3));
        EXPECT_EQ(twins.late.info(twins.shot)->launch_time, 0);
    }
}

TEST(LateUpdate, OneThatHasMetASheetFromEitherSideStopsOrSticksThere) {
    for (const bool sticks : {false, true}) {
        for (const bool is_from_behind : {false, true}) {
            Twins twins({.sticks_to_walls = sticks});
            Triangles sheet;
            sheet.add_parallelogram({-9, 5, -9}, {20}, {0, 0, 30});
            if (is_from_behind) sheet.turn_inside_out();
            twins.late.add_mesh(sheet.mesh());
            twins.play_to(0.75);
            ASSERT_OK(twins.late.update_as_of(twins.shot, {{1, 3, 3}, {0, 20}}, 0.5));
            const Written<Event> events = twins.late.advance(0.8, twins.events);
            ASSERT_EQ(events.size(), 1U);
            EXPECT_EQ(events[0].kind, sticks ? EventKind::stick : EventKind::wall);
            EXPECT_TRUE(near(events[0].point, {1, 5, 3}, 1e-9));
        }
    }
}

TEST(LateUpdate, MeetsATargetWhereAndWhenAPromptOneDoes) {
    // The target crosses the x axis at 0.4 s, and is long gone when the late world hears of the shot.
    for (const bool has_level : {false, true}) {
        const auto no_walls = [](std::span<LevelRay>) {};
        std::vector<Event> hits;
        for (const int heard_in : {16, 32}) {
            World world = *World::create({.level = has_level ? Level(no_walls) : Level()});
            world.add({.position = {2, -3.2, 0}, .velocity = {0, 8, 0}, .radius = 0.4, .id = 3});
            const ProjectileHandle shot = *world.spawn({.position = {0, 0, 50}});
            std::array<Event, 8> room;
            for (int tick = 0; tick < 40; ++tick) {
                if (tick == heard_in) {
                    ASSERT_OK(world.update_as_of(shot, {{-1}, {20}}, 0.25));
                }
                for (const Event& event : world.advance((tick + 1) / 64.0, room)) hits.push_back(event);
            }
        }
        ASSERT_EQ(hits.size(), 2U);
        EXPECT_EQ(hits[1].id, 3U);
        EXPECT_NEAR(hits[1].time, 0.4 - 0.4 / std::hypot(20, 8), 1e-6);
        EXPECT_TRUE(near(hits[1].point, hits[0].point, 1e-6));
    }
}

TEST(LateUpdate, ItArmsAndExpiresByItsAge) {
    for (const double arming_delay : {0.55, 0.65}) {
        Twins twins({.lifetime = 0.7, .arming_delay = arming_delay});
        twins.late.add({.position = {3, 0, 9}, .radius = 1, .id = 3});
        twins.play_to(0.6875);
        ASSERT_OK(twins.late.update_as_of(twins.shot, {{0, 0, 9}, {40}}, 0.53125));
        const Written<Event> events = twins.late.advance(0.75, twins.events);
        ASSERT_EQ(events.size(), 1U);
        // It is in the target from 0.58125 s to 0.63125 s.
        EXPECT_EQ(events[0].kind, arming_delay < 0.6 ? EventKind::hit : EventKind::expire);
        EXPECT_NEAR(events[0].time, arming_delay < 0.6 ? 0.58125 : 0.7, 1e-9);
    }
}

TEST(LateUpdate, AnEarlyOneWaitsForItsTime) {
    const Body thrown{{1, 3, 3}, {0, 20, 5}};
    for (const Engine engine : {Flight{}.engine, Engine::godot}) {
        Twins twins({.flight = {.gravity = {0, 0, -10}, .engine = engine}, .bounces = 5});
        World& early = twins.late;
        twins.play_to(0.25);
        ASSERT_OK(early.update_as_of(twins.shot, thrown, 0.5));
        twins.play_to(0.5);
        EXPECT_EQ(early.body(twins.shot)->position, thrown.position);
        EXPECT_EQ(early.info(twins.shot)->phase, ProjectilePhase::resuming);
        ASSERT_OK(twins.prompt.update(twins.shot, thrown));
        twins.play_to(1.5);
        EXPECT_TRUE(near(early.body(twins.shot)->position, twins.prompt.body(twins.shot)->position, 1e-9));
    }
}

TEST(LateUpdate, OneThatWaitsStillExpiresOnTime) {
    Twins twins({.lifetime = 1});
    ASSERT_OK(twins.late.update_as_of(twins.shot, {{1, 2, 3}, {4}}, 5));
    const Written<Event> events = twins.late.advance(2, twins.events);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(std::tuple(events[0].kind, events[0].time), std::tuple(EventKind::expire, 1.0));
}

TEST(LateUpdate, AnUpdateBeforeTheNextTickIsAsOfTheSameTime) {
    Twins twins({});
    twins.play_to(0.75);
    ASSERT_OK(twins.late.update_as_of(twins.shot, {{}, {1}}, 0.5));
    ASSERT_OK(twins.late.update(twins.shot, {{}, {2}}));
    EXPECT_EQ(twins.late.info(twins.shot)->body_time, 0.5);
    twins.play_to(1);
    EXPECT_TRUE(near(twins.late.body(twins.shot)->position, {1, 0, 0}, 1e-12));
    EXPECT_EQ(twins.late.info(twins.shot)->body_time, 1);
}

TEST(LateUpdate, ATimeBeforeItsLaunchBecomesItsLaunch) {
    Twins twins({});
    twins.play_to(0.5);
    const ProjectileHandle young = *twins.late.spawn({.lifetime = 2});
    ASSERT_OK(twins.late.update_as_of(young, {{}, {4}}, 0.25));
    twins.play_to(1);
    EXPECT_TRUE(near(twins.late.body(young)->position, {3, 0, 0}, 1e-12));
    const ProjectileInfo info = *twins.late.info(young);
    EXPECT_EQ(std::pair(info.launch_time, info.expiry_time), std::pair(0.25, 2.5));
}

TEST(LateUpdate, ItsTimeIsHashedCopiedAndSaved) {
    const ProjectileType type{.flight = {.gravity = {0, 0, -10}, .engine = Engine::godot}, .bounces = 5};
    const Body thrown{{1, 3, 3}, {0, 20, 5}};
    for (const double time : {0.5, 0.9}) {
        Twins twins(type);
        twins.play_to(0.75);
        ASSERT_OK(twins.late.update_as_of(twins.shot, thrown, time));
        ASSERT_OK(twins.prompt.update_as_of(twins.shot, thrown, time - 1e-6));
        EXPECT_NE(twins.prompt.hash(), twins.late.hash());

        std::vector<std::uint8_t> bytes(twins.late.save({}).needed);
        World loaded = *World::create({.types = {&type, 1}});
        ASSERT_OK(loaded.load(twins.late.save(bytes)));
        ASSERT_OK(twins.prompt.copy_from(twins.late));
        for (World* world : {&twins.late, &twins.prompt, &loaded}) {
            ASSERT_EQ(world->advance(1.25, twins.events).size(), 1U);
            EXPECT_NEAR(twins.events[0].time, time + 0.15, 1e-9);
            EXPECT_EQ(world->hash(), twins.late.hash());
        }
    }
}

TEST(LateUpdate, OneThatWouldHaveStoppedStopsInTheNextTick) {
    Twins twins({});
    twins.play_to(0.75);
    ASSERT_OK(twins.late.update_as_of(twins.shot, {{1, 3, 3}, {0, 20}}, 0.5));
    const Written<Event> events = twins.late.advance(0.8, twins.events);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].kind, EventKind::wall);
    EXPECT_TRUE(near(events[0].point, {1, 6, 3}, 1e-6));
    EXPECT_NEAR(events[0].time, 0.65, 1e-9);
}

TEST(LateUpdate, ATimeThatIsOutOfRangeChangesNothing) {
    Twins twins({});
    twins.play_to(0.5);
    for (const double time : {nan, -61.0, 61.0})
        EXPECT_EQ(twins.late.update_as_of(twins.shot, {}, time), Status::bad_time);
    EXPECT_EQ(twins.late.hash(), twins.prompt.hash());
    ASSERT_OK(twins.late.update_as_of(twins.shot, {{1, 2, 3}}, 9));
    EXPECT_EQ(twins.late.body(twins.shot)->position, (Vec3{1, 2, 3}));
}

}  // namespace
}  // namespace deadeye::testing::late_updates
