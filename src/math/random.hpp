#pragma once

// A counter-based generator, and ways to turn its words into numbers. It has no state, so any pellet of any shot can be
// drawn alone, in any order, on any machine.

#include "math/elementary.hpp"

namespace deadeye::DEADEYE_ISA {

template <class W>
struct RandomWords {
    W first, second;
};

/// One round of Threefry.
template <int rotation, class W>
DEADEYE_INLINE void mix_once(W& a, W& b) {
    a = a + b;
    b = rotate<rotation>(b) ^ a;
}

/// One round for each rotation.
template <int... rotations, class W>
DEADEYE_INLINE void mix(W& a, W& b) {
    (mix_once<rotations>(a, b), ...);
}

/// 64 random bits as a pure function of a seed and two counters: Threefry-2x32 with 13 rounds (Salmon et al., 2011).
/// It only adds, rotates and xors 32-bit words, which every SIMD set does well. It is not cryptographic.
template <class W>
DEADEYE_INLINE RandomWords<W> random_words(std::uint64_t seed, W a, W b) {
    const auto k0 = static_cast<std::uint32_t>(seed);
    const auto k1 = static_cast<std::uint32_t>(seed >> 32U);
    // This constant and the rotations are Threefry's own. The key is added in again after every four rounds.
    constexpr std::uint32_t key_parity = 0x1BD11BDAU;
    const std::uint32_t k2 = k0 ^ k1 ^ key_parity;
    a = a + W(k0);
    b = b + W(k1);
    mix<13, 15, 26, 6>(a, b);
    a = a + W(k1);
    b = b + W(k2 + 1);
    mix<17, 29, 16, 24>(a, b);
    a = a + W(k2);
    b = b + W(k0 + 2);
    mix<13, 15, 26, 6>(a, b);
    a = a + W(k0);
    b = b + W(k1 + 3);
    mix<17>(a, b);
    return {a, b};
}

/// Random words without their `dropped` low bits, rounded to the number type. One bit at least must be dropped,
/// because SSE2 and AVX2 convert only signed integers.
template <class N>
DEADEYE_INLINE N top_bits(const std::uint32_t* words, unsigned dropped) {
    assert(dropped >= 1 && dropped < 32);
    std::int32_t top[width_of<N>];
    for (std::size_t i = 0; i < width_of<N>; ++i) top[i] = static_cast<std::int32_t>(words[i] >> dropped);
    return load_as<N>(top);
}

/// The cosine of `words + shift`, where 2^32 is a whole turn; in float the low 8 bits are dropped.
template <class N>
DEADEYE_INLINE N word_cosine(const std::uint32_t* words, std::uint32_t shift) {
    // cos a = sin(90 degrees - |a|). Numbers from 2 to 4 are evenly spaced, so |a| is taken off the bits of 4.
    LaneOf<N> folded[width_of<N>];
    for (std::size_t i = 0; i < width_of<N>; ++i) {
        const auto angle = static_cast<std::int32_t>(words[i] + shift);
        if constexpr (is_single_precision<N>)
            folded[i] = detail::bits_as<float>(detail::bits_as<std::int32_t>(4.F) - abs(angle >> 8));
        else
            folded[i] = detail::bits_as<double>(detail::bits_as<std::int64_t>(4.) - (abs(std::int64_t{angle}) << 21));
    }
    return quarter_sine(load<N>(folded) - N(3));
}

/// Random words as numbers strictly between 0 and 1, from their top 31 bits (float: 23), which convert exactly.
template <class N>
DEADEYE_INLINE N unit_interval(const std::uint32_t* words) {
    constexpr unsigned dropped = is_single_precision<N> ? 9 : 1;
    return (top_bits<N>(words, dropped) + N(0.5)) * N(is_single_precision<N> ? 0x1p-23 : 0x1p-31);
}

}  // namespace deadeye::DEADEYE_ISA
