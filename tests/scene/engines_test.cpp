// Players' sight lines in real levels, against Embree and Bullet. Both work in float, so each may decide a graze the
// other way. Where one differs, the plain reference says who is right.

#include "scene/plain_shapes.hpp"
#include "support/bullet_level.hpp"
#include "support/embree_level.hpp"
#include "support/sight_lines.hpp"

namespace deadeye::testing {
namespace {

class RealLevel : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        std::optional<MatchInLevel> found = GetParam() == "generated" ? generated_match() : real_match(GetParam());
        if (!found) GTEST_SKIP() << "../shared/data is not here";
        match = std::move(*found);
        ASSERT_OK(scene.add_mesh(match.level.mesh).status);
    }

    /// Returns the share of casts on which the engine agrees to within a distance.
    template <class Engine>
    double compare(const Engine& engine, double radius, std::size_t stride, double distance) {
        double count = 0, agreed = 0;
        int judged = 0;
        for (std::size_t i = 0; i < match.sight_lines.size(); i += stride) {
            Cast cast = match.sight_lines[i];
            cast.radius = radius;
            const Result<Contact> ours = scene.cast(cast);
            // Bullet lets a sphere leave what it starts in.
            if (ours && ours->entry == 0) continue;
            const double entry = ours ? ours->entry : 1;
            ++count;
            if (std::abs(entry - engine.first(cast)) * MatchInLevel::sight_range <= distance)
                ++agreed;
            else if (++judged <= quick_or_full(8, 1000))
                expect_plainly_right(cast, entry);
        }
        std::cout << agreed << " of " << count << " agree\n";
        return agreed / count;
    }

    /// The sphere touches a face there, and went into none before. Faces reach past their edges by the seam.
    void expect_plainly_right(const Cast& cast, double entry) const {
        constexpr double seam = 2e-3;
        const plain::Point from = plain::point(cast.from),
                           end = plain::point(cast.from + (cast.to - cast.from) * entry);
        const plain::Point short_of_it = end - (end - from).normalized() * 0.05;
        plain::Real gap = entry == 1 ? 0 : std::numeric_limits<plain::Real>::infinity();
        for (std::size_t face = 0; face < match.level.face_count(); ++face) {
            const auto corner = [&](std::size_t i) { return plain::point(match.level.corner(face, i)); };
            if (plain::from_segment(corner(0), from, end) >
                (corner(1) - corner(0)).norm() + (corner(2) - corner(0)).norm() + cast.radius)
                continue;
            const plain::Distance distance = plain::from_triangle(corner(0), corner(1), corner(2));
            gap = std::min(gap, distance(end) - cast.radius);
            const plain::Passage passage = plain::passage(distance, from, short_of_it, cast.radius, seam);
            EXPECT_TRUE(!passage.touches || passage.is_doubtful) << cast.from << cast.to << " face " << face;
        }
        EXPECT_LE(gap, seam) << cast.from << cast.to;
    }

    MatchInLevel match;
    Scene scene = *Scene::create();
};

TEST_P(RealLevel, RaysAgreeWithEmbree) { EXPECT_GT(compare(EmbreeLevel(match.level), 0, 1, 0.01), 0.999); }

TEST_P(RealLevel, SpheresAgreeWithBullet) {
    EXPECT_GT(compare(BulletLevel(match.level), 4, quick_or_full(60, 1), 0.25), 0.99);
}

INSTANTIATE_TEST_SUITE_P(Levels, RealLevel, ::testing::Values("quake_dm2", "quake_dm4", "generated"));

}  // namespace
}  // namespace deadeye::testing
