// Projectiles among meshes and rigs.

#include "support/meshes.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

class InALevel : public ::testing::Test {
protected:
    static constexpr std::uint16_t always = 0xFFFF;

    void create(const ProjectileType& type, WorldOptions options = {}) {
        options.types = {&type, 1};
        options.max_parts = 256;
        world = *World::create(options);
    }
    std::vector<Event> play(int ticks, double tick = 1. / 60) {
        std::vector<Event> all;
        for (int i = 0; i < ticks; ++i) {
            Written<Event> events;
            while ((events = world.advance(world.time() + tick, room)).status == Status::full)
                room.resize(events.needed);
            EXPECT_OK(events.status);
            all.insert(all.end(), events.begin(), events.end());
        }
        return all;
    }
    [[nodiscard]] Vec3 position(std::size_t i) const {
        const Columns<const double> all = world.projectiles().position;
        return {all.x[i], all.y[i], all.z[i]};
    }

    World world;
    std::vector<Event> room = std::vector<Event>(16);
};

TEST_F(InALevel, NothingBouncesOutOfASealedRoom) {
    Random random(1);
    for (int trial = 0; trial < quick_or_full(96, 4800); ++trial) {
        const double radius = std::array{0.0, 1e-12, 1e-4, 0.3}[trial % 4];
        const Vec3 gravity = trial / 4 % 2 == 0 ? Vec3{} : earth;
        const int walls = trial / 8 % 4;
        const Vec3 centre = Vec3{1, -2, 0.5} * std::array{0.0, 700.0, 3e6}[trial / 32 % 3];
        create({.flight = {gravity}, .radius = radius, .bounces = always, .restitution = trial % 3 == 0 ? 0.4 : 1});
        Triangles faces;
        faces.add_box(centre - Vec3{2, 2, walls == 2 ? 3.0 : 2}, centre + Vec3{2, 2, 2});
        if (walls == 1) faces.turn_inside_out();
        if (walls < 3) world.add_mesh(faces.mesh());
        if (walls == 2) world.add(plane_wall(centre - Vec3{0, 0, 2}, {0, 0, 1}));
        for (const Vec3& axis : {Vec3{1}, Vec3{0, 1}, Vec3{0, 0, 1}}) {
            // These meet only along their edges.
            const Vec3 half = Vec3{2, 2, 2} - axis * 1.75;
            for (const double side : {-2.25, 2.25}) {
                if (walls == 3) world.add(box_wall(centre + axis * side - half, centre + axis * side + half));
            }
        }
        constexpr std::size_t count = 150;
        for (std::size_t i = 0; i < count; ++i) {
            const auto coordinate = [&] {
                return random.chance(0.8) ? (random.chance(0.5) ? 2 : -2) : random.between(-2, 2);
            };
            const Vec3 from = i % 2 == 0 ? Vec3{} : random.in_box(1.5), goal{coordinate(), coordinate(), coordinate()};
            const double time = i % 4 < 2 ? 1. / 15 : random.log_between(0.01, 0.5);
            ASSERT_OK(world.spawn({centre + from, (goal - from) / time - gravity * (time / 2)}).status);
        }
        play(60);
        ASSERT_EQ(world.projectiles().label.size(), count) << trial;
        for (std::size_t i = 0; i < count; ++i) {
            const Vec3 place = position(i) - centre;
            ASSERT_LE(std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}), 2.003 - radius)
                << trial << ' ' << place;
        }
    }
}

TEST_F(InALevel, NothingBouncesOutOfACave) {
    Random random(2);
    for (int trial = 0; trial < quick_or_full(12, 600); ++trial) {
        const Flight flight{.gravity = earth,
                            .drag = trial % 3 == 1 ? 0.01 : 0,
                            .engine = trial % 3 == 2 ? Engine::godot : Engine::exact};
        create({.flight = flight,
                .radius = std::array{0.0, 5e-4, 0.2, 0.0}[trial % 4],
                .bounces = always,
                .restitution = 0.7});
        Triangles shell = cave(random, {});
        if (trial % 2 == 1) shell.turn_inside_out();
        const Placement adrift{.position = {40, 0, 9},
                               .velocity = trial % 12 < 6 ? Vec3{} : Vec3{1, 2, 0.5},
                               .rotation = {0.1, 0.5, 0.2, 0.8}};
        world.add_mesh(shell.mesh(), adrift);
        for (const Vec3& corner : shell.vertices)
            world.spawn({adrift.position, rotated(corner, adrift.rotation) * random.log_between(1, 40)});
        play(180);
        ASSERT_EQ(world.projectiles().label.size(), shell.vertices.size()) << trial;
        for (std::size_t i = 0; i < shell.vertices.size(); ++i)
            ASSERT_LE(length(position(i) - adrift.position - adrift.velocity * world.time()), 10) << trial;
    }
}

