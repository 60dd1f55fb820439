#include "support/test.hpp"

namespace deadeye::testing {
namespace {

TEST(WorldQueries, NeighborsAreTheTargetsInReachNearestFirst) {
    World world = *World::create();
    world.add({.position = {5, 0, 0}, .radius = 1, .id = 1});
    world.add({.shape = Shape::capsule, .position = {0, 3, 9}, .radius = 0.5, .extent = {0, 0, 10}, .id = 2});
    world.add({.shape = Shape::box, .position = {-4, -5, 0}, .extent = {1, 1, 1}, .id = 3});
    world.add({.position = {0, 0, 0.25}, .radius = 1, .id = 4, .layers = 2});
    world.add({.position = {0, 0, 6.01}, .radius = 1, .id = 5});
    world.add(plane_wall({0, 0, -1}, {0, 0, 1}));

    std::array<Neighbor, 4> room;
    const Written<Neighbor> found = world.neighbors({}, 5, room);
    const std::array<Neighbor, 4> expected{
        {{{}, 4, -0.75, {0, 0, -0.75}}, {{}, 2, 2.5, {0, 2.5, 0}}, {{}, 1, 4, {4, 0, 0}}, {{}, 3, 5, {-3, -4, 0}}}};
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        EXPECT_EQ(world.collider(found[i].collider)->id, expected[i].id);
        EXPECT_EQ(found[i].id, expected[i].id);
        EXPECT_NEAR(found[i].distance, expected[i].distance, 1e-12);
        EXPECT_TRUE(near(found[i].point, expected[i].point, 1e-12));
    }
    EXPECT_EQ(world.neighbors({}, 5, room, 2).size(), 1U);
    EXPECT_EQ(world.neighbors({}, inf, room).needed, 5U);
    EXPECT_EQ(world.neighbors({}, -1, room).status, Status::bad_radius);
    EXPECT_EQ(world.neighbors({nan}, 1, room).status, Status::bad_position);
}

TEST(WorldQueries, ThePointInsideARectangleIsNearestToASide) {
    World2 world = *World2::create();
    world.add({.shape = Shape::box, .extent = {4, 3}});
    std::array<Neighbor2, 1> room;
    ASSERT_EQ(world.neighbors({0, 1}, 0, room).size(), 1U);
    EXPECT_EQ(room[0].point, (Vec2{0, 3}));
}

TEST(WorldQueries, PreviewedEventsAreThoseThatThenHappen) {
    const ProjectileType grenade{.flight = {earth}, .bounces = 3};
    World world = *World::create({.types = {&grenade, 1}});
    world.add(plane_wall({}, {0, 0, 1}));
    world.add({.shape = Shape::box, .position = {12, 0, 0}, .velocity = {-1, 0, 0}, .extent = {1, 1, 9}, .id = 7});
    const Projectile thrown{{0, 0, 2}, {5, 0, 3}};
    std::array<Event, 8> room, tick_room;
    const std::uint64_t before = world.hash();
    const Written<Event> foreseen = world.preview_events(thrown, 3, room);
    EXPECT_EQ(world.hash(), before);
    ASSERT_EQ(foreseen.size(), 3U);
    EXPECT_NEAR(foreseen[0].time, (3 + std::sqrt(9 + 4 * 9.81)) / 9.81, 1e-9);
    EXPECT_NEAR(foreseen[2].time, 11.0 / 6, 1e-9);
    EXPECT_EQ(world.preview_events(thrown, 3, std::span(tick_room).first(2)).needed, 3U);

    world.spawn(thrown);
    std::size_t seen = 0;
    for (int tick = 1; tick <= 180; ++tick) {
        for (const Event& event : world.advance(tick / 60.0, tick_room)) {
            ASSERT_LT(seen, foreseen.size());
            EXPECT_EQ(event.kind, foreseen[seen].kind);
            EXPECT_TRUE(near(event.point, foreseen[seen++].point, grenade.tolerance));
        }
    }
    EXPECT_EQ(seen, foreseen.size());
}

TEST(WorldQueries, AnUpdatedProjectileFliesOnFromItsNewStateAndKeepsItsAge) {
    for (const Engine engine : {Engine::exact, Engine::box2d3}) {
        const ProjectileType type{.flight = {.gravity = earth, .engine = engine, .substeps = 4}, .lifetime = 3};
        World world = *World::create({.types = {&type, 1}});
        const ProjectileHandle bullet = *world.spawn({.velocity = {9, 0, 0}});
        std::array<Event, 1> room;
        world.advance(1, room);
        const Body turned{{1, 2, 3}, {0, -4, 5}};
        ASSERT_OK(world.update(bullet, turned));
        world.advance(2, room);
        EXPECT_TRUE(near(world.body(bullet)->position, fly(type.flight, turned, 1)->position, 1e-6));
        ASSERT_EQ(world.advance(4, room).size(), 1U);
        EXPECT_NEAR(room[0].time, 3, 1e-9);
    }
}

TEST(WorldQueries, AnUpdateWakesAProjectileAtRest) {
    const ProjectileType puck{.flight = {earth}, .bounces = 9, .restitution = 0, .friction = 1};
    World world = *World::create({.types = {&puck, 1}});
    world.add(plane_wall({}, {0, 0, 1}));
    const ProjectileHandle handle = *world.spawn({{0, 0, 1}});
    std::array<Event, 4> room;
    ASSERT_EQ(world.advance(1, room).items.back().kind, EventKind::rest);
    world.update(handle, {{}, {0, 0, 9.81}});
    world.advance(2, room);
    EXPECT_NEAR(world.body(handle)->position.z, 9.81 / 2, 1e-9);
}

TEST(WorldQueries, ALoopMayRemoveTheProjectileThatItHasComeTo) {
    World world = *World::create();
    Random random(1);
    std::size_t outside = 0;
    for (int i = 0; i < 1000; ++i) {
        const Vec3 position = random.in_box(1);
        outside += position.x > 0.5 ? 1 : 0;
        world.spawn({position});
    }
    const ProjectileArrays live = world.projectiles();
    for (std::size_t i = 0; i < live.handle.size(); ++i)
        ASSERT_OK(live.position.x[i] > 0.5 ? Status::ok : world.remove(live.handle[i]));
    EXPECT_EQ(world.projectiles().handle.size(), outside);
    EXPECT_GT(std::ranges::min(world.projectiles().position.x), 0.5);
}

TEST(WorldQueries, AShotFarFasterThanTheRestStopsInAWorldOfPlanesAlone) {
    World world = *World::create();
    world.add(plane_wall({5, 0, 0}, {-1, 0, 0}));
    for (int i = 0; i < 20; ++i) world.spawn({});
    world.spawn({.velocity = {1e9, 0, 0}});
    std::array<Event, 1> room;
    ASSERT_EQ(world.advance(1, room).size(), 1U);
    EXPECT_TRUE(near(room[0].point, {5, 0, 0}, 1e-6));
}

}  // namespace
}  // namespace deadeye::testing
