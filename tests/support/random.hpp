#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

#include "deadeye/vec.hpp"

namespace deadeye::testing {

inline constexpr double pi = std::numbers::pi;
inline constexpr double degree = pi / 180;

/// Seeded inputs for tests and benchmarks.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * (static_cast<double>(engine_() >> 11U) * 0x1p-53);
    }
    double log_between(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
    bool chance(double share) { return between(0, 1) < share; }
    int below(int count) { return static_cast<int>(between(0, count)); }
    double normal() { return std::sqrt(-2 * std::log(1 - between(0, 1))) * std::cos(between(0, 2 * pi)); }
    Vec3 in_box(double half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
    Vec3 level_direction() {
        const double angle = between(0, 2 * pi);
        return {std::cos(angle), std::sin(angle), 0};
    }
    Vec3 direction() {
        const double z = between(-1, 1);
        return level_direction() * std::sqrt(1 - z * z) + Vec3{0, 0, z};
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace deadeye::testing
