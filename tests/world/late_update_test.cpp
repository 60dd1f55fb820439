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

TEST(LateUpdate, OneThatWouldHaveStoppedStopsInTheNextTick) {
    Twins twins({});
    twins.play_to(0.75);
    ASSERT_OK(twins.late.update_as_of(twins.shot, {{1, 3, 3}, {0, 20}}, 0.5));
    const Written<Event> events = twins.late.advance(0.8, twins.events);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].kind, EventKind::wall);
    EXPECT_TRUE(near(events[0].point, {1, 6, 3}, 1e-6));
}

TEST(LateUpdate, ATimeThatIsOutOfRangeChangesNothing) {
    Twins twins({});
    twins.play_to(0.5);
    for (const double time : {nan, -61.0}) EXPECT_EQ(twins.late.update_as_of(twins.shot, {}, time), Status::bad_time);
    EXPECT_EQ(twins.late.hash(), twins.prompt.hash());
    ASSERT_OK(twins.late.update_as_of(twins.shot, {{1, 2, 3}}, 9));
    EXPECT_EQ(twins.late.body(twins.shot)->position, (Vec3{1, 2, 3}));
}

}  // namespace
}  // namespace deadeye::testing::late_updates
