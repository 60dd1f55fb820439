#include "support/plain_flight.hpp"
#include "support/random_flight.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

TEST(Flight, MatchesAPlainSimulationOfEveryPreset) {
    Random random(1);
    for (int i = 0; i < 1000; ++i) {
        Flight flight = random_flight(random);
        if (i % 7 == 0) flight.damping = random.log_between(1e-14, 1e-3);
        if (i % 5 == 0 && flight.engine != Engine::exact && flight.engine < Engine::unreal)
            flight.max_speed = random.between(10, 100);
        const Body launch{random.in_box(10), random.in_box(60)};
        const double time = random.log_between(1e-3, 20);
        ASSERT_TRUE(near(fly(flight, launch, time)->position, plain_flight(flight, launch, time).position, 2e-6)) << i;
        const Vec3 slope = (fly(flight, launch, time)->position - fly(flight, launch, time - 1e-6)->position) / 1e-6;
        ASSERT_TRUE(near(fly(flight, launch, time)->velocity, slope, 1e-2)) << i;
    }
}

TEST(Flight, ACapWithoutTicksHoldsTheSpeed) {
    const Result<Body> body = fly({.gravity = {0, 0, -10}, .max_speed = 20}, {}, 5);
    EXPECT_TRUE(near(body->position, {0, 0, -20 - 60}, 1e-4));
    EXPECT_NEAR(length(body->velocity), 20, 1e-9);
}

TEST(Flight, APreviewRunsFromTheLaunchToTheEnd) {
    const Flight2 flight{.gravity = {0, -10}, .drag = 0.01};
    std::array<Vec2, 5> points{};
    ASSERT_OK(sample_flight<Vec2>(flight, {{1, 2}, {10, 10}}, 2, points));
    for (int i = 0; i < 5; ++i)
        EXPECT_TRUE(near(points[i], fly<Vec2>(flight, {{1, 2}, {10, 10}}, i / 2.0)->position, 1e-8));
    EXPECT_EQ(sample_flight<Vec2>({.drag = 0.01, .engine = Engine::godot}, {}, 1e12, points), Status::too_long);
    EXPECT_EQ(points[0], (Vec2{1, 2}));
    EXPECT_EQ(fly<Vec2>(flight, {}, -1).status, Status::bad_time);
}

TEST(Kinematics, ALowerFloorHasATime) {
    const Motion2 thrown{{}, Vec2{std::cos(5 * degree), std::sin(5 * degree)} * 5, {0, -9.8}};
    EXPECT_NEAR(*time_to_plane(thrown, {0, -1.5}, {0, 7}), 0.5995, 1e-4);
    EXPECT_DOUBLE_EQ(*time_to_plane(thrown, {}, {0, 1}), 2 * thrown.velocity.y / 9.8);
    EXPECT_EQ(time_to_plane(thrown, {0, 1}, {0, 1}).status, Status::unreachable);
    EXPECT_EQ(time_to_plane(thrown, {}, {}).status, Status::bad_direction);
    EXPECT_EQ(*time_to_plane({.velocity = {2, 0, 0}}, {10, 0, 0}, {1, 0, 0}), 5);
}

TEST(Kinematics, TheApexIsAgainstTheAcceleration) {
    const Motion motion{{0, 0, 1}, {20, 3, 0}, {-10, 0, 0}};
    EXPECT_EQ(apex(motion)->time, 2);
    EXPECT_EQ(apex(motion)->height, 20);
    EXPECT_EQ(apex(motion)->position, (Vec3{20, 6, 1}));
    EXPECT_EQ(*position_after(motion, 4), (Vec3{0, 12, 1}));
    EXPECT_EQ(apex({{}, {-1, 0, 0}, {-1, 0, 0}})->time, 0);
    EXPECT_EQ(apex({{}, {1, 0, 0}}).status, Status::unreachable);
    EXPECT_EQ(position_after(motion, nan).status, Status::bad_time);
}

}  // namespace
}  // namespace deadeye::testing
