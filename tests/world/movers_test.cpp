// Slopes, and walls that move.

#include "support/meshes.hpp"
#include "support/playing.hpp"

namespace deadeye::testing {
namespace {

class Movers : public Playing {
protected:
    ProjectileType grenade{
        .flight = {earth}, .radius = 0.05, .lifetime = 99, .bounces = always, .restitution = 0.3, .friction = 0.5};

    /// A box wall, or a mesh of the same box.
    void add_wall(const Vec3& half, const Transform& at, bool is_mesh) {
        half_ = half;
        Triangles faces;
        faces.add_box(-half, half);
        wall = is_mesh ? *world.add_mesh(faces.mesh(), {at.position, {}, at.rotation}) : *world.add(box_at(at, {}));
    }
    void move_wall(const Transform& to, const Vec3& velocity = {}) {
        if (world.place(wall, {to.position, velocity, to.rotation}) != Status::ok) {
            ASSERT_OK(world.update(wall, box_at(to, velocity)));
        }
    }
    void settle_on_floor(bool is_mesh) {
        create(grenade);
        add_wall({3, 3, 0.1}, {{0, 0, -0.1}}, is_mesh);
        shot = *world.spawn({.position = {1, 0, 0.5}});
        ASSERT_EQ(play_to(2).back().kind, EventKind::rest);
    }

    ColliderHandle wall;

private:
    [[nodiscard]] Collider box_at(const Transform& at, const Vec3& velocity) const {
        return {Shape::box, at.position, velocity, 0, half_, at.rotation, no_entity, 1, true};
    }

