#include "math/quat.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

Trajectory random_path(Random& random, int count, const TrajectoryOptions& options = {}) {
    Trajectory path(options);
    double time = 0;
    for (int i = 0; i < count; ++i, time += random.log_between(0.1, 2)) {
        EXPECT_OK(path.add(time, {random.in_box(5),
                                  random.in_box(5),
                                  random.in_box(5),
                                  {},
                                  random.in_box(3),
                                  {},
                                  detail::rotation_by(random.in_box(4))}));
    }
    return path;
}

TEST(Trajectory, FollowsACubicExactlyAtAnyClockTime) {
    const auto truth = [](double t) { return State2{{t * t * t, 2 * t}, {3 * t * t, 2}, {6 * t, 0}}; };
    for (const double clock : {0.0, 524'288.0}) {
        Trajectory2 path;
        for (const double t : {0.0, 0.5, 2.0, 3.0}) ASSERT_OK(path.add(clock + t, truth(t)));
        for (const double t : {0.0, 0.25, 0.5, 1.75, 3.0}) {
            EXPECT_TRUE(near(*path.position(clock + t), truth(t).position, 1e-13));
            EXPECT_TRUE(near(*path.velocity(clock + t), truth(t).velocity, 1e-13));
            EXPECT_TRUE(near(*path.acceleration(clock + t), truth(t).acceleration, 1e-12));
            EXPECT_EQ(path.sample(clock + t)->phase, Phase::inside);
        }
        EXPECT_EQ(*path.position(clock + 4), (Vec2{27 + 27 + 9, 8}));
        EXPECT_EQ(path.sample(clock - 1)->phase, Phase::before);
    }
}

TEST(Trajectory, IsOneOrderedListThatRefusalsLeaveAlone) {
    Trajectory path;
    EXPECT_EQ(path.position(0).status, Status::empty);
    EXPECT_OK(path.set_end(1, {.velocity = {1, 0, 0}}));
    EXPECT_EQ(path.position(3)->x, 2);
    EXPECT_EQ(path.set_end(1, {}), Status::time_not_later);
    EXPECT_OK(path.set_end(2, {}));
    EXPECT_OK(path.add(3, {}));
    EXPECT_EQ(path.set_start(2, {}), Status::time_not_later);
    EXPECT_EQ(path.update(3, {}), Status::time_not_later);
    EXPECT_EQ(path.add(nan, {}), Status::bad_time);
    EXPECT_EQ(path.add(4, {.position = {nan}}), Status::bad_position);
    EXPECT_EQ(path.add(4, {.rotation = {0, 0, 0, 0}}), Status::bad_orientation);
    EXPECT_OK(path.set_start(0, {}));
    EXPECT_OK(path.set_end(4, {}));
    EXPECT_TRUE(std::ranges::equal(path.times(), std::array{0, 2, 4}));
    EXPECT_OK(path.update(5, {}));
    EXPECT_TRUE(std::ranges::equal(path.times(), std::array{4, 5}));
}

TEST(Trajectory, EverySearchFindsTheSegmentOfALinearScan) {
    Random random(1);
    const Trajectory path = random_path(random, 500);
    Cursor cursor{1'000'000};
    for (int i = 0; i < 5000; ++i) {
        const double time = i % 3 ? random.between(0, path.times().back()) : path.times()[random.below(499)];
        std::size_t k = 0;
        while (path.times()[k + 1] <= time) ++k;
        const auto body = [&](std::size_t j) {
            return Body{*path.position(path.times()[j]), *path.velocity(path.times()[j])};
        };
        const Vec3 expected = *segment_position({path.times()[k], path.times()[k + 1], body(k), body(k + 1)}, time);
        ASSERT_EQ(*path.position(time), expected);
        ASSERT_EQ(*path.position(time, &cursor), expected);
        ASSERT_EQ(cursor.segment, k);
    }
}

TEST(Trajectory, ASlidingWindowStopsAllocatingAndAFailedAllocationLosesNothing) {
    CountingAllocator memory;
    {
        Trajectory path({.allocator = memory.get()});
        ASSERT_OK(path.reserve(12));
        memory.allowed = 1;
        for (int i = 0; i < 1000; ++i) {
            ASSERT_OK(path.add(i, {.position = {i * 1.0}, .velocity = {1}}));
            ASSERT_OK(path.drop_before(i - 9.5));
        }
        EXPECT_EQ(path.size(), 11U);
        EXPECT_EQ(path.reserve(100), Status::out_of_memory);
        Trajectory copy;
        ASSERT_OK(copy.copy_from(path));
        EXPECT_DOUBLE_EQ(copy.position(989.5)->x, 989.5);
    }
    EXPECT_EQ(memory.bytes, 0U);
}

double midpoint_degrees(double from, double to, double rate, Orientation orientation = Orientation::wrapped_angles) {
    Trajectory2 path({.orientation = orientation});
    EXPECT_OK(path.add(0, {.angles = from * degree, .angular_velocity = rate * degree}));
    EXPECT_OK(path.add(0.1, {.angles = to * degree, .angular_velocity = rate * degree}));
    return *path.angles(0.05) / degree;
}

TEST(Trajectory, AnglesTakeTheTurnsThatFitTheirRates) {
    EXPECT_NEAR(std::remainder(midpoint_degrees(350, 10, 0), 360), 0, 1e-9);
    EXPECT_NEAR(midpoint_degrees(0, 270, 2700), 135, 1e-9);
    EXPECT_NEAR(midpoint_degrees(0, -90, 2700), 135, 1e-9);
    EXPECT_NEAR(midpoint_degrees(350, 10, 0, Orientation::plain_angles), 180, 1e-9);
}

TEST(Trajectory, AQuaternionSpinnerKeepsItsWayWhateverTheSign) {
    for (const double turn : {270 * degree, 360 * degree, 1000 * degree}) {
        for (const double sign : {1.0, -1.0}) {
            Trajectory path({.orientation = Orientation::quaternion});
            ASSERT_OK(path.add(0, {.angular_velocity = {0, 0, turn}}));
            ASSERT_OK(path.add(1, {.angular_velocity = {0, 0, turn},
                                   .rotation = {0, 0, sign * std::sin(turn / 2), sign * std::cos(turn / 2)}}));
            EXPECT_TRUE(
                near(rotated({1, 0, 0}, *path.rotation(0.3)), {std::cos(0.3 * turn), std::sin(0.3 * turn), 0}, 1e-12));
        }
    }
}

TEST(Trajectory, QuaternionRatesAreTheDerivativesAndAreContinuous) {
    Random random(2);
    const Trajectory path = random_path(random, 30, {.orientation = Orientation::quaternion});
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
        const double knot = path.times()[i], time = knot + 0.04, h = 1e-6;
        const Sample before = *path.sample(time - h), after = *path.sample(time + h), middle = *path.sample(time);
        EXPECT_TRUE(
            near(detail::turn_between(before.rotation, after.rotation) / (2 * h), middle.angular_velocity, 1e-5));
        EXPECT_TRUE(
            near((after.angular_velocity - before.angular_velocity) / (2 * h), middle.angular_acceleration, 1e-4));
        EXPECT_TRUE(near(path.sample(knot - 1e-10)->angular_velocity, path.sample(knot)->angular_velocity, 1e-5));
        EXPECT_LT(length(detail::turn_between(*path.rotation(knot - 1e-10), *path.rotation(knot))), 1e-8);
    }
}

