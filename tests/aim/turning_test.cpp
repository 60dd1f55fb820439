// Turrets that take time to turn, and the requests that make the general solver work hardest.

#include "support/constructed_aim.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

Vec3 pointing(double yaw, double pitch = 0) {
    return Vec3{std::cos(yaw * degree), std::sin(yaw * degree)} * std::cos(pitch * degree) +
           Vec3{0, 0, std::sin(pitch * degree)};
}

Shot beam_from(const Turret& turret, const Vec3& direction) {
    return aim({.target = {direction * 50}, .speed = instant, .turret = &turret});
}

TEST(Turning, ATurretHitsWhatRunsOutOfRangeWhileItTurns) {
    const Turret turret{.direction = {1, 0, 0}, .turn_rate = 2};
    const Target target{{-31, -44, 0}, {-9, -6, 0}};
    const Shot shot =
        aim({.shooter = {{0, 0, 2}}, .target = target, .speed = 33, .flight = {earth}, .turret = &turret});
    ASSERT_OK(shot.status);
    EXPECT_NEAR(shot.fire_time, std::acos(shot.direction.x) / 2, 1e-6);
    EXPECT_TRUE(near(plain_flight({earth}, {shot.muzzle, shot.velocity}, shot.time).position,
                     target.position + target.velocity * (shot.fire_time + shot.time), 1e-6));
}

TEST(Turning, TheHorizontalSpeedOfAShotThatHitsIsAGoalThatCanBeMet) {
    AimRequest request{.shooter = {{0, 0, 2}},
                       .target = {{57, 46, 0}, {-11, -4, 0}},
                       .speed = 32,
                       .flight = {earth},
                       .arc = Arc::high};
    const Shot known = aim(request);
    request.speed = 0;
    request.goal = {GoalKind::horizontal_speed, 32 * std::hypot(known.direction.x, known.direction.y)};
    request.arc = Arc::low;
    const Shot shot = aim(request);
    ASSERT_OK(shot.status);
    EXPECT_NEAR(std::hypot(shot.velocity.x, shot.velocity.y), request.goal.value, 1e-6);
    EXPECT_LE(shot.time, known.time + 1e-6);
}

TEST(Turning, AMortarOutOfReachTakesFewTrials) {
    const Turret turret{.direction = {0, 1, 0}, .turn_rate = 1};
    const Shot shot = aim({.target = {{200, 0, 0}},
                           .speed = 30,
                           .flight = {.gravity = earth, .drag = 0.005},
                           .goal = {GoalKind::apex_height, 25},
                           .turret = &turret});
    EXPECT_EQ(shot.status, Status::unreachable);
    EXPECT_LT(shot.trials, 150U);
}