    Vec3 half_;
};
INSTANTIATE_TEST_SUITE_P(Rates, Movers, usual_tick_rates);

TEST_P(Movers, ARestingGrenadeRidesALiftHoweverThatIsMovedAndFallsWhenItGoes) {
    for (int trial = 0; trial < 16; ++trial) {
        SCOPED_TRACE(trial);
        grenade.radius = trial % 2 == 0 ? 0.05 : 0;
        grenade.flight.engine = trial / 8 == 0 ? Engine::exact : Engine::godot;
        settle_on_floor(trial / 2 % 2 == 1);
        const bool has_velocity = trial / 4 % 2 == 1;
        const auto lift_at = [](double time) { return Vec3{std::sin(time - 2), 0, 2 * std::sin(2 * (time - 2))}; };
        const auto move = [&](double time) {
            const Vec3 velocity = (lift_at(time + 1 / GetParam()) - lift_at(time)) * GetParam();
            move_wall({lift_at(time) - Vec3{0, 0, 0.1}}, has_velocity ? velocity : Vec3{});
        };
        EXPECT_EQ(story(play_to(4, move)), "");
        const Vec3 lift = lift_at(has_velocity ? 4 : 4 - 1 / GetParam());
        EXPECT_TRUE(near(position(), lift + Vec3{1, 0, grenade.radius}, 1e-6));

        const Body released = *world.body(shot);
        world.remove(wall);
        play_to(5);
        EXPECT_TRUE(near(position(), fly(grenade.flight, released, 1)->position, 1e-6));
    }
}

TEST_P(Movers, ItSettlesOnALiftThatIsMovedByPositionAlone) {
    for (const double speed : {-1.0, 1.0, -3.0}) {
        create(grenade);
        add_wall({9, 9, 0.1}, {{0, 0, -0.1}}, false);
        shot = *world.spawn({.position = {0, 0, 1}, .velocity = {1}});
        const auto events = play_to(6, [&](double time) { move_wall({{0, 0, speed * time - 0.1}}); });
        EXPECT_EQ(phase(), ProjectilePhase::resting) << speed;
        EXPECT_LT(events.size(), 10U) << speed;
    }
}

TEST_P(Movers, AWallThatIsPutFarAwayKnocksNothingOnItsWay) {
    create({});
    add_wall({5, 0.1, 5}, {{0, 20}}, false);
    world.spawn({.velocity = {1}});
    play_to(0.5);
    move_wall({{0, -20}});
    EXPECT_EQ(story(play_to(1)), "");
}

TEST_P(Movers, AFloorThatDropsAwayLeavesItToFall) {
    for (const bool has_velocity : {false, true}) {
        settle_on_floor(false);
        play_to(2.5,
                [&](double time) { move_wall({{0, 0, -0.1 - 10 * (time - 2)}}, {0, 0, has_velocity ? -10.0 : 0}); });
        EXPECT_NEAR(position().z, 0.05 - 9.81 / 8, has_velocity ? 1e-6 : 5 / GetParam());
    }
}

TEST_P(Movers, ATurntableCarriesItAndATippingFloorLetsItSlide) {
    for (const bool is_mesh : {false, true}) {
        settle_on_floor(is_mesh);
        double angle = 0;
        play_to(3, [&](double time) { move_wall({{0, 0, -0.1}, turn_about({0, 0, 1}, angle = time - 2)}); });
        EXPECT_TRUE(near(position(), {std::cos(angle), std::sin(angle), 0.05}, 1e-6));

        settle_on_floor(is_mesh);
        const auto tip = [&](double time) {
            move_wall({{0, 0, -0.1}, turn_about({0, 1, 0}, (time - 2) * 10 * degree)});
        };
        play_to(4.5, tip);
        EXPECT_EQ(phase(), ProjectilePhase::resting) << "friction 0.5 holds up to 26.6 degrees";
        play_to(7, tip);
        EXPECT_LT(position().z, -2.5);
    }
}

TEST_P(Movers, ItWakesWhenItsFloorTeleportsShrinksOrLeavesItsMask) {
    for (int change = 0; change < 4; ++change) {
        settle_on_floor(false);
        Collider floor = *world.collider(wall);
        if (change == 0) floor.position.x = 99;
        if (change == 1) floor.extent.x = 0.5;
        if (change == 2) floor.layers = 0;
        if (change == 3) world.change(shot, {.mask = 2});
        world.update(wall, floor, change == 0);
        play_to(3);
        EXPECT_NEAR(position().z, 0.05 - 9.81 / 2, 1e-6) << change;
    }
}

TEST_P(Movers, ItLiesOnARigOnlyWhileAPartIsUnderIt) {
    enum Change { waves, crouches, steps_aside, shrinks };
    grenade.bounces_off_targets = true;
    for (const Change change : {waves, crouches, steps_aside, shrinks}) {
        SCOPED_TRACE(change);
        create(grenade);
        world.add(plane_wall({}, {0, 0, 1}));
        std::array<Part, 2> parts{{{.shape = Shape::box, .extent = {0.5, 0.5, 0.5}}, {.radius = 0.1}}};
        std::array<Transform, 2> bones{{{{0, 0, 1.5}}, {{1, 0, 1}}}};
        const ColliderHandle rig = *world.add_rig({parts}, {bones});
        shot = *world.spawn({.position = {0, 0, 2.1}});
        ASSERT_EQ(play_to(2).back().kind, EventKind::rest);

        if (change == crouches) bones[0].position.z = 0.5;
        if (change == steps_aside) bones[0].position.y = 1;
        if (change == shrinks) parts[0].extent.z = 0.25;
        ASSERT_OK(world.reshape(rig, parts));
        const std::vector<Event> events = play_to(5, [&](double time) {
            if (change == waves) bones[1].position.z = time;
            world.pose(rig, {bones});
        });
        const std::array<double, 4> tops{2, 1, 0, 1.75};
        EXPECT_TRUE(near(position(), {0, 0, tops[change] + grenade.radius}, 1e-3));
        EXPECT_EQ(phase(), ProjectilePhase::resting);
        EXPECT_EQ(events.empty(), change == waves);
    }
}

TEST_P(Movers, ItFallsWhenTheHostsFloorGoes) {
    bool has_floor = true;
    const Level floor = [&](std::span<LevelRay> rays) {
        for (LevelRay& ray : rays) {
            if (!has_floor || ray.from.z < 0 || ray.to.z >= 0) continue;
            ray.fraction = ray.from.z / (ray.from.z - ray.to.z);
            ray.normal = {0, 0, 1};
        }
    };
    create(grenade, {}, {.level = floor});
    shot = *world.spawn({.position = {0, 0, 0.5}});
    EXPECT_EQ(std::ranges::count(play_to(3), EventKind::rest, &Event::kind), 1);
    has_floor = false;
    play_to(4);
    EXPECT_LT(position().z, -3.5);
}

TEST_P(Movers, ASwingingDoorKnocksAwayWhatItMeets) {
    for (int trial = 0; trial < 4; ++trial) {
        create({.radius = trial % 2 == 0 ? 0.05 : 0, .bounces = always, .restitution = 0.5});
        add_wall({2, 0.001, 1}, {}, trial / 2 == 1);
        shot = *world.spawn({.position = {0, 1.5, 0}});
        const std::vector<Event> events =
            play_to(1, [&](double time) { move_wall({{}, turn_about({0, 0, 1}, 2 * time)}); });
        ASSERT_EQ(story(events), "bounce") << trial;
        EXPECT_TRUE(near(velocity(), {-1.5 * 2 * 1.5}, 0.5)) << trial;
    }
}

TEST_P(Movers, APushedWallSweepsARestingGrenadeAlong) {
    for (const bool has_velocity : {false, true}) {
        settle_on_floor(true);
        add_wall({0.01, 2, 1}, {}, true);
        play_to(3.5, [&](double time) { move_wall({{1.8 * (time - 2)}}, {has_velocity ? 1.8 : 0}); });
        EXPECT_GT(position().x, 2.6);
        EXPECT_GT(position().z, 0.049);
    }
}

TEST_P(Movers, AWallThatOverhangsSweepsItAlongTheFloorToo) {
    for (const double lean : {1e-5, 0.01, 0.3}) {
        for (const bool is_mesh : {false, true}) {
            settle_on_floor(true);
            add_wall({0.01, 2, 1}, {{}, turn_about({0, 1, 0}, lean)}, is_mesh);
            play_to(3.5, [&](double time) { move_wall({{1.8 * (time - 2)}, turn_about({0, 1, 0}, lean)}); });
            EXPECT_GT(position().x, 2.6) << lean;
            EXPECT_GT(position().z, 0.049) << lean;
        }
    }
}

TEST_P(Movers, APlayerWhoWalksOverItNeitherSetsItOffNorTreadsItIntoTheFloor) {
    enum Floor { plane, box, mesh, floors };
    grenade.radius = 0.1;
    grenade.restitution = ProjectileType{}.restitution;
    grenade.bounces_off_targets = true;
    Random random(static_cast<std::uint64_t>(GetParam()));
    for (int trial = 0; trial < quick_or_full(60, 1200); ++trial) {
        SCOPED_TRACE(trial);
        grenade.bounces = trial / floors % 2 == 0 ? always : 20;
        create(grenade, {}, {.max_projectiles = 1});
        if (trial % floors == plane)
            world.add(plane_wall({}, {0, 0, 1}));
        else
            add_wall({50, 50, 1}, {{0, 0, -1}}, trial % floors == mesh);
        shot = *world.spawn({.position = {0, 0, 0.11}});
        ASSERT_EQ(play_to(0.5).back().kind, EventKind::rest);

        const double speed = random.between(1, 6);
        Collider player{.shape = Shape::capsule,
                        .position = {-0.6, random.chance(0.5) ? 0 : random.between(-0.3, 0.3), 0.9},
                        .radius = 0.4,
                        .extent = {0, 0, 0.5}};
        const ColliderHandle handle = *world.add(player);
        double lowest = inf;
        const std::vector<Event> events = play_to(2, [&](double) {
            player.position.x += speed / GetParam();
            world.update(handle, player);
            if (world.body(shot)) lowest = std::min(lowest, position().z);
        });
        EXPECT_TRUE(world.body(shot)) << story(events).substr(0, 200);
        EXPECT_GT(lowest, grenade.radius - grenade.tolerance);
    }
}

TEST_P(Movers, ASlopeThatFrictionCannotHoldGivesCoulombsAcceleration) {
    const Vec3 normal{0.5, 0, std::sqrt(0.75)};
    const Vec3 uphill{-normal.z, 0, normal.x};
    for (const double friction : {0.0, 0.3, 0.57, 0.58}) {
        grenade.friction = friction;
        create(grenade);
        world.add(plane_wall({}, normal));
        shot = *world.spawn({.position = normal * 0.05, .velocity = uphill * 3});
        const std::vector<Event> events = play_to(3);
        const double climbing = 9.81 * (0.5 + friction * normal.z);
        const double falling = std::max(9.81 * (0.5 - friction * normal.z), 0.0);
        const double expected = 4.5 / climbing - falling * std::pow(3 - 3 / climbing, 2) / 2;
        EXPECT_NEAR(dot(position(), uphill), expected, 0.01) << friction;
        EXPECT_EQ(std::ranges::count(events, EventKind::rest, &Event::kind), friction > 0.577 ? 1 : 0);
    }
}

TEST_P(Movers, ASlideGoesOverAnEdgeWhereItShould) {
    grenade.radius = 0;
    grenade.friction = 0.1;
    for (const bool is_mesh : {false, true}) {
        create(grenade);
        add_wall({3, 3, 0.1}, {{0, 0, -0.1}}, is_mesh);
        shot = *world.spawn({.position = {0, 0, 1e-9}, .velocity = {5}});
        play_to(1);
        const double speed = std::sqrt(25 - 2 * 0.981 * 3);
        const double in_the_air = 1 - (5 - speed) / 0.981;
        EXPECT_TRUE(near(position(), {3 + speed * in_the_air, 0, -9.81 / 2 * in_the_air * in_the_air}, 3e-3));
    }
}

TEST_P(Movers, AGrooveOrAWallHoldsWhatASlopeCannotUntilItIsRemoved) {
    grenade.friction = 0.2;
    for (const Vec3& other : {Vec3{-0.5, 0, 0.8}, Vec3{-1}}) {
        create(grenade);
        world.add(plane_wall({}, {0.5, 0, 0.8}));
        const ColliderHandle prop = *world.add(plane_wall({}, other));
        shot = *world.spawn({.position = {-1, 0, 1}, .velocity = {0, 0.3}});
        const std::vector<Event> events = play_to(12);
        EXPECT_EQ(phase(), ProjectilePhase::resting);
        EXPECT_LT(events.size(), 60U);
        EXPECT_LT(std::abs(position().x), 0.07);
        world.remove(prop);
        play_to(14);
        EXPECT_GT(position().x, 2);
    }
}

// The door sweeps the whole floor, and brushes the walls, so it also crushes grenades against them.
TEST(SealedRoom, NoGrenadeGetsOutPastAMovingDoor) {
    std::vector<ProjectileType> types;
    for (const double radius : {0.0, 1e-4, 0.02, 0.1, 0.4}) {
        for (const double restitution : {0.3, 0.8})
            types.push_back({.flight = {earth},
                             .radius = radius,
                             .lifetime = 99,
                             .bounces = 0xFFFF,
                             .restitution = restitution,
                             .friction = 0.3});
    }
    const auto count = static_cast<std::uint32_t>(quick_or_full(200, 10'000));
    for (int trial = 0; trial < 8; ++trial) {
        World world = *World::create({.types = types, .max_projectiles = count});
        Triangles room;
        room.add_box({-4, -4, 0}, {4, 4, 4});
        room.turn_inside_out();
        if (trial % 2 == 0) world.add_mesh(room.mesh());
        for (const Vec3& axis : {Vec3{1}, Vec3{0, 1}, Vec3{0, 0, 1}}) {
            for (const double side : {-1, 1}) {
                const Vec3 half = Vec3{4.1, 4.1, 2.1} - axis * (dot(axis, Vec3{4.1, 4.1, 2.1}) - 0.05);
                const Vec3 centre = Vec3{0, 0, 2} + axis * (side * dot(axis, Vec3{4.05, 4.05, 2.05}));
                if (trial % 2 == 1) world.add(box_wall(centre - half, centre + half));
            }
        }
        Triangles panel;
        panel.add_box({-4.3, -0.05, -2}, {4.3, 0.05, 2});
        Collider box = box_wall({-4.3, -0.05, 0}, {4.3, 0.05, 4});
        const bool is_mesh = trial / 2 % 2 == 0;
        const ColliderHandle door = is_mesh ? *world.add_mesh(panel.mesh(), {box.position}) : *world.add(box);

        Random random(trial);
        for (std::uint32_t i = 0; i < count; ++i) {
            const Vec3 place{random.between(-3.5, 3.5), random.between(0.6, 3.5) * (i % 3 == 0 ? 1 : -1),
                             random.between(0.5, 3.5)};
            world.spawn({place, random.in_box(15), {}, {.type = static_cast<std::uint16_t>(i % types.size())}});
        }
        std::vector<Event> events(200 * count);
        for (int tick = 0; tick < quick_or_full(600, 3600); ++tick) {
            const double time = tick / 60.0;
            if (trial < 4) {
                box.rotation = turn_about({0, 0, 1}, 2 * time);
            } else {
                box.position.y = 4.2 * std::sin(time);
                box.velocity.y = 4.2 * (std::sin(time + 1. / 60) - std::sin(time)) * 60;
            }
            ASSERT_OK(is_mesh ? world.place(door, {box.position, box.velocity, box.rotation})
                              : world.update(door, box));
            ASSERT_OK(world.advance((tick + 1) / 60.0, events).status);
            const ProjectileArrays live = world.projectiles();
            ASSERT_EQ(live.label.size(), count) << "trial " << trial << ", tick " << tick;
            for (std::size_t i = 0; i < count; ++i) {
                const double radius = types[live.label[i].type].radius;
                const double out = std::max({std::abs(live.position.x[i]) - 4, std::abs(live.position.y[i]) - 4,
                                             std::abs(live.position.z[i] - 2) - 2});
                ASSERT_LE(out + radius, 0.005)
                    << "trial " << trial << ", tick " << tick << ", radius " << radius << " #" << live.handle[i].index;
            }
        }
    }
}

}  // namespace
}  // namespace deadeye::testing