TEST_F(InALevel, WhatIsTrappedInTheTipOfAMovingSpikeStaysInside) {
    constexpr Vec3 drift{1, 2, 0.5};
    constexpr std::size_t count = 10;
    Random random(1);
    for (int trial = 0; trial < 16; ++trial) {
        create({.flight = {trial % 2 == 0 ? earth : Vec3{}},
                .radius = trial / 2 % 2 == 0 ? 0 : 5e-4,
                .bounces = always,
                .restitution = 0.7});
        const double half_width = trial / 4 % 2 == 0 ? 0.01 : 0.5;
        Triangles spike{
            .vertices = {{10, 0, 0}, {0, -half_width, -half_width}, {0, half_width, -half_width}, {0, 0, half_width}},
            .indices = {0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2}};
        if (trial >= 8) spike.turn_inside_out();
        world.add_mesh(spike.mesh(), {.velocity = drift});
        for (std::size_t i = 0; i < count; ++i)
            world.spawn({{1, 0, 0}, drift + Vec3{random.between(100, 400)} + random.in_box(2 * half_width)});
        play(20);
        ASSERT_EQ(world.projectiles().label.size(), count) << trial;
        for (std::size_t i = 0; i < count; ++i) {
            const Vec3 place = position(i) - drift * world.time();
            ASSERT_LE(std::max(std::abs(place.y), std::abs(place.z)), half_width) << trial;
        }
    }
}

TEST_F(InALevel, TheJointOfTwoFlatFacesGivesOneBounceOffTheTop) {
    for (int trial = 0; trial < 12; ++trial) {
        const double radius = std::array{0.0, 1e-9, 0.25}[trial % 3];
        create({.radius = radius, .bounces = 5, .restitution = 1});
        Triangles faces;
        for (const double x : {-4, 0}) {
            if (trial < 6) world.add(box_wall({x, -1, -1}, {x + 4, 0, 1}));
            faces.add_box({x, -1, -1}, {x + 4, 0, 1});
        }
        if (trial >= 6) world.add_mesh(faces.mesh());
        const double side = trial / 3 % 2 == 0 ? 1 : -1;
        world.spawn({{-side, 1 + radius}, {2 * side, -2}});
        const std::vector<Event> events = play(60);
        ASSERT_EQ(events.size(), 1U) << trial;
        EXPECT_TRUE(near(events[0].normal, {0, 1}, 1e-6)) << trial;
        EXPECT_TRUE(near(position(0), {side, 1 + radius}, 1e-6)) << trial;
    }
}

TEST_F(InALevel, AGrenadeBouncesAndSlidesOnATiledFloorAsOnAPlane) {
    Triangles tiles;
    for (int x = -2; x < 40; ++x) {
        for (int y = -2; y < 20; ++y) tiles.add_parallelogram({1.0 * x, 1.0 * y}, {1}, {0, 1});
    }
    for (const double radius : {0.0, 0.1}) {
        std::array<std::vector<Event>, 2> events;
        for (const bool is_tiled : {false, true}) {
            create({.flight = {earth}, .radius = radius, .bounces = always, .friction = 0.1});
            ASSERT_OK(is_tiled ? world.add_mesh(tiles.mesh()).status : world.add(plane_wall({}, {0, 0, 1})).status);
            world.spawn({{0, 0, 2}, {6, 3, 0}});
            events[is_tiled ? 1 : 0] = play(480);
        }
        ASSERT_EQ(events[1].size(), events[0].size());
        EXPECT_EQ(events[1].back().kind, EventKind::rest);
        for (std::size_t i = 0; i < events[0].size(); ++i)
            EXPECT_TRUE(near(events[1][i].point, events[0][i].point, 1e-3)) << i;
    }
}

TEST_F(InALevel, PiercingCountsEachRigOnce) {
    const std::array<Part, 2> parts{{{.radius = 0.25}, {.radius = 0.5, .material = 6}}};
    const std::array<Transform, 2> arm_first{{{{-1}}, {}}}, arm_aside{{{{0, 1}}, {}}};
    for (const double speed : {inf, 600.0, 6.0}) {
        create({.pierce = 1});
        world.add_rig({parts, 1}, {arm_first, {{3}}});
        world.add_rig({parts, 2}, {arm_aside, {{5}}});
        std::vector<Event> events = room;
        if (speed == inf) {
            events.resize(world.hitscan({.velocity = {1}}, inf, events).size());
        } else {
            world.spawn({.velocity = {speed}});
            events = play(60);
        }
        ASSERT_EQ(events.size(), 2U);
        EXPECT_EQ(std::tuple(events[0].id, events[0].part, events[0].is_final), std::tuple(1U, 0U, false));
        EXPECT_EQ(std::tuple(events[1].id, events[1].part, events[1].material, events[1].is_final),
                  std::tuple(2U, 1U, 6, true));
    }
}

