#include "support/random_flight.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using enum EventKind;
constexpr std::uint16_t always = 0xFFFF;

Collider ball(const Vec3& position, double radius, const Vec3& velocity = {}, EntityId id = 1) {
    return {.position = position, .velocity = velocity, .radius = radius, .id = id};
}
Collider wall_at(double from, double to) { return box_wall({from, -5, -5}, {to, 5, 5}); }

/// Takes a tick rate and the clock time to start at.
class Hits : public ::testing::TestWithParam<std::tuple<double, double>> {
protected:
    void create(const ProjectileType& type, const std::vector<Collider>& colliders, const Level& level = {}) {
        world = *World::create({.types = {&type, 1}, .start_time = start, .level = level});
        ticks_ = 0;
        handles.clear();
        for (const Collider& collider : colliders) handles.push_back(*world.add(collider));
    }

    /// Plays on to `seconds` after the start, which the events' times count from too.
    std::vector<Event> play_to(double seconds) {
        std::vector<Event> all;
        std::array<Event, 512> events;
        while (world.time() < start + seconds) {
            const double end = static_cast<double>(ticks_ + 1) / std::get<0>(GetParam());
            ticks_ += end <= seconds;
            const Written<Event> happened = world.advance(start + std::min(end, seconds), events);
            EXPECT_OK(happened.status);
            if (!happened) break;
            all.insert(all.end(), happened.begin(), happened.end());
        }
        for (Event& event : all) event.time -= start;
        return all;
    }

    std::vector<Event> shoot(const ProjectileType& type, const std::vector<Collider>& colliders,
                             const Projectile& projectile, double seconds = 1) {
        create(type, colliders);
        shot = *world.spawn(projectile);
        return play_to(seconds);
    }

    static void expect_only(const std::vector<Event>& events, EventKind kind, double time, const Vec3& point) {
        ASSERT_EQ(events.size(), 1U);
        EXPECT_EQ(events[0].kind, kind);
        EXPECT_NEAR(events[0].time, time, 2e-9);
        EXPECT_TRUE(near(events[0].point, point, 1e-6));
    }

