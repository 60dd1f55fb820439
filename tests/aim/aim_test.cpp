#include "support/plain_flight.hpp"
#include "support/random_flight.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

double miss_of(const AimRequest& request, const Shot& shot) {
    const double t = shot.fire_time + (request.turret ? request.turret->delay : 0) + shot.time;
    return length(plain_flight(request.flight, {shot.muzzle, shot.velocity}, shot.time).position -
                  (request.target.position + request.target.velocity * t));
}

TEST(Aim, AnUnreachableTargetGivesTheDirectionThatComesClosest) {
    const Shot2 shot = aim<Vec2>({.target = {{100, 0}, {0, 30}}, .speed = 20});
    EXPECT_EQ(shot.status, Status::unreachable);
    EXPECT_TRUE(near(shot.direction, {std::sqrt(5.0) / 3, 2. / 3}, 1e-12));
    EXPECT_NEAR(shot.miss, 100 * std::sqrt(5.0) / 3, 1e-9);
    EXPECT_TRUE(near(aim({.target = {{0, 5, 0}}, .speed = 0}).direction, {0, 1, 0}, 0));
}

TEST(Aim, AHighArcWithNoSpeedUnderDragComesClosestAtTheMuzzle) {
    for (const double speed : {0.0, 5e-323}) {
        const Shot shot =
            aim({.target = {{10, 0, 0}}, .speed = speed, .flight = {.gravity = earth, .drag = 0.01}, .arc = Arc::high});
        EXPECT_EQ(shot.status, Status::unreachable);
        EXPECT_NEAR(shot.miss, 10, 1e-3);
    }
}

TEST(Aim, InheritedVelocityIsTakenIntoAccount) {
    AimRequest2 request{.shooter = {.velocity = {0, 30}}, .target = {{100, 0}}, .speed = 50};
    EXPECT_TRUE(near(aim(request).direction, {0.8, -0.6}, 1e-15));
    EXPECT_TRUE(near(aim(request).velocity, {40, 0}, 1e-13));
    EXPECT_EQ(aim(request).time, 2.5);
    request.inherit = 0.5;
    EXPECT_NEAR(aim(request).time, 2.09657, 1e-5);
}

TEST(Aim, ABeamIsNotLed) {
    const Shot2 shot = aim<Vec2>({.target = {{100, 0}, {0, 30}}, .speed = instant, .flight = {{0, -9.81}}});
    EXPECT_OK(shot.status);
    EXPECT_EQ(shot.direction, (Vec2{1, 0}));
    EXPECT_EQ(shot.time, 0);
}

TEST(Aim, AStraightShotHasNoHorizonAndEqualsInterceptTime) {
    Random random(1);
    for (int i = 0; i < 20'000; ++i) {
        const Vec3 target = random.in_box(1e6), velocity = random.in_box(30);
        const double speed = i % 2 ? length(velocity) : random.between(0, 60),
                     expected = intercept_time(Vec3{}, speed, target, velocity);
        const Shot shot = aim({.target = {target, velocity},
                               .speed = speed,
                               .flight = {.engine = i % 3 ? Engine::exact : Engine::godot}});
        ASSERT_EQ(shot ? shot.time : -1, std::isnan(expected) ? -1 : expected);
    }
    EXPECT_EQ(aim({.target = {{100, 0, 0}, {-30, 0, 0}}, .speed = 20, .arc = Arc::high}).time, 10);
    EXPECT_EQ(aim({.target = {{100, 0, 0}, {-30, 0, 0}}, .speed = 20, .arc = Arc::high, .max_time = 9}).time, 2);
    EXPECT_EQ(aim({.target = {{100, 0, 0}}, .speed = 20, .max_time = 4}).status, Status::unreachable);
}

TEST(Aim, ASlowShotFollowsAWindingRoad) {
    const std::array<Vec2, 3> road{{{20, 0}, {30, 0}, {30, 100}}};
    const Shot2 shot = aim<Vec2>({.target = {.path = Route2{road, 10}}, .speed = 12.5});
    EXPECT_NEAR(shot.time, 2.79806, 1e-5);
    EXPECT_TRUE(near(shot.point, {30, 17.981}, 1e-3));
}

