// A leak kills the test with SIGFPE. unmasked_arithmetic.py shows that no call is left out.

#include <atomic>
#include <cfenv>
#include <thread>

#include "deadeye/deadeye.h"
#include "math/base.hpp"
#include "support/test.hpp"

#if defined(DEADEYE_X86) && defined(__GLIBC__)

namespace deadeye::testing {
namespace {

template <class Call>
auto with_traps(unsigned traps, const Call& call) {
    constexpr unsigned flags = _MM_EXCEPT_MASK;
    const unsigned usual = _mm_getcsr();
    _mm_setcsr(usual & ~traps);
    const auto result = call();
    const unsigned afterwards = _mm_getcsr();
    _mm_setcsr(usual);
    EXPECT_EQ(afterwards & ~flags, usual & ~traps & ~flags) << "The mode has changed.";
    return result;
}

/// Even that for inexact results, so that any arithmetic which is not masked is fatal.
template <class Call>
auto with_every_trap(const Call& call) {
    return with_traps(_MM_MASK_MASK, call);
}

template <class Call>
auto with_usual_traps(const Call& call) {
    return with_traps(_MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW, call);
}

template <class T>
void try_short_calls(std::initializer_list<T> numbers) {
    for (const T a : numbers) {
        for (const T b : numbers) {
            const BasicVec3<T> v{a, b, a};
            const BasicMotion<BasicVec3<T>> motion{v, v, v};
            const auto calls = [&] { return std::pair(normalized(v), length(v)); };
            const auto after = [&] { return *position_after(motion, b); };
            EXPECT_TRUE(same_bits(with_usual_traps(calls).first, calls().first));
            EXPECT_TRUE(same_bits(with_usual_traps(calls).second, calls().second));
            EXPECT_TRUE(same_bits(with_usual_traps(after), after()));
            for (const T c : numbers) {
                const BasicVec3<T> w{c, a, b};
                const auto lead = [&] { return intercept_time({}, std::abs(c), v, w); };
                const auto head_on = [&] { return intercept_time({}, std::abs(c), {a}, BasicVec3<T>{b}); };
                const auto point = [&] { return intercept_point(w, std::abs(c), v, w).value_or(v); };
                const auto pellet = [&] { return *spread_direction<BasicVec3<T>>({.half_angle = 0.5}, {w}, {}); };
                EXPECT_TRUE(same_bits(with_usual_traps(lead), lead()));
                EXPECT_TRUE(same_bits(with_usual_traps(head_on), head_on()));
                EXPECT_TRUE(same_bits(with_usual_traps(point), point()));
                EXPECT_TRUE(same_bits(with_usual_traps(pellet), pellet()));
            }
        }
    }
}

// These mask traps only for numbers that need it.
TEST(Traps, TheShortestCallsSurviveAtEveryScale) {
    constexpr float float_inf = std::numeric_limits<float>::infinity();
    try_short_calls<double>(
        {0, DBL_TRUE_MIN, 1e-200, 1e-60, 1e-12, -1, 1, 2.6e8, -2.6e8, 1e13, 1e160, DBL_MAX, inf, nan});
    try_short_calls<float>({0, FLT_TRUE_MIN, 1e-30F, 1e-12F, 1e-7F, -1, 1, 2.6e8F, -2.6e8F, 1e13F, 1e20F, FLT_MAX,
                            float_inf, std::nanf("")});

    for (const double spacing : {DBL_MIN, 1e-9, 1.0, 1e200}) {
        Trajectory path;
        for (int i = 0; i < 100; ++i) ASSERT_OK(path.add(i * spacing, {{i * 1e6, 0, 1}, {1, 0, -1e6}}));
        for (const double time : {-1.0, 0.0, spacing / 2, 50 * spacing, 99 * spacing, 1e300, inf, nan}) {
            const auto position = [&] { return *path.position(time); };
            EXPECT_TRUE(same_bits(with_usual_traps(position), position()));
        }
    }
}

TEST(Traps, TheSelfcheckGivesItsPinnedHashes) {
    for (const Simd simd : supported_simd()) EXPECT_OK(with_every_trap([&] { return selfcheck(simd).status; }));
}

TEST(Traps, LeadsKeepTheirBitsWhetherOrNotTheyMeet) {
    Random random(1);
    int misses = 0;
    for (int i = 0; i < 1000; ++i) {
        const Vec3 target = random.in_box(100), velocity = random.in_box(60);
        const auto lead = [&] { return intercept_time({}, 50, target, velocity); };
        EXPECT_TRUE(same_bits(with_usual_traps(lead), lead()));
        misses += std::isnan(lead());
    }
    EXPECT_GT(misses, 100);
    EXPECT_LT(misses, 900);
}

TEST(Traps, TheCApisOwnArithmeticSurvives) {
    for (const double angle : {0.0, 1e-300, -1.0, 3.0}) {
        deadeye_quat rotation{};
        double found = nan;
        EXPECT_EQ(with_usual_traps([&] { return deadeye_flat_rotation(angle, &rotation); }), DEADEYE_STATUS_OK);
        EXPECT_EQ(with_usual_traps([&] { return deadeye_flat_angle(&rotation, &found); }), DEADEYE_STATUS_OK);
        EXPECT_NEAR(found, angle, 1e-12);
    }
}

TEST(Traps, TheCApiRefusesWhatIsNotANumber) {
    deadeye_target_path* path = nullptr;
    ASSERT_EQ(deadeye_target_path_create(nullptr, &path), DEADEYE_STATUS_OK);
    const deadeye_vec3 point{};
    EXPECT_EQ(with_every_trap([&] { return deadeye_target_path_follow_route(path, &point, 1, nan, 0); }),
              DEADEYE_STATUS_BAD_SPEED);
    EXPECT_EQ(with_every_trap([&] { return deadeye_target_path_follow_route(path, &point, 1, 1, nan); }),
              DEADEYE_STATUS_BAD_POSITION);
    deadeye_target_path_destroy(path);
}

TEST(Traps, BadInputIsStillAStatus) {
    EXPECT_EQ(with_every_trap([] { return aim({.target = {.position = {nan}}, .speed = 1}).status; }),
              Status::bad_position);
    EXPECT_EQ(with_every_trap([] { return fly({}, {}, nan).status; }), Status::bad_time);
}

TEST(Traps, TheHostsRoundingIsStillNoticed) {
    std::fesetround(FE_UPWARD);
    const Status status = with_every_trap([] { return selfcheck().status; });
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(status, Status::wrong_rounding);
}

TEST(Traps, JobsSurviveOnThreadsThatHaveThemOn) {
    std::atomic<std::size_t> jobs_run = 0;
    const ParallelFor on_trapping_thread = [&](std::size_t count, const Callback<void(std::size_t)>& job) {
        std::thread([&] {
            for (std::size_t i = 0; i < count; ++i) with_every_trap([&] { return job(i), ++jobs_run; });
        }).join();
    };
    const auto play = [](const ParallelFor& jobs) {
        constexpr std::uint32_t count = 10'000;
        Result<World> world = World::create({.max_projectiles = count});
        EXPECT_OK(world->add({.position = {5, 0, 0}, .radius = 1}).status);
        Random random(2);
        for (std::uint32_t i = 0; i < count; ++i) EXPECT_OK(world->spawn({.velocity = random.in_box(30)}).status);
        std::vector<Event> events(count);
        for (int tick = 1; tick < 30; ++tick) EXPECT_OK(world->advance(tick / 60.0, events, jobs).status);
        return world->hash();
    };
    EXPECT_EQ(play(on_trapping_thread), play({}));
    EXPECT_GT(jobs_run, 0U);
}

}  // namespace
}  // namespace deadeye::testing

#endif
