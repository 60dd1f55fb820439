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

}  // namespace
}  // namespace deadeye::testing