TEST(Aim, ATrajectoryIsATarget) {
    Trajectory path;
    ASSERT_OK(path.add(1000, {.position = {50, 0, 0}, .velocity = {0, 10, 0}}));
    ASSERT_OK(path.add(1004, {.position = {0, 40, 5}, .velocity = {-10, 0, 0}}));
    const Flight flight{.gravity = earth, .drag = 0.003};
    const Shot shot = aim({.target = {.path = path.path_from(1001)}, .speed = 30, .flight = flight});
    ASSERT_OK(shot.status);
    EXPECT_TRUE(
        near(plain_flight(flight, {{}, shot.velocity}, shot.time).position, *path.position(1001 + shot.time), 1e-5));
    EXPECT_EQ(aim({.target = {.path = Trajectory().path_from(0)}, .speed = 30}).status, Status::bad_position);
}

TEST(Aim, APathThatJumpsAcrossTheShotIsNotAHit) {
    const auto jumps = [](double t) { return Vec3{t < 1 ? 100.0 : 1.0, 0, 0}; };
    EXPECT_EQ(aim({.target = {.path = jumps}, .speed = 20}).status, Status::unreachable);
}

TEST(Aim, AVetoedArcGivesWayToTheOther) {
    AimRequest request{.target = {{30, 0, 0}}, .speed = 25, .flight = {.gravity = earth, .drag = 0.002}};
    request.line_of_fire = [](const Shot& shot) { return shot.direction.z > 0.5; };
    EXPECT_GT(aim(request).direction.z, 0.9);
    EXPECT_LT(miss_of(request, aim(request)), 1e-5);
    request.line_of_fire = [](const Shot&) { return false; };
    EXPECT_EQ(aim(request).status, Status::blocked);
}

TEST(Aim, AShotThatTheCapWouldSlowIsReported) {
    AimRequest request{
        .target = {{100, 0, 0}}, .speed = 40, .flight = {.gravity = earth, .engine = Engine::jolt, .max_speed = 41}};
    EXPECT_OK(aim(request).status);
    request.target.position.z = -50;
    EXPECT_EQ(aim(request).status, Status::speed_capped);
    request.flight.engine = Engine::exact;
    EXPECT_EQ(aim(request).status, Status::speed_capped);
}

TEST(Aim, BadInputIsNamed) {
    const auto status_with = [](auto change) {
        AimRequest request{.target = {{30, 0, 0}}, .speed = 25, .flight = {earth}};
        change(request);
        const Shot shot = aim(request);
        EXPECT_EQ(length(shot.direction), 1);
        return shot.status;
    };
    EXPECT_EQ(status_with([](auto& r) { r.target.position.x = nan; }), Status::bad_position);
    EXPECT_EQ(status_with([](auto& r) { r.shooter.velocity.x = inf; }), Status::bad_velocity);
    EXPECT_EQ(status_with([](auto& r) { r.speed = -25; }), Status::bad_speed);
    EXPECT_EQ(status_with([](auto& r) { r.inherit = nan; }), Status::bad_inherit);
    EXPECT_EQ(status_with([](auto& r) { r.max_time = nan; }), Status::bad_time);
    EXPECT_EQ(status_with([](auto& r) { r.flight.drag = -1; }), Status::bad_drag);
    EXPECT_EQ(status_with([](auto& r) { r.flight.wind.y = nan; }), Status::bad_wind);
    EXPECT_EQ(status_with([](auto& r) { r.flight.tick_rate = 0; }), Status::bad_tick_rate);
    EXPECT_EQ(status_with([](auto& r) { r.flight.substeps = 0; }), Status::bad_substeps);
    EXPECT_EQ(status_with([](auto& r) { r.flight.engine = static_cast<Engine>(99); }), Status::bad_engine);
    EXPECT_EQ(status_with([](auto& r) { r.flight = {.damping = 2, .engine = Engine::bullet}; }), Status::bad_damping);
    EXPECT_EQ(status_with([](auto& r) { r.goal = {GoalKind::flight_time, 0}; }), Status::bad_goal);
    EXPECT_EQ(engine_named("frostbite").status, Status::bad_engine);
}

