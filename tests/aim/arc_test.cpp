#include "support/big.hpp"
#include "support/random_flight.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

/// Positive roots of a polynomial, by bisection between the roots of its derivative.
std::vector<double> big_roots(const std::vector<Big>& terms) {
    if (terms.size() < 2) return {};
    std::vector<Big> derivative;
    for (std::size_t i = 1; i < terms.size(); ++i) derivative.push_back(terms[i] * static_cast<double>(i));
    std::vector<double> ends = big_roots(derivative), roots;
    ends.push_back(1e15);
    const auto is_above = [&](double t) {
        Big sum;
        for (std::size_t i = terms.size(); i-- > 0;) sum = sum * t + terms[i];
        return sum.sign() > 0;
    };
    double from = 1e-15;
    for (const double end : ends) {
        double low = from, high = end;
        from = end;
        const bool starts_above = is_above(low);
        if (starts_above == is_above(high)) continue;
        for (int i = 0; i < 60; ++i) {
            const double middle = std::sqrt(low * high);
            (is_above(middle) == starts_above ? low : high) = middle;
        }
        roots.push_back(low);
    }
    return roots;
}

std::size_t expect_oracle_agrees(AimRequest request, double tolerance) {
    const Vec3 r = request.target.position, v = request.target.velocity, h = request.flight.gravity * -0.5;
    const auto expected = big_roots({big_dot(r, r), big_dot(r, v) * 2,
                                     big_dot(v, v) + big_dot(r, h) * 2 - Big(request.speed) * request.speed,
                                     big_dot(v, h) * 2, big_dot(h, h)});
    std::array<Shot, 4> all;
    EXPECT_EQ(aim_all(request, all).size(), expected.size()) << r << v << request.speed;
    for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(all[i].time / expected[i], 1, tolerance);
    for (const Arc arc : {Arc::low, Arc::high}) {
        request.arc = arc;
        const Shot shot = aim(request);
        EXPECT_EQ(shot.status, expected.empty() ? Status::unreachable : Status::ok) << r << v << request.speed;
        if (shot && !expected.empty()) {
            EXPECT_NEAR(shot.time / (arc == Arc::low ? expected.front() : expected.back()), 1, tolerance)
                << r << v << request.speed;
        }
    }
    return expected.size();
}

TEST(Arc, NearMaximumRangeAgreesWithTheOracle) {
    Random random(1);
    for (int i = 0; i < 300; ++i) {
        const double speed = random.between(10, 300), margin = (i % 2 ? 1 : -1) * random.log_between(1e-10, 1e-2);
        const Vec3 target = random.level_direction() * (speed * speed / 9.81 * (1 + margin));
        ASSERT_EQ(expect_oracle_agrees({.target = {target}, .speed = speed, .flight = {earth}}, 1e-9), i % 2 ? 0U : 2U);
    }
}

TEST(Arc, StraightUpStraightDownAndPointBlankAgreeWithTheOracle) {
    Random random(2);
    for (int i = 0; i < 300; ++i) {
        expect_oracle_agrees(
            {.target = {{0, 0, random.between(-200, 200)}}, .speed = random.between(5, 80), .flight = {earth}}, 1e-10);
        expect_oracle_agrees({.target = {random.direction() * random.log_between(1e-9, 0.1), random.in_box(5)},
                              .speed = 50,
                              .flight = {earth}},
                             1e-10);
    }
}

TEST(Arc, FourRootCasesAgreeWithTheOracle) {
    Random random(3);
    int with_four = 0;
    for (int i = 0; i < 400; ++i) {
        const Target diving{Vec3{0, 0, 100} + random.in_box(30), Vec3{0, 0, -90} + random.in_box(12)};
        with_four +=
            expect_oracle_agrees({.target = diving, .speed = random.between(10, 60), .flight = {earth}}, 1e-9) == 4;
    }
    EXPECT_GT(with_four, 100);
}

