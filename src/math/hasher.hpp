#pragma once

#include "math/base.hpp"

namespace deadeye::detail {

/// Hashes values, not bytes, so that padding, byte order and the bits of a NaN play no part. Not cryptographic.
class Hasher {
public:
    template <class... Values>
    void add(const Values&... values) {
        (add_one(values), ...);
    }
    [[nodiscard]] std::uint64_t value() const { return state_; }

private:
    template <class T>
    void add_one(const T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            const auto number = static_cast<double>(value);
            add_one(is_nan(number) ? any_nan : bits_as<std::uint64_t>(number));
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            // The product carries low bits upwards, and the shift brings high ones back down. Both can be undone.
            state_ = (state_ ^ static_cast<std::uint64_t>(value)) * multiplier;
            state_ ^= state_ >> 29U;
        } else if constexpr (requires { value.w; }) {
            add(value.x, value.y, value.z, value.w);
        } else if constexpr (requires { value.z; }) {
            add(value.x, value.y, value.z);
        } else if constexpr (requires { value.x; }) {
            add(value.x, value.y);
        } else if constexpr (requires { value.generation; }) {
            add(value.index, value.generation);
        } else if constexpr (requires { value.position; }) {
            add(value.position, value.velocity);
        } else {
            for (const auto& item : value) add_one(item);
        }
    }

    static constexpr std::uint64_t any_nan = ~std::uint64_t{0};
    /// 2^64 over the golden ratio, as in Fibonacci hashing.
    static constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15ULL;
    /// It starts as the fraction of sqrt(2). A start of 0 would hash any run of zeros to 0.
    std::uint64_t state_ = 0x6A09E667F3BCC908ULL;
};

}  // namespace deadeye::detail