TEST(Turret, HoldsFireUntilItIsOnTarget) {
    const Turret2 turret{.direction = {1, 0}, .turn_rate = 45 * degree, .turn_tolerance = degree};
    const Shot2 shot = aim<Vec2>({.target = {{0, 100}}, .speed = 50, .turret = &turret});
    EXPECT_OK(shot.status);
    EXPECT_NEAR(shot.fire_time, 89. / 45, 1e-8);
    EXPECT_EQ(aim<Vec2>({.target = {{100, 1}}, .speed = 50, .turret = &turret}).fire_time, 0);
}

TEST(Turret, HitsFromAnOffsetBarrelAfterTurningAndADelay) {
    Random random(2);
    for (int i = 0; i < 100; ++i) {
        const Turret turret{.delay = 0.3,
                            .barrel_length = 2,
                            .barrel_right = 0.5,
                            .barrel_up = 0.25,
                            .up = {0, 0, 1},
                            .direction = random.direction(),
                            .turn_rate = 2};
        AimRequest request{{random.in_box(1), random.in_box(2)},
                           {random.level_direction() * 20, random.in_box(3)},
                           90,
                           random_flight(random)};
        request.turret = &turret;
        const Shot shot = aim(request);
        ASSERT_OK(shot.status) << i;
        EXPECT_LT(miss_of(request, shot), 1e-4);
        EXPECT_NEAR(std::acos(dot(shot.direction, turret.direction)), 2 * shot.fire_time, 1e-5);
        const Vec3 arm = shot.muzzle - request.shooter.position - request.shooter.velocity * (shot.fire_time + 0.3);
        const Vec3 right = cross(shot.direction, turret.up) / length(cross(shot.direction, turret.up));
        EXPECT_TRUE(near(arm, shot.direction * 2 + right * 0.5 + cross(right, shot.direction) * 0.25, 1e-5));
    }
}

TEST(Turret, PitchLimitsChooseTheArc) {
    Turret mortar{.min_pitch = 45 * degree};
    const AimRequest request{.target = {{30, 0, 0}}, .speed = 25, .flight = {earth}, .turret = &mortar};
    EXPECT_NEAR(std::asin(aim(request).direction.z), pi / 2 - std::asin(30 * 9.81 / 625) / 2, 1e-12);
    mortar.max_pitch = 50 * degree;
    EXPECT_EQ(aim(request).status, Status::outside_pitch_limits);
    mortar.max_pitch = 0;
    EXPECT_EQ(aim(request).status, Status::bad_turret);
}

TEST(Goal, ALobAllowsForTheEnginesDamping) {
    AimRequest2 request{.target = {{30, 0}},
                        .flight = {.gravity = {0, -9.81}, .damping = 0.1, .engine = Engine::godot},
                        .goal = {GoalKind::flight_time, 2.5}};
    EXPECT_TRUE(near(aim(request).velocity, {13.5751, 12.8765}, 1e-4));
    request.flight.engine = Engine::physx;
    request.flight.tick_rate = 50;
    EXPECT_TRUE(near(aim(request).velocity, {13.5776, 12.8715}, 1e-4));
}

