#pragma once

#include "deadeye/deadeye.hpp"
#include "math/hasher.hpp"
#include "math/random.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

/// Fixed inputs, and the hash of what comes of them. Inputs are drawn only in statements of their own or in braces,
/// because compilers evaluate a call's arguments in different orders.
struct Bench : Hasher {
    Simd simd;
    Allocator allocator;
    std::uint32_t drawn = 0;
    Status failure = Status::ok;

    DEADEYE_NOINLINE double number(double low, double high) {
        const std::uint32_t word = random_words(1, drawn++, 0U).first;
        return low + (high - low) * unit_interval<double>(&word);
    }
    DEADEYE_NOINLINE Vec3 vector(double size) {
        return {number(-size, size), number(-size, size), number(-size, size)};
    }
    Flight flight(int i) {
        return {
            {0, 0, -9.81}, i % 2 == 0 ? 0 : 0.1, i % 4 < 2 ? 0 : 0.004, vector(5), static_cast<Engine>(i / 4 % 12), 50,
            1 + i % 3};
    }
};

/// Weapons, the world and the scene.
void check_world(Bench& bench);

}  // namespace deadeye::detail