TEST(Turning, ALongRouteGivesTheShotThatItsLastLegsDo) {
    std::vector<Vec3> road(10'000);
    for (int i = 0; i < 10'000; ++i) road[i] = {i - 9950.0, 20.0 + i % 2, 0};
    const double leg = std::sqrt(2.0);
    const auto shot_along = [](const Route& route) {
        return aim({.target = {.path = route}, .speed = 25, .flight = {earth}});
    };
    const Shot shot = shot_along({road, 4, 9960 * leg});
    ASSERT_OK(shot.status);
    EXPECT_TRUE(near(shot.velocity, shot_along({std::span(road).subspan(9960), 4}).velocity, 1e-6));
}

TEST(Turning, ItGoesTheLongWayRoundItsMast) {
    Turret turret{.direction = pointing(170), .turn_rate = 1};
    EXPECT_NEAR(beam_from(turret, pointing(-170)).fire_time, 20 * degree, 1e-6);
    turret.min_yaw = -175 * degree;
    turret.max_yaw = 175 * degree;
    EXPECT_NEAR(beam_from(turret, pointing(-170)).fire_time, 340 * degree, 1e-6);
    EXPECT_TRUE(near(*turn_turret(turret, pointing(-170), 170 * degree), pointing(0), 1e-12));
    EXPECT_EQ(beam_from(turret, pointing(179)).status, Status::outside_yaw_limits);
    EXPECT_TRUE(near(*turn_turret(turret, pointing(179), 9), pointing(175), 1e-12));
}

TEST(Turning, TheSlowerAxisSetsTheWait) {
    Turret turret{.direction = pointing(0), .yaw_rate = 2, .pitch_rate = 0.25};
    EXPECT_NEAR(beam_from(turret, pointing(90, 30)).fire_time, 30 * degree / 0.25, 1e-6);
    EXPECT_NEAR(beam_from(turret, pointing(90, 3)).fire_time, 90 * degree / 2, 1e-6);
    EXPECT_TRUE(near(*turn_turret(turret, pointing(90, 30), 20 * degree), pointing(40, 5), 1e-12));
}

TEST(Turning, ASwingKeepsUnderItsPitchLimitAndArrivesOnTime) {
    Turret turret{.max_pitch = 45 * degree, .direction = pointing(0, 40), .turn_rate = 1};
    const Vec3 wanted = pointing(170, 40);
    const double fire_time = beam_from(turret, wanted).fire_time;
    // It is longer than the way over the top, and shorter than the way round at that pitch.
    EXPECT_GT(fire_time, std::acos(dot(turret.direction, wanted)) + 0.2);
    EXPECT_LT(fire_time, 170 * degree * std::cos(40 * degree));
    constexpr int frames = 100;
    for (int frame = 0; frame < frames; ++frame) {
        EXPECT_GT(length(turret.direction - wanted), 0.9 * fire_time / frames);
        const Vec3 next = *turn_turret(turret, wanted, fire_time / frames);
        EXPECT_LE(length(next - turret.direction), fire_time / frames * (1 + 1e-6));
        EXPECT_LE(next.z, std::sin(45 * degree) + 1e-9);
        turret.direction = next;
    }
    EXPECT_TRUE(near(turret.direction, wanted, 1e-5));
}

TEST(Turning, AnEarlyBarrelFiresAsTheTargetComesIntoRange) {
    // In 0.8 s the shot goes 16 and the target 4, so it must be within 20, which it is after 2 s.
    const Turret turret{.direction = pointing(0, 45), .turn_rate = 1};
    const Shot shot = aim({.target = {{30, 0, 0}, {-5, 0, 0}}, .speed = 20, .max_time = 0.8, .turret = &turret});
    ASSERT_OK(shot.status);
    EXPECT_NEAR(shot.fire_time, 2, 0.01);
}

TEST(Turning, BadLimitsAndRatesAreRefused) {
    for (const Turret& turret :
         {Turret{.min_yaw = 1, .max_yaw = 0}, Turret{.min_yaw = -1}, Turret{.min_yaw = -4, .max_yaw = 4},
          Turret{.yaw_rate = 1}, Turret{.direction = {1}, .pitch_rate = 0}, Turret{.forward = {nan}}}) {
        EXPECT_EQ(beam_from(turret, pointing(0)).status, Status::bad_turret);
        EXPECT_EQ(turn_turret(turret, pointing(0), 1).status, Status::bad_turret);
    }
}

TEST(Turning, InTwoDimensionsAllTurningIsYaw) {
    const Turret2 turret{.direction = {0, 1}, .turn_rate = 1, .min_yaw = 0.25, .max_yaw = 6};
    const Shot2 shot = aim<Vec2>({.target = {{10, -10}}, .speed = 5, .turret = &turret});
    ASSERT_OK(shot.status);
    EXPECT_NEAR(shot.fire_time, 225 * degree, 1e-6);
}

TEST(Turning, InTwoDimensionsItKeepsOutOfTheGround) {
    const Vec2 gravity{0, -9.81};
    Turret2 turret{.min_pitch = -0.1, .direction = {1, -0.05}, .turn_rate = 1};
    const Shot2 shot = aim<Vec2>({.target = {{-20, -1}}, .speed = instant, .flight = {gravity}, .turret = &turret});
    EXPECT_NEAR(shot.fire_time, pi + 2 * std::atan(0.05), 1e-6);
    EXPECT_TRUE(near(*turn_turret(turret, shot.direction, shot.fire_time / 2, gravity), {0, 1}, 1e-6));
    turret.max_pitch = 0.5;
    EXPECT_TRUE(near(*turn_turret(turret, Vec2{0.1, 1}, 9, gravity), {std::cos(0.5), std::sin(0.5)}, 1e-12));
    EXPECT_TRUE(near(*turn_turret(turret, Vec2{1, -1}, 9, gravity), {std::cos(0.1), -std::sin(0.1)}, 1e-12));
}

TEST(Turning, AGoalThatNeedsTooMuchSpeedSaysHowNearItsShotComes) {
    const AimRequest request{.target = {{80, 0, 0}},
                             .speed = 20,
                             .flight = {.gravity = earth, .drag = 0.01},
                             .goal = {GoalKind::horizontal_speed, 12}};
    const Shot shot = aim(request);
    EXPECT_EQ(shot.status, Status::unreachable);
    const Vec3 end = plain_flight(request.flight, {shot.muzzle, shot.velocity}, shot.time).position;
    EXPECT_NEAR(length(end - request.target.position), shot.miss, 1e-3);
    EXPECT_LE(shot.miss, 80);
}

TEST(Rocket, NeedsNoTimeForATargetAtTheMuzzleAndGetsNowhereWithoutAny) {
    const Flight flight{.max_speed = 50, .thrust = 20};
    EXPECT_OK(aim({.speed = 10, .flight = flight}).status);
    const Turret slow{.direction = {0, 1, 0}, .turn_rate = 1};
    for (const Flight& any : {flight, Flight{.drag = 0.01}, Flight{.gravity = {0, 0, -9}}}) {
        for (const GoalKind goal : {GoalKind::fixed_speed, GoalKind::least_speed}) {
            AimRequest request{.target = {{9, 0, 0}}, .speed = 10, .flight = any, .max_time = 0, .goal = {goal}};
            EXPECT_EQ(aim(request).status, Status::unreachable);
            request.turret = &slow;
            EXPECT_EQ(aim(request).status, Status::unreachable);
        }
    }
}

TEST(Rocket, ArrivesWhenTheFormulaSays) {
    // It takes 1 s and 30 m to get to its top speed.
    const Shot shot = aim({.target = {{0, 80, 0}}, .speed = 10, .flight = {.max_speed = 50, .thrust = 40}});
    ASSERT_OK(shot.status);
    EXPECT_NEAR(shot.time, 2, 1e-6);
    EXPECT_TRUE(near(shot.direction, {0, 1, 0}, 1e-7));
}

}  // namespace
}  // namespace deadeye::testing
