#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <ostream>
#include <vector>

#include "deadeye/deadeye.hpp"
#include "support/arrays.hpp"
#include "support/random.hpp"

namespace deadeye {

inline std::ostream& operator<<(std::ostream& out, Status status) { return out << to_string(status); }

template <Vector V>
std::ostream& operator<<(std::ostream& out, const V& v) {
    const auto wide = vec_cast<Vec3>(v);
    return out << '(' << wide.x << ", " << wide.y << ", " << wide.z << ')';
}

}  // namespace deadeye

namespace deadeye::testing {

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr Vec3 earth{0, 0, -9.81};

#define EXPECT_OK(status) EXPECT_EQ(status, ::deadeye::Status::ok)
#define ASSERT_OK(status) ASSERT_EQ(status, ::deadeye::Status::ok)

template <Vector V>
::testing::AssertionResult near(const V& actual, const std::type_identity_t<V>& expected, double tolerance) {
    if (length(actual - expected) <= tolerance) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << actual << " is " << length(actual - expected) << " from " << expected;
}

template <class T>
bool same_bits(const T& a, const T& b) {
    using Bytes = std::array<std::byte, sizeof(T)>;
    return std::bit_cast<Bytes>(a) == std::bit_cast<Bytes>(b);
}

inline std::vector<Simd> supported_simd() {
    std::vector<Simd> all{Simd::scalar, Simd::sse2, Simd::avx2, Simd::neon, Simd::wasm};
    std::erase_if(all, [](Simd simd) { return !is_supported(simd); });
    return all;
}

/// `make test-full` sets DEADEYE_FULL.
inline int quick_or_full(int quick, int full) { return std::getenv("DEADEYE_FULL") ? full : quick; }

/// An allocator that counts, and refuses once `allowed` allocations are used up.
struct CountingAllocator {
    int allocations = 0, allowed = 1 << 30;
    std::size_t bytes = 0;

    Allocator get() {
        return {[](std::size_t size, void* user) -> void* {
                    auto& self = *static_cast<CountingAllocator*>(user);
                    if (self.allocations == self.allowed) return nullptr;
                    ++self.allocations;
                    self.bytes += size;
                    return std::malloc(size);
                },
                [](void* block, std::size_t size, void* user) {
                    static_cast<CountingAllocator*>(user)->bytes -= size;
                    std::free(block);
                },
                this};
    }
};

}  // namespace deadeye::testing
