#include "support/test.hpp"

namespace deadeye::testing {
namespace {

constexpr std::uint32_t draws = 20'000;

/// Kolmogorov-Smirnov at the 0.01% level, for values that should be uniform in [0, 1].
void expect_uniform(std::vector<double> values) {
    std::ranges::sort(values);
    const auto count = static_cast<double>(values.size());
    double worst = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        worst = std::max(worst, std::abs(values[i] - (static_cast<double>(i) + 0.5) / count));
    EXPECT_LT(worst * std::sqrt(count), 2.23);
}

double angle_between(const Vec3& a, const Vec3& b) { return std::atan2(length(cross(a, b)), dot(a, b)); }

double share_within(Pattern pattern, double angle, double half_angle, bool flat) {
    const double deviations = 3 * angle / half_angle;
    if (pattern == Pattern::centered) return std::tan(angle) / std::tan(half_angle);
    if (pattern == Pattern::uniform)
        return flat ? angle / half_angle : (1 - std::cos(angle)) / (1 - std::cos(half_angle));
    return flat ? std::erf(deviations / std::sqrt(2)) / std::erf(3 / std::sqrt(2))
                : std::expm1(-deviations * deviations / 2) / std::expm1(-4.5);
}

template <Vector V>
void check_distribution(Pattern pattern, double half_angle, const Vec3& aim) {
    constexpr bool flat = V::dimensions == 2;
    const Vec3 forward = aim / length(aim), side = cross(forward, flat ? Vec3{0, 0, 1} : Vec3{1, 2, 3}),
               other = cross(forward, side);
    std::vector<double> outwards, around;
    for (std::uint32_t i = 0; i < draws; ++i) {
        const auto direction =
            vec_cast<Vec3>(*spread_direction<V>({pattern, half_angle}, {vec_cast<V>(aim)}, {5, i / 8, i % 8}));
        const double angle = angle_between(direction, forward), share = share_within(pattern, angle, half_angle, flat);
        ASSERT_NEAR(length(direction), 1, sizeof(ScalarOf<V>) == 4 ? 2e-6 : 1e-14);
        ASSERT_LE(angle, half_angle + 1e-6);
        outwards.push_back(share);
        around.push_back(0.5 + (flat ? std::copysign(share, dot(direction, side)) / 2
                                     : std::atan2(dot(direction, side), dot(direction, other)) / (2 * pi)));
    }
    expect_uniform(outwards);
    expect_uniform(around);
}

TEST(Spread, EachPatternHasItsDistributionAtThePolesToo) {
    for (const Pattern pattern : {Pattern::uniform, Pattern::centered, Pattern::gaussian}) {
        for (const Vec3& aim : {Vec3{3, -4, 1}, Vec3{0, 0, 1}, Vec3{0, 0, -7}, Vec3{1e-12, 0, 1}})
            check_distribution<Vec3>(pattern, 5 * degree, aim);
        check_distribution<Vec3f>(pattern, 80 * degree, {0, 1e20, 1e20});
        check_distribution<Vec2>(pattern, 40 * degree, {-2, 1, 0});
    }
    check_distribution<Vec3>(Pattern::uniform, pi, {1, 1, 1});
    check_distribution<Vec2f>(Pattern::uniform, pi, {1, 1, 0});
}

TEST(Spread, AUniformConeDoesNotCrowdItsCentreOrCollapseStraightUp) {
    double inner = 0, xx = 0, yy = 0;
    for (std::uint32_t shot = 0; shot < draws; ++shot) {
        const Vec3 d = *spread_direction({.half_angle = 5 * degree}, {{0, 0, 1}}, {.shot = shot});
        inner += d.z > std::cos(2.5 * degree), xx += d.x * d.x, yy += d.y * d.y;
    }
    EXPECT_NEAR(inner / draws, 0.2501, 0.01);
    EXPECT_NEAR(std::sqrt(xx / draws), 0.0436, 5e-4);
    EXPECT_NEAR(std::sqrt(yy / draws), 0.0436, 5e-4);
}

TEST(Spread, ARadiusAtARangeIsAHalfAngle) {
    EXPECT_NEAR(half_angle_at(4, 200) / degree, 1.146, 1e-3);
    EXPECT_EQ(spread_direction({.half_angle = half_angle_at(4, 0)}, {{1, 0, 0}}, {}).status, Status::bad_angle);
}

TEST(Spread, PelletsDependOnTheirNameAlone) {
    const Spread spread{.half_angle = 0.1};
    std::array<Vec2, 8> forwards;
    for (std::uint32_t i = 0; i < 8; ++i) forwards[i] = *spread_direction<Vec2>(spread, {{1, 0}}, {42, 7, i});
    for (std::uint32_t i = 8; i-- > 0;) EXPECT_EQ(*spread_direction<Vec2>(spread, {{20, 0}}, {42, 7, i}), forwards[i]);

    double together = 0, alone = 0;
    for (std::uint32_t i = 0; i < draws; ++i) {
        const double one = spread_direction(spread, {{1, 0, 0}}, {1, 7, i})->y,
                     two = spread_direction(spread, {{1, 0, 0}}, {2, 7, i})->y;
        together += one * two, alone += one * one;
    }
    EXPECT_NEAR(together / alone, 0, 0.03);
}

TEST(Spread, RingsFansAndFixedPatternsFollowTheMuzzle) {
    const Facing left_handed{.forward = {0, 0, 5}, .up = {0, 2, 0}, .right = {1, 0, 0}};
    for (std::uint32_t i = 0; i < 5; ++i) {
        const double angle = (i - 2.0) * 0.1;
        EXPECT_TRUE(near(*spread_direction({Pattern::fan, 0.2}, left_handed, {0, 0, i, 5}),
                         {std::sin(angle), 0, std::cos(angle)}, 1e-15));
        EXPECT_TRUE(near(*spread_direction({Pattern::fan, 0.2}, {{1, 0, 0}}, {0, 0, i, 5}),
                         {std::cos(angle), -std::sin(angle), 0}, 1e-15));
        const Vec3 one = *spread_direction({Pattern::ring, 0.2}, left_handed, {3, 1, i, 5}),
                   next = *spread_direction({Pattern::ring, 0.2}, left_handed, {3, 1, (i + 1) % 5, 5});
        EXPECT_NEAR(one.z, std::cos(0.2), 1e-15);
        EXPECT_NEAR(length(one - next), 2 * std::sin(0.2) * std::sin(pi / 5), 1e-14);
    }
    const std::array<Vec2, 2> points{{{0, 0}, {0, 0.5}}};
    EXPECT_TRUE(near(*spread_direction({Pattern::fixed, 0.2, 0.4, points}, left_handed, {.index = 3}),
                     {0, std::sin(0.2), std::cos(0.2)}, 1e-15));
}

TEST(Spread, AnEllipseFillsBothHalfAngles) {
    double wide = 0, tall = 0;
    for (std::uint32_t shot = 0; shot < draws; ++shot) {
        const Vec3 d = *spread_direction({Pattern::centered, 0.3, 0.1}, {{1, 0, 0}}, {.shot = shot});
        ASSERT_LE(std::hypot(d.y / d.x / std::tan(0.3), d.z / d.x / std::tan(0.1)), 1);
        wide = std::max(wide, std::asin(d.y)), tall = std::max(tall, std::asin(d.z));
    }
    EXPECT_NEAR(wide, 0.3, 0.005);
    EXPECT_NEAR(tall, 0.1, 0.002);
}

TEST(Spread, BadInputIsNamed) {
    EXPECT_EQ(spread_direction({}, {}, {}).status, Status::bad_direction);
    EXPECT_EQ(spread_direction({}, {{1, 0, 0}, {nan}, {0, 1, 0}}, {}).status, Status::bad_direction);
    EXPECT_EQ(spread_direction({.half_angle = 4}, {{1}}, {}).status, Status::bad_angle);
    EXPECT_EQ(spread_direction({Pattern::centered, pi / 2}, {{1}}, {}).status, Status::bad_angle);
    EXPECT_EQ(spread_direction({Pattern::fixed}, {{1}}, {}).status, Status::bad_pattern);
    EXPECT_EQ(spread_direction({Pattern::fan}, {{1}}, {.index = 1}).status, Status::bad_pellet);
}

TEST(Launch, AddsTheInheritedVelocity) {
    const Body body = *launch({{1, 2, 3}, {0, 8, 0}}, {5, 0, 0}, 100, 0.5);
    EXPECT_EQ(body.position, (Vec3{1, 2, 3}));
    EXPECT_EQ(body.velocity, (Vec3{100, 4, 0}));
    EXPECT_EQ(launch({}, {1, 0, 0}, -1).status, Status::bad_speed);
}

template <Vector V>
void check_batch(const Spread& spread, bool varied, Simd simd) {
    using T = ScalarOf<V>;
    constexpr std::uint32_t count = 603;
    Random random(1);
    Arrays<T> aims, out(count);
    std::vector<T> half_angles;
    for (std::uint32_t i = 0; i < count; ++i) {
        aims.push(i % 9 ? random.in_box(3) : Vec3{1e-30, 0, 1});
        half_angles.push_back(static_cast<T>(random.between(0, spread.pattern == Pattern::centered ? 1.5 : 3)));
    }
    SpreadBatch<T> batch{
        spread, {{1, 2, 3}, {0, varied ? T{1} : T{0}, 0}}, 9, 0xFFFFFFF0, varied ? 7U : 1U, {}, {}, out.out(), simd};
    if (varied) batch.forward = aims.in(), batch.half_angle = half_angles;
    if (V::dimensions == 2) batch.direction.z = {};
    ASSERT_OK(spread_directions(batch));
    for (std::uint32_t i = 0; i < count; ++i) {
        Spread own = spread;
        if (varied) own.half_angle = half_angles[i];
        const BasicFacing<V> facing{vec_cast<V>(varied ? aims[i] : batch.facing.forward), vec_cast<V>(batch.facing.up)};
        const V single =
            *spread_direction(own, facing, {9, batch.first_shot + i / batch.pellets, i % batch.pellets, batch.pellets});
        ASSERT_TRUE(same_bits(vec_cast<V>(out[i]), single)) << i << ' ' << out[i] << single << to_string(simd);
    }
}

TEST(SpreadBatch, GivesTheBitsOfTheSingleCall) {
    const std::array<Vec2, 3> points{{{0, 0}, {0.5, 0.5}, {-1, 0}}};
    for (int pattern = 0; pattern < 6; ++pattern) {
        for (const Simd simd : supported_simd()) {
            for (const bool varied : {false, true}) {
                const Spread spread{static_cast<Pattern>(pattern), 0.3, pattern % 2 ? std::optional(0.1) : std::nullopt,
                                    points};
                check_batch<Vec3>(spread, varied, simd);
                check_batch<Vec3f>(spread, varied, simd);
                check_batch<Vec2>(spread, varied, simd);
                check_batch<Vec2f>(spread, varied, simd);
            }
        }
    }
}

}  // namespace
}  // namespace deadeye::testing