TEST(Trajectory, OvershootControlNeverPassesASuddenStop) {
    for (const bool limited : {false, true}) {
        Trajectory2 path({.limit_overshoot = limited});
        ASSERT_OK(path.add(0, {.velocity = {10, 0}}));
        ASSERT_OK(path.add(0.1, {.position = {0.1, 0}}));
        double peak = 0;
        for (int i = 0; i <= 1000; ++i) peak = std::max(peak, path.position(i * 1e-4)->x);
        EXPECT_NEAR(peak, limited ? 0.1 : 0.179, limited ? 1e-16 : 1e-3);
    }
}

TEST(Trajectory, ExtrapolationCanBeLimited) {
    Trajectory2 path({.max_extrapolation = 0.5});
    ASSERT_OK(path.add(0, {.velocity = {10, 0}, .acceleration = {-20, 0}}));
    EXPECT_EQ(path.position(2)->x, 2.5);
    EXPECT_EQ(*path.acceleration(2), Vec2{});
    EXPECT_NEAR(*path.distance(0, 9), 2.5, 1e-12);
    EXPECT_EQ(path.time_at_distance(0, 2.6).status, Status::unreachable);
}

TEST(Trajectory, EstimatedVelocitiesAreExactOnAParabola) {
    Trajectory2 path({.estimate_velocity = true, .estimate_angular_velocity = true});
    for (const double t : {0.0, 0.1, 0.5, 0.6, 1.0})
        ASSERT_OK(path.add(t, {.position = {t * t, 3 * t}, .angles = std::remainder(3 + t * t, 2 * pi)}));
    for (const double t : {0.0, 0.3, 0.6, 1.0}) {
        EXPECT_TRUE(near(*path.velocity(t), {2 * t, 3}, 1e-12));
        EXPECT_NEAR(path.sample(t)->angular_velocity, 2 * t, 1e-12);
    }
}