    double start = std::get<1>(GetParam());
    World world;
    std::vector<ColliderHandle> handles;
    ProjectileHandle shot;

private:
    int ticks_ = 0;
};
INSTANTIATE_TEST_SUITE_P(Rates, Hits,
                         ::testing::Combine(::testing::Values(20.0, 60.0, 144.0), ::testing::Values(0.0, 524'288.0)));

TEST_P(Hits, AFastShotDoesNotTunnel) {
    const auto events = shoot({}, {ball({3}, 0.25)}, {.velocity = {400}});
    expect_only(events, hit, 0.006875, {2.75});
    EXPECT_EQ(events.at(0).normal, Vec3{-1});
    EXPECT_EQ(events.at(0).velocity, Vec3{400});
    EXPECT_EQ(world.body(shot).status, Status::stale_handle);
}

TEST_P(Hits, ACrossingTargetIsNotFrozenForTheTick) {
    const double time = (0.5 - 0.1 / std::sqrt(2)) / 60;
    expect_only(shoot({}, {ball({0.5, -0.5}, 0.1, {0, 60})}, {.velocity = {60}}), hit, time, {60 * time});
}

TEST_P(Hits, AHitExactlyOnATickBoundaryComesOnce) {
    expect_only(shoot({.pierce = 5}, {ball({6}, 1)}, {.velocity = {10}}), hit, 0.5, {5});
}

TEST_P(Hits, CoverProtects) {
    expect_only(shoot({}, {ball({3}, 0.25), wall_at(2, 2.1)}, {.velocity = {400}}), wall, 0.005, {2});
}

TEST_P(Hits, AMuzzleThroughAWallHitsTheWall) {
    const auto events = shoot({}, {wall_at(0.4, 0.5)}, {.position = {0.8}, .velocity = {400}, .eye = Vec3{}});
    ASSERT_EQ(events.size(), 1U);
    EXPECT_TRUE(near(events[0].point, {0.4}, 1e-12));
    EXPECT_LT(events[0].time, 1e-5);
}

TEST_P(Hits, ARunnerIsNotHitByTheirOwnBulletUnlessAskedFor) {
    const Projectile bullet{.position = {0.6}, .velocity = {5}, .label = {.owner = 1}};
    EXPECT_TRUE(shoot({}, {ball({}, 0.5, {8})}, bullet).empty());
    expect_only(shoot({.hits_owner = true}, {ball({}, 0.5, {8})}, bullet), hit, 0.1 / 3, {0.6 + 0.5 / 3});
}

TEST_P(Hits, BouncesDoNotDependOnTheTickRateAndEndAtRest) {
    expect_only(
        shoot({.flight = {{0, 0, -10}}, .bounces = always}, {plane_wall({}, {0, 0, 1})}, {.position = {0, 0, 5}}, 1.5),
        bounce, 1, {});
    EXPECT_TRUE(near(world.body(shot)->position, {0, 0, 1.25}, 1e-8));
    const auto events = play_to(11);
    EXPECT_NEAR(events.at(0).time, 2, 1e-8);
    EXPECT_NEAR(events.at(1).time, 2.5, 1e-8);
    EXPECT_EQ(events.at(events.size() - 2).kind, rest);
    EXPECT_NEAR(events.at(events.size() - 2).time, 3, 0.05);
    expect_only({events.back()}, expire, 10, {});
}

TEST_P(Hits, FrictionStopsASlideWhereCoulombSays) {
    const auto events = shoot({.flight = {{0, 0, -10}}, .bounces = always, .restitution = 0, .friction = 0.5},
                              {box_wall({-50, -50, -1}, {50, 50, 0})}, {.velocity = {10}}, 4);
    EXPECT_EQ(events.size(), 2U);
    EXPECT_TRUE(near(world.body(shot)->position, {100 / (2 * 0.5 * 10)}, 0.02));
    EXPECT_EQ(world.body(shot)->velocity, Vec3{});
}

TEST_P(Hits, ASlideMeetsAWallWithTheSpeedThatFrictionHasLeftIt) {
    for (const double distance : {3.0, 4.7, 6.1, 8.0}) {
        const auto events = shoot({.flight = {{0, 0, -10}}, .bounces = always, .restitution = 0, .friction = 0.5},
                                  {box_wall({-50, -50, -1}, {50, 50, 0}), wall_at(distance, 9)}, {.velocity = {10}}, 2);
        ASSERT_GE(events.size(), 2U);
        ASSERT_EQ(events[1].normal, Vec3{-1});
        EXPECT_TRUE(near(events[1].velocity, {std::sqrt(100 - 2 * 0.5 * 10 * distance)}, 1e-4));
    }
}

TEST_P(Hits, ThePreviewBouncesAsTheGrenadeDoes) {
    shoot({.bounces = always, .restitution = 1}, {wall_at(5, 6)}, {.velocity = {10}});
    std::array<Vec3, 11> line;
    ASSERT_OK(world.preview({.velocity = {10}}, 1, line));
    EXPECT_TRUE(near(line.back(), {}, 1e-8));
    EXPECT_TRUE(near(world.body(shot)->position, {}, 1e-8));
}

TEST_P(Hits, EveryFlightHitsWhatAimSolvedAndMatchesItsPreview) {
    Random random(1);
    for (int i = 0; i < 60; ++i) {
        const ProjectileType type{.flight = random_flight(random),
                                  .radius = i % 2 ? 0.0 : 0.001,
                                  .bounces = always,
                                  .friction = 0.2,
                                  .tolerance = 2e-4};
        const Collider target = ball(random.level_direction() * 20, 0.002, random.in_box(3));
        const Shot solved = aim({.target = {target.position, target.velocity}, .speed = 70, .flight = type.flight});
        const auto events = shoot(type, {target}, {.velocity = solved.velocity}, 2);
        ASSERT_EQ(events.size(), 1U) << i;
        EXPECT_NEAR(events[0].time, solved.time, 2e-4);

        create(type, {plane_wall({0, 0, -1}, {0, 0, 1}), wall_at(3, 4)});
        const Projectile grenade{.velocity = Vec3{8, 0, -3} + random.in_box(2)};
        std::array<Vec3, 8> line;
        ASSERT_OK(world.preview(grenade, 1.5, line));
        shot = *world.spawn(grenade);
        play_to(1.5);
        EXPECT_TRUE(near(world.body(shot)->position, line.back(), 5e-3)) << i;
    }
}

TEST_P(Hits, RulesDecideWhatCounts) {
    const std::vector row{ball({2}, 0.5, {}, 1), ball({2.2}, 0.5, {}, 2), ball({6}, 0.5, {}, 3), ball({8}, 0.5, {}, 4)};
    const auto ids = [&](const ProjectileType& type, const std::vector<Collider>& colliders, const Vec3& from = {}) {
        std::vector<EntityId> hit_ids;
        for (const Event& event : shoot(type, colliders, {from, {10}})) hit_ids.push_back(event.id);
        return hit_ids;
    };
    using Ids = std::vector<EntityId>;
    EXPECT_EQ(ids({.pierce = 2}, row), (Ids{1, 2, 3}));
    EXPECT_EQ(ids({.arming_delay = 0.4}, row), Ids{3});
    EXPECT_EQ(ids({.mask = 2}, row), Ids{});
    EXPECT_EQ(ids({.lifetime = 0.1}, row), Ids{no_entity});
    EXPECT_EQ(ids({.pierce = 1}, row, {2.1}), (Ids{1, 2}));
    EXPECT_EQ(ids({.hits_from_inside = false}, row, {2.1}), Ids{3});
    expect_only(shoot({.bounces = always}, {wall_at(-1, 1)}, {.velocity = {10}}), wall, 0, {});
    EXPECT_TRUE(shoot({.hits_from_inside = false}, {wall_at(-1, 1)}, {.velocity = {10}}).empty());
    EXPECT_TRUE(shoot({}, {plane_wall({}, {0, 0, 1})}, {.velocity = {1, 0, 1}}).empty());
}

TEST_P(Hits, AMissileTurnsAtItsRateAndFliesOnWhenItsTargetIsGone) {
    create({.turn_rate = 1}, {ball({-1000, 1}, 1), ball({30, 30}, 0.5, {0, 3})});
    shot = *world.spawn({.velocity = {10}, .homing_target = handles[0]});
    ASSERT_OK(world.spawn({.velocity = {20}, .homing_target = handles[1]}).status);
    play_to(1);
    const Vec3 turned{10 * std::cos(1), 10 * std::sin(1)};
    EXPECT_TRUE(near(world.body(shot)->velocity, turned, 1e-9));
    ASSERT_OK(world.remove(handles[0]));
    EXPECT_EQ(play_to(5).size(), 1U);
    EXPECT_TRUE(near(world.body(shot)->velocity, turned, 1e-9));
}

TEST_P(Hits, LateShotsAreJudgedAgainstThePast) {
    create({}, {ball({10, -10}, 0.5, {0, 10})});
    play_to(1.2);
    std::array<Event, 2> events;
    EXPECT_EQ(world.hitscan({.velocity = {1}}, 100, events).size(), 0U);
    ASSERT_EQ(world.hitscan({.velocity = {1}, .time = start + 1}, 100, events).size(), 1U);
    EXPECT_TRUE(near(events[0].point, {9.5}, 1e-8));
    EXPECT_EQ(world.hitscan({{0, -9}, {1}, start + 0.1}, 100, events).size(), 0U) << "past the cap";

    ASSERT_OK(world.spawn({.velocity = {100}, .time = start + 0.905}).status);
    shot = *world.spawn({.velocity = {0, 0, 100}, .time = start + 0.9});
    expect_only(play_to(1.25), hit, 1, {9.5});
    EXPECT_NEAR(world.body(shot)->position.z, 35, 1e-7);

    ASSERT_OK(world.update(handles[0], ball({50, 50}, 0.5), true));
    play_to(1.3);
    EXPECT_EQ(world.hitscan({.velocity = {1}, .time = start + 1}, 100, events).size(), 0U) << "across a teleport";
}

TEST_P(Hits, TheHostsLevelActsAsAWall) {
    const auto floor = [](std::span<LevelRay> rays) {
        for (LevelRay& ray : rays) {
            if (ray.from.z >= 0 && ray.to.z < 0)
                ray.fraction = ray.from.z / (ray.from.z - ray.to.z), ray.normal = {0, 0, 1}, ray.id = 42;
        }
    };
    create({.flight = {{0, 0, -10}}, .bounces = 1}, {}, floor);
    for (int i = 0; i < 200; ++i) ASSERT_OK(world.spawn({.position = {i * 1e-3, 0, 5}}).status);
    const auto events = play_to(3);
    ASSERT_EQ(events.size(), 400U);
    for (std::size_t i = 0; i < 400; ++i) {
        EXPECT_EQ(events[i].kind, i < 200 ? bounce : wall);
        EXPECT_NEAR(events[i].time, i < 200 ? 1 : 2, 1e-6);
        EXPECT_EQ(events[i].id, 42U);
    }
}

TEST_P(Hits, AProjectileTrappedBetweenWallsCannotHangATick) {
    const auto events = shoot({.bounces = always, .restitution = 1}, {plane_wall({}, {1}), plane_wall({1e-9}, {-1})},
                              {{5e-10}, {1e4}}, 0.1);
    EXPECT_EQ(events.back().kind, rest);
}

TEST(World, Works2D) {
    const ProjectileType2 type{.radius = 0.5, .bounces = 1, .restitution = 1};
    World2 world = *World2::create({.types = {&type, 1}});
    const Collider2 mirror{
        .shape = Shape::box, .position = {10, 0}, .extent = {5, 0}, .rotation = 45 * degree, .wall = true};
    ASSERT_OK(world.add(mirror).status);
    ASSERT_OK(world.add({.shape = Shape::capsule, .position = {10, 8}, .radius = 1, .extent = {3, 0}}).status);
    ASSERT_OK(world.spawn({.velocity = {100, 0}}).status);
    std::array<Event2, 4> events;
    ASSERT_EQ(world.advance(1, events).size(), 2U);
    EXPECT_TRUE(near(events[1].point, {10 - std::sqrt(0.5), 7}, 1e-12));
    EXPECT_TRUE(near(events[1].normal, {0, -1}, 1e-12));
}

}  // namespace
}  // namespace deadeye::testing
