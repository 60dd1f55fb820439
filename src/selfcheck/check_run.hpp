#pragma once

#include "deadeye/deadeye.hpp"
#include "math/hasher.hpp"
#include "math/random.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

/// Fixed inputs, and the hash of what comes of them. Inputs are drawn only in statements of their own or in braces,
/// because compilers evaluate a call's arguments in different orders.
struct CheckRun : Hasher {
    Simd simd;
    Allocator allocator;
    std::uint32_t drawn = 0;      ///< How many numbers have been drawn.
    Status failure = Status::ok;  ///< Why the check could not run, such as a lack of memory.

    /// The next number, from `low` to `high`.
    DEADEYE_NOINLINE double number(double low, double high) {
        constexpr std::uint64_t seed = 1;
        const std::uint32_t word = random_words(seed, drawn, 0U).first;
        ++drawn;
        return low + (high - low) * unit_interval<double>(&word);
    }
    /// The next vector, with each component within `size` of 0.
    DEADEYE_NOINLINE Vec3 vector(double size) {
        return {number(-size, size), number(-size, size), number(-size, size)};
    }
    /// As `i` counts up, flights go through each mix of damping and drag, for each engine up to `phaser`.
    Flight flight(int i) {
        constexpr int engines = static_cast<int>(Engine::phaser) + 1;
        return {.gravity = {0, 0, -9.81},
                .damping = i % 2 == 0 ? 0 : 0.1,
                .drag = i % 4 < 2 ? 0 : 0.004,
                .wind = vector(5),
                .engine = static_cast<Engine>(i / 4 % engines),
                .tick_rate = 50,
                .substeps = 1 + i % 3};
    }
};

/// Runs weapons, the world and the scene.
void check_world(CheckRun& run);

}  // namespace deadeye::detail