TEST(Arc, FadingGravityJoinsTheStraightLead) {
    const Target target{{100, 0, 10}, {-20, 20, 0}};
    const double straight = intercept_time(Vec3{}, 50, target.position, target.velocity);
    for (const double gravity : {1e-3, 1e-6, 1e-9, 1e-15, 1e-40, 1e-150, 1e-300, 0.0}) {
        const Shot shot = aim({.target = target, .speed = 50, .flight = {{0, 0, -gravity}}});
        ASSERT_OK(shot.status);
        EXPECT_NEAR(shot.time, straight, gravity + (gravity > 0 ? 1e-14 : 0)) << gravity;
    }
}

template <class T>
void check_batches() {
    using V = BasicVec3<T>;
    Random random(4);
    constexpr std::size_t count = 1003;
    Arrays<T> shooters, shooter_velocities, targets, velocities, accelerations, points(count), directions(count),
        launches(count);
    std::vector<T> speeds, times(count);
    std::vector<Status> statuses(count);
    for (std::size_t i = 0; i < count; ++i) {
        shooters.push(random.in_box(10)), shooter_velocities.push(random.in_box(5)), targets.push(random.in_box(200));
        velocities.push(random.in_box(30)), accelerations.push(random.chance(0.2)   ? earth
                                                               : random.chance(0.5) ? Vec3{}
                                                                                    : random.in_box(5));
        speeds.push_back(static_cast<T>(i % 97 == 0 ? nan : i % 101 == 0 ? instant : random.between(-2, 100)));
    }
    for (const BasicFlight<V>& flight : {BasicFlight<V>{},
                                         {vec_cast<V>(earth)},
                                         {.gravity = vec_cast<V>(earth), .damping = 0.1, .engine = Engine::godot}}) {
        for (const Simd simd : supported_simd()) {
            for (const Arc arc : {Arc::low, Arc::high}) {
                ASSERT_OK(aim_batch<T>({shooters.in(), shooter_velocities.in(), targets.in(), velocities.in(),
                                        accelerations.in(), speeds, flight, 0.5, arc, 12, statuses, times, points.out(),
                                        directions.out(), launches.out(), simd}));
                for (std::size_t i = 0; i < count; ++i) {
                    const auto shot = aim<V>({{shooters[i], shooter_velocities[i]},
                                              {targets[i], velocities[i], accelerations[i]},
                                              speeds[i],
                                              flight,
                                              0.5,
                                              arc,
                                              12});
                    ASSERT_EQ(statuses[i], shot.status) << i;
                    ASSERT_TRUE(same_bits(times[i], shot.time) && same_bits(points[i], shot.point) &&
                                same_bits(directions[i], shot.direction) && same_bits(launches[i], shot.velocity))
                        << i;
                    ASSERT_NEAR(length(shot.direction), 1, 1e-6);
                }
            }
        }
    }
}

TEST(ArcBatch, DoubleGivesTheBitsOfTheSingleCall) { check_batches<double>(); }
TEST(ArcBatch, FloatGivesTheBitsOfTheSingleCall) { check_batches<float>(); }

// `aim` guesses and then proves its answer, where `aim_all` goes through all of time.
TEST(Arc, TheQuickSolversFindTheFirstMeetingThatAFullSearchDoes) {
    Random random(5);
    int hits = 0, misses = 0;
    for (int i = 0; i < 40'000; ++i) {
        AimRequest request{.shooter = {{}, random.in_box(5)},
                           .target = {random.in_box(80), random.in_box(i % 2 ? 10 : 90), random.in_box(i % 3 ? 0 : 30)},
                           .speed = random.log_between(10, 150),
                           .flight = i % 5 < 2 ? Flight{earth} : random_flight(random)};
        request.flight.drag = 0;
        std::array<Shot, 1> first;
        const bool reaches = !aim_all(request, first).empty();
        const Shot shot = aim(request);
        ASSERT_EQ(static_cast<bool>(shot), reaches) << i;
        ASSERT_NEAR(shot.time, reaches ? first[0].time : shot.time, 1e-7 * shot.time) << i;
        ++(reaches ? hits : misses);
    }
    EXPECT_GT(std::min(hits, misses), 10'000);
}

}  // namespace
}  // namespace deadeye::testing
