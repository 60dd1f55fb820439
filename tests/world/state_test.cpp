#include "cli/support/scenario.hpp"
#include "cli/support/thread_pool.hpp"
#include "support/files.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

/// Bouncing, piercing, homing and stepped shots in a box.
World busy_world(int shots, const Allocator& allocator = {}) {
    const std::array types{
        ProjectileType{.lifetime = 0.3, .pierce = 1},
        ProjectileType{.flight = {earth}, .radius = 0.1, .bounces = 9, .friction = 0.3},
        ProjectileType{.flight = {.gravity = earth, .drag = 0.01, .engine = Engine::box2d3, .substeps = 4},
                       .bounces = 2},
        ProjectileType{.turn_rate = 3}};
    World world = *World::create({.types = types, .max_projectiles = 10'000, .allocator = allocator});
    Random random(1);
    EXPECT_OK(world.add(plane_wall({0, 0, -20}, {0, 0, 1})).status);
    ColliderHandle target;
    for (int i = 0; i < shots; ++i) {
        if (i % 100 == 0)
            target = *world.add({static_cast<Shape>(i % 3), random.in_box(20), random.in_box(5), 0.5, {0.5, 0.5, 1}});
        EXPECT_OK(world
                      .spawn({.position = random.in_box(20),
                              .velocity = random.in_box(60),
                              .label = {.type = static_cast<std::uint16_t>(i % 4)},
                              .homing_target = target})
                      .status);
    }
    return world;
}

/// Every event's time and projectile, and then the hash.
std::vector<std::pair<double, std::uint64_t>> story(World& world, int ticks, const ParallelFor& jobs = {}) {
    std::vector<std::pair<double, std::uint64_t>> told;
    std::vector<Event> events(10'000);
    for (int i = 0; i < ticks; ++i) {
        for (const Event& event : world.advance(world.time() + 1. / 60, events, jobs))
            told.emplace_back(event.time, event.projectile.index);
        told.emplace_back(0, world.spawn({.velocity = {9}, .time = world.time() - 0.1})->index);
    }
    told.emplace_back(0, world.hash());
    return told;
}

TEST(WorldState, RestoringAndReplayingGivesTheSameHash) {
    World world = busy_world(2000), saved = busy_world(300);
    story(world, 10);
    ASSERT_OK(saved.copy_from(world));
    const auto first = story(world, 20);
    EXPECT_NE(world.hash(), saved.hash());
    ASSERT_OK(world.copy_from(saved));
    EXPECT_EQ(world.hash(), saved.hash());
    EXPECT_EQ(story(world, 20), first);
    EXPECT_EQ(world.copy_from(*World::create()), Status::bad_capacity);
}

TEST(WorldThreads, AnyNumberGivesTheSameResult) {
    World alone = busy_world(9000);
    const auto expected = story(alone, 20);
    EXPECT_GT(expected.size(), 2000U);
    for (const std::size_t threads : {2, 5}) {
        cli::ThreadPool pool(threads);
        World world = busy_world(9000);
        EXPECT_EQ(story(world, 20, pool.jobs()), expected);
    }
}

TEST(WorldState, RefusalsChangeNothing) {
    World world = busy_world(2000), untouched = busy_world(2000);
    std::array<Event, 1> one;
    const Written<Event> overflow = world.advance(0.5, one);
    EXPECT_EQ(overflow.status, Status::full);
    EXPECT_TRUE(overflow.empty());
    EXPECT_EQ(world.advance(nan, one).status, Status::bad_time);
    EXPECT_EQ(world.advance(0, one).status, Status::time_not_later);
    EXPECT_EQ(world.spawn({{nan}}).status, Status::bad_position);
    EXPECT_EQ(world.spawn({.label = {.type = 4}}).status, Status::bad_projectile_type);
    EXPECT_EQ(world.spawn({.homing_target = {1, 3}}).status, Status::stale_handle);
    EXPECT_EQ(world.add({.radius = -1}).status, Status::bad_radius);
    EXPECT_EQ(world.add({.shape = Shape::plane}).status, Status::bad_shape);
    EXPECT_EQ(world.update(ColliderHandle{1, 1}, {.velocity = {inf}}), Status::bad_velocity);
    EXPECT_EQ(world.update(world.projectiles().handle[0], {{}, {nan}}), Status::bad_velocity);
    EXPECT_EQ(world.update(ProjectileHandle{}, {}), Status::stale_handle);
    EXPECT_EQ(world.fire({.speed = instant}, {}), Status::bad_speed);
    EXPECT_EQ(world.remove(ColliderHandle{}), Status::stale_handle);
    EXPECT_EQ(world.remove(ProjectileHandle{99'999, 1}), Status::stale_handle);
    EXPECT_EQ(world.hash(), untouched.hash());
    std::vector<Event> all(overflow.needed);
    EXPECT_EQ(world.advance(0.5, all).size(), all.size());

    const ProjectileType bad{.restitution = 2};
    EXPECT_EQ(World::create({.types = {&bad, 1}}).status, Status::bad_bounce);
}

TEST(WorldState, HandlesStayTrueAsOthersComeAndGo) {
    World world = *World::create({.max_projectiles = 3});
    const ProjectileHandle first = *world.spawn({{1}}), second = *world.spawn({{2}}), third = *world.spawn({{3}});
    EXPECT_EQ(world.spawn({}).status, Status::too_many_projectiles);
    ASSERT_OK(world.remove(first));
    const ProjectileHandle fourth = *world.spawn({{4}});
    EXPECT_EQ(world.body(first).status, Status::stale_handle);
    EXPECT_EQ(
        world.body(second)->position.x + 10 * world.body(third)->position.x + 100 * world.body(fourth)->position.x,
        432);
}

TEST(WorldState, AllocatesOnceAndAtMost192BytesAProjectile) {
    CountingAllocator memory, small, large;
    World world = busy_world(1000, memory.get());
    story(world, 20);
    EXPECT_EQ(memory.allocations, 1);
    const auto few = World::create({.max_projectiles = 1000, .allocator = small.get()}),
               many = World::create({.max_projectiles = 2000, .allocator = large.get()});
    EXPECT_LE(large.bytes - small.bytes, 192 * 1000U);
}

TEST(Scenario, CoverProtectsOneTargetAndNotTheOther) {
    const cli::Scenario scenario = cli::read_scenario(required_file("scenarios/cover.toml"));
    cli::ScenarioPlayer player(scenario);
    std::string log;
    while (player.tick()) {
        for (const cli::Happening& h : player.happenings())
            log += h.target == no_entity ? std::string(1, h.name()[0]) : std::to_string(h.target);
    }
    EXPECT_EQ(log, "ffw2ffw2ffw2ffw2");
}

}  // namespace
}  // namespace deadeye::testing