TEST_F(InALevel, AVictimThatIsKnockedAlongTheShotIsNotHitAgain) {
    create({.pierce = 5});
    const ColliderHandle victim = *world.add({.position = {1}, .radius = 0.5});
    world.spawn({.velocity = {6}});
    ASSERT_EQ(play(10).size(), 1U);
    world.update(victim, {.position = {3}, .radius = 0.5});
    EXPECT_EQ(play(60).size(), 0U);
}

TEST_F(InALevel, ARiderFiresFromALiftThatIsRewoundByChoice) {
    for (const bool rewinds : {false, true}) {
        create({});
        world.add({.shape = Shape::box,
                   .position = {0, 0, -1},
                   .velocity = {0, 0, 8},
                   .extent = {2, 2, 1},
                   .wall = true,
                   .rewinds = rewinds});
        world.add({.position = {10, 0, 7.4}, .radius = 0.5});
        play(60);
        const Projectile shot{.position = {0, 0, 7.4}, .velocity = {100}, .time = world.time() - 0.2};
        ASSERT_EQ(world.hitscan(shot, 100, room).size(), 1U);
        EXPECT_EQ(room[0].kind, rewinds ? EventKind::hit : EventKind::wall);
        world.spawn(shot);
        EXPECT_EQ(play(1).at(0).kind, rewinds ? EventKind::hit : EventKind::wall);
    }
}

TEST_F(InALevel, ALateShotHitsWhatItWouldHaveOnTime) {
    Random random(3);
    std::vector<Projectile> shots(2000);
    for (std::size_t i = 0; i < shots.size(); ++i)
        shots[i] = {random.in_box(8), random.direction() * 60, random.between(0.3, 0.5), {.user = i}};
    std::array<std::vector<Event>, 2> events;
    for (const bool is_late : {false, true}) {
        create({.flight = {earth}, .radius = 0.02, .lifetime = 0.3});
        world.add_mesh(terrain(20, 2).mesh(), {.position = {0, 0, -5}});
        Random players(4);
        const std::vector<Part> parts(4, {.shape = Shape::capsule, .radius = 0.3, .extent = {0, 0, 0.3}});
        for (EntityId id = 0; id < 64; ++id) {
            const std::array<Transform, 4> bones{{{players.in_box(1)}, {players.in_box(1)}, {players.in_box(1)}, {}}};
            world.add_rig({parts, id}, {bones, {players.in_box(8)}, players.in_box(9)});
        }
        play(is_late ? 36 : 0);
        for (const Projectile& shot : shots) ASSERT_OK(world.spawn(shot).status);
        std::vector<Event>& own = events[is_late ? 1 : 0] = play(60);
        std::ranges::sort(own, {}, [](const Event& e) { return e.label.user; });
    }
    ASSERT_EQ(events[1].size(), shots.size());
    for (std::size_t i = 0; i < shots.size(); ++i) {
        const Event &on_time = events[0][i], &late = events[1][i];
        ASSERT_EQ(std::tuple(late.kind, late.id, late.part), std::tuple(on_time.kind, on_time.id, on_time.part)) << i;
        ASSERT_NEAR(late.time, on_time.time, 1e-6) << i;
    }
    EXPECT_GT(std::ranges::count(events[0], EventKind::hit, &Event::kind), 200);
}

TEST_F(InALevel, AWallThatAppearsOrStopsInAClearedPathIsMet) {
    for (const int delay : {0, 1, 5, 40, 70, 130}) {
        for (const int kind : {0, 1, 2, 3}) {
            const bool was_moving = kind % 2 == 1;
            create({}, {.history = 0});
            world.add(box_wall({0, 50, 0}, {1, 51, 1}));
            Collider wall = box_wall({149, 9, -1}, {150, 11, 1});
            wall.velocity = {0, 1};
            const ColliderHandle mover = was_moving ? *world.add(wall) : ColliderHandle{};
            world.spawn({.velocity = {60}});
            play(delay);
            wall = kind < 2 ? box_wall({149, -1, -1}, {150, 1, 1}) : plane_wall({149}, {-1});
            ASSERT_OK(was_moving ? world.update(mover, wall) : world.add(wall).status);
            EXPECT_NEAR(play(200).at(0).point.x, 149, 1e-9) << delay;
        }
    }
}