TEST(Trajectory, DistanceMatchesFineChordsAndInverts) {
    Random random(3);
    const Trajectory path = random_path(random, 12);
    const double end = path.times().back() + 2, total = *path.distance(-1, end);
    EXPECT_NEAR(*path.chord_distance(end, -1, 400'000) / total, 1, 1e-7);
    for (const double share : {0.0, 0.01, 0.5, 0.999, 3.0})
        EXPECT_NEAR(*path.distance(-1, *path.time_at_distance(-1, share * total)), share * total, 1e-8 * total);
    EXPECT_EQ(path.chord_distance(0, 1, 2'000'000'000).status, Status::bad_length);
    EXPECT_EQ(path.distance(0, 1, 0).status, Status::bad_tolerance);

    Trajectory2 back_and_forth;
    ASSERT_OK(back_and_forth.add(0, {.velocity = {1, 0}, .acceleration = {-100, 0}}));
    EXPECT_NEAR(*back_and_forth.distance(0, 1), 49 + 2 * 0.005, 1e-12);
}

template <class T>
void check_segments() {
    Random random(4);
    constexpr std::size_t count = 203;
    Arrays<T> p0, v0, p1, v1, out(count);
    std::vector<double> starts, ends, times;
    for (std::size_t i = 0; i < count; ++i) {
        p0.push(random.in_box(9)), v0.push(random.in_box(9)), p1.push(random.in_box(9)), v1.push(random.in_box(9));
        starts.push_back(1e6 + random.between(0, 1)), ends.push_back(starts[i] + random.between(0.1, 1)),
            times.push_back(1e6 + random.between(0, 2));
    }
    for (const Status expected : {Status::ok, Status::time_not_later}) {
        for (const Simd simd : supported_simd()) {
            ASSERT_EQ(segment_positions<T>({starts, ends, p0.in(), v0.in(), p1.in(), v1.in(), times, out.out(), simd}),
                      expected);
            for (std::size_t i = 0; i < count; ++i) {
                ASSERT_TRUE(same_bits(out[i], *segment_position<BasicVec3<T>>(
                                                  {starts[i], ends[i], {p0[i], v0[i]}, {p1[i], v1[i]}}, times[i])));
            }
        }
        ends[9] = starts[9];
    }
}

TEST(SegmentBatch, DoubleGivesTheBitsOfTheSingleCall) { check_segments<double>(); }
TEST(SegmentBatch, FloatGivesTheBitsOfTheSingleCall) { check_segments<float>(); }

}  // namespace
}  // namespace deadeye::testing