TEST(Goal, EveryKindIsMetUnderEveryFlight) {
    using enum GoalKind;
    Random random(3);
    for (int i = 0; i < 60; ++i) {
        AimRequest request{{{}, random.in_box(1)},
                           {random.level_direction() * 25 + random.in_box(3), random.in_box(1)},
                           0,
                           random_flight(random)};
        request.flight.gravity = earth;
        request.flight.wind = request.flight.wind / 4;
        const auto shot_for = [&](Goal goal) {
            request.goal = goal;
            const Shot shot = aim(request);
            EXPECT_OK(shot.status) << i;
            EXPECT_LT(miss_of(request, shot), 1e-4) << i;
            return shot;
        };
        EXPECT_EQ(shot_for({flight_time, 2}).time, 2);
        EXPECT_NEAR(shot_for({launch_angle, 30 * degree}).direction.z, 0.5, 1e-6);
        const Shot level = shot_for({horizontal_speed, 45});
        EXPECT_NEAR(level.speed * std::hypot(level.direction.x, level.direction.y), 45, 1e-4);

        const Shot lob = shot_for({apex_height, 12});
        std::vector<Vec3> line(4000);
        ASSERT_OK(sample_flight(request.flight, {{}, lob.velocity}, lob.time, line));
        EXPECT_NEAR(std::ranges::max(line, {}, &Vec3::z).z, 12, 1e-3);

        const double least = shot_for({least_speed}).speed;
        request.goal = {};
        request.speed = least * 1.001;
        EXPECT_OK(aim(request).status) << i;
        request.speed = least * 0.999;
        EXPECT_EQ(aim(request).status, Status::unreachable) << i;
        request.goal = {least_speed};
        EXPECT_EQ(aim(request).status, Status::unreachable) << i;
    }
}

TEST(Range, MatchesTheFormulaInAVacuumAndTheSolverUnderDrag) {
    EXPECT_NEAR(max_range({.speed = 30, .flight = {earth}, .height = -10})->distance,
                30 / 9.81 * std::sqrt(900 + 2 * 9.81 * 10), 1e-9);
    EXPECT_NEAR(max_range({.speed = 30, .flight = {earth}, .height = 45})->distance,
                30 / 9.81 * std::sqrt(900 - 2 * 9.81 * 45), 1e-6);
    EXPECT_EQ(max_range({.speed = 30, .flight = {earth}, .height = 46}).status, Status::unreachable);
    const Flight flight{.gravity = earth, .damping = 0.1, .drag = 0.004, .wind = {-6, 0, 0}, .engine = Engine::godot};
    const double range = max_range({.speed = 60, .flight = flight})->distance;
    EXPECT_OK(aim({.target = {{range - 0.01, 0, 0}}, .speed = 60, .flight = flight}).status);
    EXPECT_EQ(aim({.target = {{range + 0.01, 0, 0}}, .speed = 60, .flight = flight}).status, Status::unreachable);
}

TEST(HitChance, MatchesFlownPellets) {
    const AimRequest request{.target = {{40, 0, 0}, {0, 6, 0}}, .speed = 30, .flight = {earth}};
    const Shot shot = aim(request);
    for (const Pattern pattern :
         {Pattern::uniform, Pattern::centered, Pattern::gaussian, Pattern::ring, Pattern::fan}) {
        const Spread spread{pattern, 2 * degree, degree};
        constexpr std::uint32_t count = 6000;
        double hits = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            const Vec3 velocity = *spread_direction(spread, {shot.direction}, {1, 0, i, count}) * 30;
            double nearest = inf;
            for (int step = -100; step <= 100; ++step) {
                const double t = shot.time + step * 1e-3;
                nearest = std::min(nearest, length((velocity - request.target.velocity) * t + earth * (t * t / 2) -
                                                   request.target.position));
            }
            hits += nearest < 0.8;
        }
        EXPECT_NEAR(*hit_chance(request, shot, spread, 0.8, count), hits / count, 0.02) << static_cast<int>(pattern);
    }
}

TEST(HitChance, IsTheShareOfTheSolidAngleForABeam) {
    const AimRequest request{.target = {{10, 0, 0}}, .speed = instant};
    EXPECT_NEAR(*hit_chance(request, aim(request), {.half_angle = 1}, 5), (1 - std::cos(pi / 6)) / (1 - std::cos(1)),
                1e-8);
    EXPECT_EQ(*hit_chance(request, aim(request), {}, 0.01), 1);
    EXPECT_EQ(hit_chance(request, aim(request), {}, -1).status, Status::bad_radius);
}

}  // namespace
}  // namespace deadeye::testing
