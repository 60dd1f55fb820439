#include "support/big.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

struct Case {
    Vec3 shooter;
    double speed;
    Vec3 target, velocity;
};

/// The textbook formula, with so many bits that its cancellation does not matter.
double oracle(const Case& shot) {
    Big a = big_dot(shot.velocity, shot.velocity) - Big(shot.speed) * shot.speed, b, c;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        const Big r = Big(shot.target.*axis) - shot.shooter.*axis;
        b = b + r * (shot.velocity.*axis);
        c = c + r * r;
    }
    if (a.sign() == 0) return b.sign() < 0 ? (c / (b * -2)).rounded() : nan;
    const Big discriminant = b * b - a * c;
    if (discriminant.sign() < 0) return nan;
    const double one = ((discriminant.root() - b) / a).rounded(),
                 other = ((Big() - discriminant.root() - b) / a).rounded();
    return std::min(one, other) >= 0 ? std::min(one, other) : std::max(one, other) >= 0 ? std::max(one, other) : nan;
}

enum class Family : std::uint8_t { ordinary, equal, nearly_equal, grazing, scaled };

Case draw(Family family, bool single, Random& random) {
    Case shot{random.in_box(100), random.between(1, 100), random.in_box(100), random.in_box(60)};
    const double wobble = 1 + random.between(-1, 1) * random.log_between(single ? 1e-8 : 1e-17, 1e-2);
    if (family == Family::equal && random.chance(0.5)) {
        const double unit = 1 + random.below(20);  // 2, 3, 6, 7 is exact.
        shot.velocity = Vec3{2, -3, 6} * unit;
        shot.speed = 7 * unit;
    } else if (family == Family::equal || family == Family::nearly_equal) {
        shot.speed = length(shot.velocity) * (family == Family::equal ? 1 : wobble);
    } else if (family == Family::grazing) {
        const Vec3 offset = shot.target - shot.shooter;
        shot.speed = length(cross(offset, shot.velocity)) / length(offset) * wobble;
    } else if (family == Family::scaled) {
        const auto scale = [&] { return single ? random.log_between(1e-3, 1e6) : random.log_between(1e-9, 1e12); };
        const double size = scale(), pace = random.chance(0.5) ? size : scale();
        shot = {shot.shooter * size, shot.speed * pace, shot.target * size, shot.velocity * pace};
    }
    return shot;
}

template <class T>
void check_family(Family family, double tolerance) {
    Random random(static_cast<std::uint64_t>(family));
    constexpr std::size_t count = 200'003;
    Arrays<T> shooters, targets, velocities;
    std::vector<T> speeds, singles;
    for (std::size_t i = 0; i < count; ++i) {
        const Case drawn = draw(family, sizeof(T) == 4, random);
        shooters.push(drawn.shooter), targets.push(drawn.target), velocities.push(drawn.velocity);
        speeds.push_back(static_cast<T>(drawn.speed));
        singles.push_back(intercept_time(shooters[i], speeds[i], targets[i], velocities[i]));
        const double expected =
            oracle({vec_cast<Vec3>(shooters[i]), speeds[i], vec_cast<Vec3>(targets[i]), vec_cast<Vec3>(velocities[i])});
        ASSERT_EQ(std::isnan(singles[i]), std::isnan(expected)) << i;
        ASSERT_FALSE(std::abs(singles[i] - expected) > tolerance * expected) << i;
    }
    for (const Simd simd : supported_simd()) {
        std::vector<T> times(count);
        ASSERT_OK(intercept_times<T>({shooters.in(), speeds, targets.in(), velocities.in(), times, simd}));
        EXPECT_TRUE(std::ranges::equal(times, singles, same_bits<T>)) << to_string(simd);
    }
}

class LeadFamily : public ::testing::TestWithParam<int> {};
TEST_P(LeadFamily, DoubleAgreesWithTheOracleAndItsBatches) {
    check_family<double>(static_cast<Family>(GetParam()), 1e-9);
}
TEST_P(LeadFamily, FloatAgreesWithTheOracleAndItsBatches) {
    check_family<float>(static_cast<Family>(GetParam()), 1e-4);
}
INSTANTIATE_TEST_SUITE_P(All, LeadFamily, ::testing::Range(0, 5));

double lead_at_100(double speed, const Vec2& velocity) { return intercept_time(Vec2{}, speed, Vec2{100, 0}, velocity); }

TEST(Lead, FlightTimeIsNotTakenFromThePresentDistance) {
    EXPECT_NEAR(intercept_time(Vec3{0, 0, 0}, 50.0, Vec3{100, 0, 0}, Vec3{-20, 20, 0}), 1.51916, 1e-5);
    const Vec2 point = intercept_point(Vec2{}, 50, Vec2{100, 0}, Vec2{-20, 20}).value_or(Vec2{});
    EXPECT_NEAR(std::atan2(point.y, point.x) / degree, 23.578, 1e-3);
}

TEST(Lead, FasterTargetIsMetAtTheEarlierCrossing) { EXPECT_EQ(lead_at_100(20, {-30, 0}), 2); }

TEST(Lead, NoEpsilonDiscardsASmallLeadingTerm) {
    EXPECT_NEAR(lead_at_100(50, {0, 49.99}), 100.005, 1e-3);
    EXPECT_TRUE(std::isnan(lead_at_100(50, {0, 50})));
    EXPECT_EQ(lead_at_100(50, {-50, 0}), 1);
}

TEST(Lead, EdgesFollowTheContract) {
    EXPECT_EQ(intercept_time(Vec3{1, 2, 3}, 0, Vec3{1, 2, 3}, Vec3{9, 9, 9}), 0);
    for (const double speed : {0.0, -1.0, nan, inf}) EXPECT_TRUE(std::isnan(lead_at_100(speed, {-30, 0}))) << speed;
    EXPECT_TRUE(std::isnan(lead_at_100(50, {inf, 0})));
    EXPECT_TRUE(std::isnan(intercept_time(Vec3{}, -1, Vec3{}, Vec3{})));
    EXPECT_FALSE(intercept_point(Vec2{}, 20, Vec2{100, 0}, Vec2{0, 30}));
    EXPECT_DOUBLE_EQ(intercept_time(Vec2{-1e308, 0}, 1e300, Vec2{1e308, 0}, Vec2{}), 2e8);
    EXPECT_DOUBLE_EQ(intercept_time(Vec2{}, 1e-200, Vec2{1e-300, 0}, Vec2{}), 1e-100);
}

TEST(Lead, BatchSharesSingleValuesAndRefusesOtherLengths) {
    const std::vector<double> xs{100, 50, 10}, one{50}, two{1, 2};
    std::vector<double> times(3, -1);
    EXPECT_EQ(intercept_times({.speed = two, .target = {xs}, .time = times}), Status::bad_length);
    EXPECT_EQ(intercept_times({.speed = one, .target = {xs}, .time = times, .simd = Simd::wasm}),
              Status::unsupported_simd);
    EXPECT_EQ(times[0], -1);
    EXPECT_OK(intercept_times({.speed = one, .target = {xs}, .time = times}));
    EXPECT_EQ(times, (std::vector{2.0, 1.0, 0.2}));
}

}  // namespace
}  // namespace deadeye::testing
