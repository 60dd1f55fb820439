#pragma once

// Sine, cosine and logarithm for any number type, from +, -, * and / alone, so that every platform gives the same bits.
// Each reduces its argument to a short interval, and evaluates a polynomial there. None branches on its argument, so
// they run on SIMD lanes.

#include "math/simd/pack.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
struct SinCos {
    N sin, cos;
};

/// The polynomial c0 + c1 x + c2 x^2 + ..., by Horner's rule.
template <class N, class... Rest>
DEADEYE_INLINE N horner(const N& x, double c0, Rest... rest) {
    if constexpr (sizeof...(rest) == 0)
        return N(static_cast<LaneOf<N>>(c0));
    else
        return N(static_cast<LaneOf<N>>(c0)) + x * horner(x, rest...);
}

/// The nearest whole number, for |x| < 2^22 (double: 2^51). It adds a number so large that the sum has no bits left
/// for a fraction, and takes that off again.
template <class N>
DEADEYE_INLINE N round_to_nearest(const N& x) {
    N shift(is_single_precision<N> ? 0x1.8p23 : 0x1.8p52);
    return (x + shift) - shift;
}

/// Sine for |x| <= pi / 4, where the first Taylor term left out is under half an ulp.
template <class N>
DEADEYE_INLINE N small_sine(const N& x) {
    N xx = x * x;
    if constexpr (is_single_precision<N>)
        return x + x * xx * horner(xx, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880);
    else
        return x + x * xx *
                       horner(xx, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800, 1. / 6227020800,
                              -1. / 1307674368000);
}

/// The sine of -1 to 1 right angles, within 4 ulp. These are Chebyshev fits, summed in pairs for a short chain.
template <class N>
DEADEYE_INLINE N quarter_sine(const N& x) {
    N xx = x * x;
    N x4 = xx * xx;
    if constexpr (is_single_precision<N>)
        return x * (horner(xx, 1.5707963200386017, -0.6459637595835394) +
                    x4 * horner(xx, 0.0796899183290285, -0.0046741438381517775, 0.0001516717036640896));
    else
        return x * horner(xx, 1.5707963267948966, -0.6459640975062462) +
               (x * x4) *
                   (horner(xx, 0.07969262624616565, -0.004681754135304255) +
                    x4 * horner(xx, 0.0001604411847130916, -3.5988430204672576e-06) +
                    (x4 * x4) * horner(xx, 5.6921364280986254e-08, -6.684416831856085e-10, 5.87297574479995e-12));
}

/// Sine and cosine of x + quarters * pi / 2, for |x| <= pi / 4 and whole `quarters`.
template <class N>
DEADEYE_INLINE SinCos<N> sincos_reduced(const N& x, const N& quarters) {
    N s = small_sine(x);
    N xx = x * x;
    N c = xx;
    if constexpr (is_single_precision<N>)
        c = horner(xx, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320);
    else
        c = horner(xx, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800, 1. / 479001600, -1. / 87178291200,
                   1. / 20922789888000);
    // q is -2 to 2. These give the cosine and sine of q right angles without a branch that random angles would defeat.
    N q = quarters - N(4) * round_to_nearest(quarters * N(0.25));
    N turn_cos = N(1) - abs(q);
    N turn_sin = q * (N(2) - abs(q));
    return {s * turn_cos + c * turn_sin, c * turn_cos - s * turn_sin};
}

/// Sine and cosine of an angle in whole turns.
template <class N>
DEADEYE_INLINE SinCos<N> sincos_turns(const N& turns) {
    N exact = turns * N(4);
    N quarters = round_to_nearest(exact);
    return sincos_reduced((exact - quarters) * N(detail::pi / 2), quarters);
}

/// Sine and cosine, within 2 ulp of 1 for |radians| < 1e6 (float: 100).
template <class N>
DEADEYE_INLINE SinCos<N> sincos(const N& radians) {
    // This is Cody and Waite's reduction. Of pi / 2, the head has so few bits that its multiples are exact.
    constexpr double head = is_single_precision<N> ? 0x1.921fp0 : 0x1.921fb544p0;
    constexpr double tail = is_single_precision<N> ? detail::pi / 2 - head : 6.07710050650619224932e-11;
    N quarters = round_to_nearest(radians * N(2 / detail::pi));
    return sincos_reduced((radians - quarters * N(head)) - quarters * N(tail), quarters);
}

/// Natural logarithm for x in [sqrt(1/2), sqrt(2)]: 2 atanh((x - 1) / (x + 1)).
template <class N>
DEADEYE_INLINE N log_near_one(const N& x) {
    N s = (x - N(1)) / (x + N(1));
    N ss = s * s;
    if constexpr (is_single_precision<N>)
        return s * horner(ss, 2, 2. / 3, 2. / 5, 2. / 7, 2. / 9);
    else
        return s * horner(ss, 2, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19, 2. / 21);
}

/// Natural logarithm for x in [2^-63, 1].
template <class N>
DEADEYE_INLINE N log_of_fraction(N x) {
    // A binary search finds the power of two that brings x near 1.
    N doublings(0);
    for (unsigned step = 32; step > 0; step /= 2) {
        N scaled = x * N(static_cast<LaneOf<N>>(std::uint64_t{1} << step));
        auto fits = scaled < N(std::numbers::sqrt2);
        x = select(fits, scaled, x);
        doublings = select(fits, doublings + N(static_cast<LaneOf<N>>(step)), doublings);
    }
    return log_near_one(x) - doublings * N(std::numbers::ln2);
}

}  // namespace deadeye::DEADEYE_ISA
