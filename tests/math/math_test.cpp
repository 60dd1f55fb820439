#include "math/random.hpp"
#include "math/roots.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

constexpr double ulp = 0x1p-52;

TEST(Elementary, StaysWithinItsErrorBoundsOfLongDouble) {
    Random random(1);
    for (int i = 0; i < 100'000; ++i) {
        const double angle = random.between(-1, 1) * random.log_between(1e-3, 1e6),
                     x = random.between(-700, 700) * random.log_between(1e-6, 1);
        const double y = random.chance(0.5) ? random.log_between(1e-300, 1e300) : random.between(0.5, 2);
        const auto wide = [](double value) { return static_cast<long double>(value); };
        ASSERT_LE(std::abs(detail::sincos(angle).sin - std::sin(wide(angle))), 2 * ulp) << angle;
        ASSERT_LE(std::abs(detail::sincos(angle).cos - std::cos(wide(angle))), 2 * ulp) << angle;
        ASSERT_LE(std::abs(detail::exp(x) / std::exp(wide(x)) - 1), 4 * ulp) << x;
        ASSERT_LE(std::abs(detail::log(y) / std::log(wide(y)) - 1), 4 * ulp) << y;
        ASSERT_LE(std::abs(detail::atan2(angle, x) / std::atan2(wide(angle), wide(x)) - 1), 4 * ulp)
            << angle << ' ' << x;

        const double quarters = random.between(-1, 1);
        const auto narrow = static_cast<float>(quarters);
        constexpr long double right_angle = std::numbers::pi_v<long double> / 2;
        ASSERT_LE(std::abs(detail::quarter_sine(quarters) / std::sin(quarters * right_angle) - 1), 4 * ulp) << quarters;
        ASSERT_LE(std::abs(detail::quarter_sine(narrow) / std::sin(narrow * right_angle) - 1), 0x1p-21) << narrow;

        const auto small = static_cast<float>(random.between(-100, 100));
        ASSERT_LE(std::abs(detail::sincos(small).sin - std::sin(wide(small))), 0x1p-22) << small;
        ASSERT_LE(std::abs(detail::sincos(small).cos - std::cos(wide(small))), 0x1p-22) << small;
    }
}

TEST(RandomWords, FlippingAnyInputBitFlipsEachOutputBitHalfTheTime) {
    constexpr int trials = 4000;
    const auto draw = [](std::uint64_t seed, std::uint64_t counters) {
        const auto words = detail::random_words(seed, static_cast<std::uint32_t>(counters),
                                                static_cast<std::uint32_t>(counters >> 32U));
        return std::uint64_t{words.first} << 32U | words.second;
    };
    for (unsigned input = 0; input < 128; ++input) {
        std::array<int, 64> flips{};
        const std::uint64_t bit = std::uint64_t{1} << input % 64;
        for (std::uint64_t i = 0; i < trials; ++i) {
            const std::uint64_t seed = input < 64 ? i * 8191 : 7, shot = input < 64 ? 7 : i * 8191;
            const std::uint64_t changed =
                draw(seed, shot) ^ (input < 64 ? draw(seed ^ bit, shot) : draw(seed, shot ^ bit));
            for (unsigned output = 0; output < 64; ++output) flips[output] += static_cast<int>(changed >> output & 1U);
        }
        for (const int count : flips) ASSERT_NEAR(count, trials / 2.0, 5.5 * std::sqrt(trials) / 2) << input;
    }
}

TEST(Roots, PolynomialRootsComeInOrderAcrossManyMagnitudes) {
    const std::array expected{1e-3, 2.0, 2.001, 5e4};
    std::array<double, 5> terms{1};
    for (const double root : expected) {
        for (std::size_t i = 4; i > 0; --i) terms[i] = terms[i - 1] - root * terms[i];
        terms[0] *= -root;
    }
    const auto roots = detail::polynomial_roots(terms, 1e30);
    ASSERT_EQ(roots.count, 4U);
    for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(roots.items[i] / expected[i], 1, 1e-11);
}

}  // namespace
}  // namespace deadeye::testing
