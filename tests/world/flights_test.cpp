// Thrust, curves, homing and fuses, and what a game can change in flight.

#include "support/playing.hpp"
#include "support/random_flight.hpp"

namespace deadeye::testing {
namespace {

class Flights : public Playing {};
INSTANTIATE_TEST_SUITE_P(Rates, Flights, usual_tick_rates);

TEST_P(Flights, ThrustReachesItsTopSpeedAndHoldsIt) {
    const Flight rocket{.max_speed = 53, .thrust = 40};
    const double burn = (53 - 10) / 40.0;
    const double burn_distance = 10 * burn + 20 * burn * burn;
    for (const double distance : {7.0, 120.0}) {
        create({.flight = rocket});
        world.add(plane_wall(Vec3{0.6, 0.8} * distance, {-0.6, -0.8, 0}));
        world.spawn({.velocity = {6, 8}});
        const std::vector<Event> events = play_to(4);
        ASSERT_EQ(story(events), "wall");
        const bool is_burning = distance < burn_distance;
        const double time =
            is_burning ? (std::sqrt(100 + 80 * distance) - 10) / 40 : burn + (distance - burn_distance) / 53;
        EXPECT_NEAR(events[0].time, time, 1e-9);
        EXPECT_NEAR(length(events[0].velocity), is_burning ? 10 + 40 * time : 53, 1e-8);
        EXPECT_NEAR(length(fly(rocket, {{}, {6, 8}}, time)->position), distance, 1e-9);
    }
}

TEST_P(Flights, ThrustUnderGravityAndDragFollowsAPlainSimulation) {
    const Flight rocket{.gravity = earth, .drag = 0.002, .wind = {0, 5}, .max_speed = 70, .thrust = 50};
    Body plain{{}, {3, 0, 4}};
    constexpr double step = 1e-6;
    for (int i = 0; i < 3'000'000; ++i) {
        const Vec3 before = plain.velocity;
        const Vec3 air = before - rocket.wind;
        plain.velocity += (earth - air * (0.002 * length(air)) + before * (50 / length(before))) * step;
        plain.velocity = plain.velocity * std::min(1.0, 70 / length(plain.velocity));
        plain.position += (before + plain.velocity) * (step / 2);
    }
    create({.flight = rocket});
    shot = *world.spawn({.velocity = {3, 0, 4}});
    play_to(3);
    EXPECT_TRUE(near(position(), plain.position, 1e-3));
    EXPECT_TRUE(near(fly(rocket, {{}, {3, 0, 4}}, 3)->position, plain.position, 1e-3));
}

TEST_P(Flights, EveryFlightFliesAsFlySaysWithOrWithoutHoming) {
    Random random(2);
    for (int i = 0; i < 120; ++i) {
        ProjectileType type{.flight = random_flight(random), .turn_rate = i % 2 == 0 ? 0 : 1.0};
        if (i % 3 == 0) type.flight.thrust = random.between(0, 80);
        if (i % 5 == 0) type.flight.max_speed = random.between(20, 200);
        // At the end of a second it must be at the end of a tick of its own.
        type.flight.tick_rate = type.flight.engine == Engine::exact ? std::array{4.0, 10.0, 60.0}[random.below(3)] : 50;
        const Body launch{{}, random.direction() * random.log_between(5, 900)};
        create(type);
        shot = *world.spawn({.velocity = launch.velocity});
        std::array<Vec3, 2> preview;
        world.preview({.velocity = launch.velocity}, 1, preview);
        play_to(1);
        EXPECT_TRUE(near(position(), fly(type.flight, launch, 1)->position, 1e-3)) << i;
        EXPECT_TRUE(near(position(), preview[1], 1e-4)) << i;
    }
}

TEST_P(Flights, ACurvingShotFliesACircle) {
    create({.curve = {0, 0, 2}});
    shot = *world.spawn({.velocity = {10, 0, 1}});
    play_to(2);
    EXPECT_TRUE(near(position(), {5 * std::sin(4), 5 - 5 * std::cos(4), 2}, 1e-6));
}

TEST_P(Flights, ASpeedCurveStopsAShotAndSendsItOnThroughABounce) {
    const std::array<SpeedKey, 4> keys{{{0.5, 1}, {1, 0}, {1.5, 0}, {2, 3}}};
    create({.bounces = 1, .restitution = 1, .speed_curve = keys});
    world.add(plane_wall({10, 0, 0}, {-1, 0, 0}));
    shot = *world.spawn({.velocity = {8, 6}});
    play_to(1.25);
    EXPECT_TRUE(near(position(), Vec3{8, 6} * 0.75, 1e-5));
    EXPECT_EQ(velocity(), Vec3{});
    EXPECT_EQ(story(play_to(3)), "bounce");
    EXPECT_TRUE(near(position(), {20 - 8 * 4.5, 6 * 4.5}, 1e-4));
}

TEST_P(Flights, LeadingHitsWhatPursuitOrbitsOrTrails) {
    const auto time_to_hit = [&](Guidance guidance, const Collider& target) {
        create({.turn_rate = 2, .guidance = guidance});
        world.spawn({.velocity = {20}, .homing_target = *world.add(target)});
        const Event last = play_to(10.5).at(0);
        return last.kind == EventKind::hit ? last.time : inf;
    };
    EXPECT_EQ(time_to_hit(Guidance::pursuit, {.position = {0, 8}, .radius = 0.5}), inf);
    Random random(1);
    for (int i = 0; i < 40; ++i) {
        const Collider target{
            .position = i == 0 ? Vec3{0, 8} : random.in_box(15), .velocity = random.in_box(i % 2 * 5), .radius = 0.3};
        EXPECT_LT(time_to_hit(Guidance::lead, target), 8) << i;
    }
    const Collider crossing{.position = {60}, .velocity = {0, 16}, .radius = 0.5};
    EXPECT_NEAR(time_to_hit(Guidance::lead, crossing), 60 / 12.0, 0.15);
    EXPECT_GT(time_to_hit(Guidance::pursuit, crossing), 7);
}

TEST_P(Flights, HomingWaitsForItsDelayAndNeedsItsTargetInItsCone) {
    for (const double side : {50.0, 150.0}) {
        create({.turn_rate = 1, .lock_cone = 45 * degree, .homing_delay = 0.5});
        shot = *world.spawn({.velocity = {10}, .homing_target = *world.add({.position = {105, side}})});
        play_to(0.5);
        EXPECT_EQ(velocity().y, 0);
        play_to(0.75);
        EXPECT_NEAR(std::atan2(velocity().y, velocity().x), side < 100 ? 0.25 : 0, 1e-9);
    }
}

TEST_P(Flights, AFuseGoesOffAtItsDistanceOnceArmed) {
    create({.arming_delay = 0.5, .fuse_radius = 2});
    world.add({.position = {1, 1}, .radius = 0.5, .id = 1});
    world.add({.position = {10, 1.5}, .radius = 0.5, .id = 2});
    world.add(box_wall({0, -1.2, -1}, {20, -1, 1}));
    world.spawn({.velocity = {10}});
    const std::vector<Event> events = play_to(2);
    ASSERT_EQ(story(events), "proximity");
    EXPECT_TRUE(near(events[0].point, {8}, 1e-9));
    EXPECT_EQ(std::pair(events[0].id, events[0].is_final), std::pair(2U, true));
}

TEST_P(Flights, AShieldReflectsARocketThatHasAFuseAndItsNewOwnerIsNoLongerItsTarget) {
    const ContactRule shield = [](const Event&, Reaction) { return Reaction{ReactionKind::bounce, 1}; };
    create({.turn_rate = 1, .fuse_radius = 2}, {}, {.contact_rule = shield});
    shot = *world.spawn({.velocity = {10}, .homing_target = *world.add({.position = {5.5}, .radius = 1, .id = 2})});
    EXPECT_EQ(story(play_to(0.5)), "bounce");
    world.change(shot, {.owner = 2});
    EXPECT_FALSE(world.info(shot)->homing_target);
}

TEST_P(Flights, AStuckOrRestingMineWaitsForATarget) {
    for (const bool sticks : {false, true}) {
        create({.flight = {earth},
                .bounces = sticks ? std::uint16_t{0} : always,
                .friction = 1,
                .sticks_to_walls = true,
                .fuse_radius = 1});
        world.add(plane_wall({}, {0, 0, 1}));
        world.add({.position = {-9.5}, .velocity = {2}, .radius = 0.5});
        world.spawn({.position = {0, 0, 0.2}});
        const Event last = play_to(6).back();
        EXPECT_EQ(last.kind, EventKind::proximity);
        EXPECT_NEAR(last.time, 4, 1e-6);
    }
}

TEST_P(Flights, AShotThatComesBackHitsAgain) {
    create({.pierce = 3});
    world.add({.position = {5}, .radius = 0.5});
    shot = *world.spawn({.velocity = {10}});
    EXPECT_EQ(story(play_to(1)), "hit");
    world.update(shot, {position(), {-10}});
    EXPECT_EQ(story(play_to(2)), "hit");

    create({.pierce = 3, .turn_rate = 6, .guidance = Guidance::lead});
    world.spawn({.velocity = {10}, .homing_target = *world.add({.position = {5}, .radius = 0.5})});
    EXPECT_EQ(story(play_to(9)), "hit hit hit hit");
}

TEST_P(Flights, AKnockDuringAPauseIsNotScaledUp) {
    const std::array<SpeedKey, 4> keys{{{0, 1}, {0.5, 0.01}, {1, 0.01}, {1.5, 1}}};
    create({.bounces = always, .restitution = 1, .speed_curve = keys});
    world.add({.shape = Shape::box, .position = {2.5, -1.6}, .velocity = {0, 2}, .extent = {1, 0.1, 1}, .wall = true});
    shot = *world.spawn({.velocity = {10}});
    EXPECT_FALSE(play_to(2).empty());
    EXPECT_NEAR(length(velocity()), 10, 0.01);
}

TEST_P(Flights, AParriedShotHitsItsShooter) {
    create({.pierce = 1});
    world.add({.radius = 0.5, .id = 1});
    world.add({.position = {5}, .radius = 0.5, .id = 2, .layers = 2});
    shot = *world.spawn({.velocity = {8}, .label = {.owner = 1}, .mask = 1});
    EXPECT_EQ(story(play_to(1)), "");
    ASSERT_OK(world.update(shot, {position(), {-8}}));
    ASSERT_OK(world.change(shot, {.lifetime = 2.5, .mask = 3, .owner = 2}));
    const std::vector<Event> events = play_to(3);
    ASSERT_EQ(story(events), "hit expire");
    EXPECT_EQ(std::tuple(events[0].id, events[0].label.owner, events[1].time), std::tuple(1U, 2U, 2.5));
}

TEST_P(Flights, ALifetimeIsSetForOneProjectileAndMayBeCutShort) {
    create({});
    world.spawn({.lifetime = 0.33});
    shot = *world.spawn({.lifetime = inf});
    EXPECT_EQ(play_to(11).at(0).time, 0.33);
    EXPECT_EQ(world.change(shot, {.lifetime = nan}), Status::bad_time);
    EXPECT_EQ(world.spawn({.lifetime = -1}).status, Status::bad_time);
    ASSERT_OK(world.change(shot, {.lifetime = 1}));
    EXPECT_EQ(play_to(12).at(0).time, 11);
    EXPECT_EQ(world.change(shot, {}), Status::stale_handle);
}

TEST(Control, FireGivesItsPelletsHandlesOrSpawnsNone) {
    World world = *World::create();
    world.spawn({});
    const Weapon shotgun{.pellets = 3};
    std::array<ProjectileHandle, 4> handles;
    EXPECT_EQ(world.fire(shotgun, {}, std::span(handles).first(2)).needed, 3U);
    EXPECT_EQ(world.projectiles().handle.size(), 1U);
    ASSERT_EQ(world.fire(shotgun, {}, handles).size(), 3U);
    for (std::uint16_t i = 0; i < 3; ++i) EXPECT_EQ(world.info(handles[i])->label.pellet, i);
}

TEST(Control, BadTypesAreRefusedWithTheirCause) {
    const auto status_of = [](const ProjectileType& type) { return World::create({.types = {&type, 1}}).status; };
    const std::array<SpeedKey, 2> backwards{{{1, 1}, {1, 2}}};
    EXPECT_EQ(status_of({.flight = {.thrust = -1}}), Status::bad_thrust);
    EXPECT_EQ(status_of({.penetration = inf}), Status::bad_penetration);
    EXPECT_EQ(status_of({.fuse_radius = nan}), Status::bad_radius);
    EXPECT_EQ(status_of({.guidance = static_cast<Guidance>(9)}), Status::bad_guidance);
    EXPECT_EQ(status_of({.ricochet_angle = 15}), Status::bad_angle) << "degrees for radians";
    EXPECT_EQ(status_of({.curve = {nan}}), Status::bad_angle);
    EXPECT_EQ(status_of({.speed_curve = backwards}), Status::bad_speed_curve);
}

}  // namespace
}  // namespace deadeye::testing
