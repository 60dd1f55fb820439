#include <LinearMath/btVector3.h>

#include <Eigen/Core>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "support/test.hpp"

namespace deadeye::testing {
namespace {

TEST(VecCast, ConvertsOtherLibrariesVectorsBothWays) {
    const Vec3 v{1, 2, 3};
    EXPECT_EQ(vec_cast<glm::vec3>(v), glm::vec3(1, 2, 3));
    EXPECT_EQ(vec_cast<Vec3>(glm::vec2(1, 2)), (Vec3{1, 2, 0}));
    EXPECT_EQ(vec_cast<Vec3>(vec_cast<Eigen::Vector3f>(v)), v);
    EXPECT_EQ(vec_cast<Vec3>(vec_cast<Eigen::Vector2d>(v)), (Vec3{1, 2, 0}));
    EXPECT_EQ(vec_cast<Vec3f>(vec_cast<btVector3>(v)), (Vec3f{1, 2, 3}));
}

TEST(Length, SurvivesExtremeScales) {
    EXPECT_DOUBLE_EQ(length(Vec2{3e200, 4e200}), 5e200);
    EXPECT_DOUBLE_EQ(length(Vec3{0, 3e-200, 4e-200}), 5e-200);
}

TEST(Vec, NormalizedKeepsTheDirectionAtAnyScale) {
    for (const double scale : {1e-300, 1.0, 1e300})
        EXPECT_TRUE(near(normalized(Vec3{3, 0, -4} * scale), {0.6, 0, -0.8}, 1e-15));
    EXPECT_TRUE(near(normalized(Vec2f{5, 12}), {5.F / 13, 12.F / 13}, 1e-7));
    EXPECT_EQ(normalized({}), Vec3{});
    EXPECT_EQ(normalized({inf}), Vec3{});
}

TEST(Vec, TurningGoesTheShortWayAndStopsAtItsGoal) {
    EXPECT_TRUE(near(turn_towards({2, 0, 0}, {0, 0, 5}, 0.3), {std::cos(0.3), 0, std::sin(0.3)}, 1e-15));
    EXPECT_EQ(turn_towards({2, 0, 0}, {0, 0, 5}, 2), (Vec3{0, 0, 1}));
    const Vec2 away = turn_towards<Vec2>({1, 0}, {-1, 0}, 0.3);
    EXPECT_TRUE(near(Vec2{away.x, std::abs(away.y)}, {std::cos(0.3), std::sin(0.3)}, 1e-15));
    EXPECT_EQ(turn_towards({}, {1}, 1), Vec3{});
    EXPECT_EQ(turn_towards({1}, {0, 1}, nan), Vec3{});
}

TEST(Vec, ARotationMayHaveAnyLength) {
    EXPECT_TRUE(near(rotated({1, 2, 3}, {7, 7, 7, 7}), {3, 1, 2}, 1e-15));
    EXPECT_EQ(rotated({1, 2, 3}, {0, 0, 0, 0}), Vec3{});
    EXPECT_TRUE(near(rotated({1, 2, 3}, rotation_about({0, 0, 5}, pi / 2)), {-2, 1, 3}, 1e-15));
    EXPECT_TRUE(near(rotated({1, 2, 3}, rotation_about({1, 1, 1}, -2 * pi / 3)), {2, 3, 1}, 1e-14));
    for (const Quat& none : {rotation_about({}, 1), rotation_about({nan}, 1), rotation_about({1}, nan)})
        EXPECT_EQ(rotated({1, 2, 3}, none), (Vec3{1, 2, 3}));
}

}  // namespace
}  // namespace deadeye::testing