TEST_F(InALevel, FastShotsFindTheSmallTargetsOfADenseSwarm) {
    Random random(6);
    create({.lifetime = 0.1}, {.max_colliders = 3000});
    for (int i = 0; i < 3000; ++i)
        world.add({.position = random.in_box(2), .velocity = random.direction(), .radius = 0.02});
    std::vector<Event> expected;
    for (std::uint64_t i = 0; i < 500; ++i) {
        const Projectile shot{.position = random.in_box(3),
                              .velocity = random.direction() * (i % 2 == 0 ? 2000 : 2),
                              .label = {.user = i}};
        expected.push_back(world.preview_events(shot, 1, room)[0]);
        world.spawn(shot);
    }
    const std::vector<Event> events = play(10);
    ASSERT_EQ(events.size(), expected.size());
    for (const Event& event : events) ASSERT_EQ(event.collider, expected[event.label.user].collider);
    EXPECT_GT(std::ranges::count(events, EventKind::hit, &Event::kind), 10);
}

// A preview asks the trees about every chord. A tick skips most of that, by its grid and by looking ahead.
TEST_F(InALevel, TicksFindWhatPreviewsDoForAnyMixOfSizesAndSpeeds) {
    Random random(5);
    for (int trial = 0; trial < 6; ++trial) {
        create({.flight = {trial % 2 == 0 ? earth : Vec3{}},
                .radius = 0.05 * (trial % 3),
                .lifetime = 1.5,
                .hits_from_inside = false},
               {.max_colliders = 1024});
        world.add_mesh(terrain(50, 4).mesh(), {.position = {0, 0, -20}});
        for (int i = 0; i < 1000; ++i) {
            const double size = random.log_between(0.01, trial < 3 || i % 20 != 0 ? 2 : 300);
            const Vec3 velocity = random.chance(0.5) ? Vec3{} : random.direction() * random.log_between(0.1, 300);
            world.add(
                {static_cast<Shape>(i % 3), random.in_box(i < 300 ? 1 : 40), velocity, size, random.in_box(size)});
        }
        std::vector<Event> expected;
        for (std::uint64_t i = 0; i < 600; ++i) {
            const Projectile shot{.position = random.in_box(40),
                                  .velocity = random.direction() * random.log_between(1, 1000),
                                  .label = {.user = i}};
            expected.push_back(world.preview_events(shot, 2, room)[0]);
            world.spawn(shot);
        }
        int differences = 0;
        for (const Event& event : play(100)) {
            const Event& previewed = expected[event.label.user];
            differences += event.collider != previewed.collider || std::abs(event.time - previewed.time) > 0.01 ? 1 : 0;
        }
        // A curve's chords differ between the two, which can decide a graze.
        EXPECT_LE(differences, trial % 2 == 0 ? 2 : 0) << trial;
        EXPECT_EQ(world.projectiles().label.size(), 0U);
    }
}

TEST_F(InALevel, TheHostsLevelWorksBesideMeshesAndGetsNoRayWithoutLength) {
    int rays_asked = 0;
    const auto floor = [&](std::span<LevelRay> rays) {
        for (LevelRay& ray : rays) {
            ++rays_asked;
            EXPECT_NE(ray.from, ray.to);
            if (ray.from.z < 0 || ray.to.z >= 0) continue;
            ray.fraction = ray.from.z / (ray.from.z - ray.to.z);
            ray.normal = {0, 0, 1};
        }
    };
    create({.flight = {earth}, .bounces = always, .friction = 1}, {.level = floor});
    Triangles wall;
    wall.add_box({1, -5, -5}, {2, 5, 5});
    const ColliderHandle mesh = *world.add_mesh(wall.mesh());
    world.spawn({{0, 0, 1}, {10}});
    const std::vector<Event> events = play(180);
    EXPECT_EQ(events.at(0).collider, mesh);
    EXPECT_FALSE(events.at(1).collider);
    EXPECT_EQ(events.back().kind, EventKind::rest);
    rays_asked = 0;
    play(60);
    EXPECT_EQ(rays_asked, 8) << "it feels for its floor eight times a second";
}

TEST_F(InALevel, OddCallsWorkOrNameTheirCause) {
    create({}, {.history = 4});
    world.add({.position = {1e12}, .radius = 1});
    ASSERT_EQ(world.hitscan({.velocity = {1}}, inf, room).size(), 1U);
    EXPECT_NEAR(room[0].point.x, 1e12 - 1, 1e-3);
    EXPECT_EQ(world.fire({.speed = 10, .pellets = 0}, {}), Status::no_pellets);
    play(30);
    EXPECT_EQ(world.hitscan({.velocity = {1}, .time = 0.3}, 1, room).status, Status::history_too_short);
    EXPECT_EQ(world.spawn({.time = 0.3}).status, Status::history_too_short);
    void (*const nothing)(std::span<LevelRay>) = nullptr;
    EXPECT_FALSE(Level(nothing));
}

}  // namespace
}  // namespace deadeye::testing
