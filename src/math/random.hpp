#pragma once

#include "math/simd/pack.hpp"

namespace deadeye::DEADEYE_ISA {

template <class W>
struct RandomWords {
    W first, second;
};

template <int... rotations, class W>
DEADEYE_INLINE void mix(W& a, W& b) {
    ((a = a + b, b = rotate<rotations>(b) ^ a), ...);
}

/// 64 random bits as a pure function of a seed and two counters: Threefry-2x32 with 13 rounds (Salmon et al., 2011).
/// It only adds, rotates and xors 32-bit words, which every SIMD set does well. It is not cryptographic.
template <class W>
DEADEYE_INLINE RandomWords<W> random_words(std::uint64_t seed, W a, W b) {
    const auto k0 = static_cast<std::uint32_t>(seed), k1 = static_cast<std::uint32_t>(seed >> 32U);
    const std::uint32_t k2 = k0 ^ k1 ^ 0x1BD11BDAU;
    a = a + W(k0), b = b + W(k1);
    mix<13, 15, 26, 6>(a, b);
    a = a + W(k1), b = b + W(k2 + 1);
    mix<17, 29, 16, 24>(a, b);
    a = a + W(k2), b = b + W(k0 + 2);
    mix<13, 15, 26, 6>(a, b);
    a = a + W(k0), b = b + W(k1 + 3);
    mix<17>(a, b);
    return {a, b};
}

/// Random words as numbers strictly between 0 and 1, from their top 31 bits (float: 23), which convert exactly.
template <class N>
DEADEYE_INLINE N unit_interval(const std::uint32_t* words) {
    constexpr unsigned dropped = is_single_precision<N> ? 9 : 1;
    std::int32_t top[width_of<N>];
    for (std::size_t i = 0; i < width_of<N>; ++i) top[i] = static_cast<std::int32_t>(words[i] >> dropped);
    return (load_as<N>(top) + N(0.5)) * N(is_single_precision<N> ? 0x1p-23 : 0x1p-31);
}

}  // namespace deadeye::DEADEYE_ISA
