#pragma once

#include "math/simd/xyz.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
struct Lead {
    N time;
    MaskOf<N> trusted;
};

/// Solves a t^2 + 2 b t + c = 0, where a = V.V - s^2, b = R.V and c = R.R, and bounds its own error.
///
/// With w = |b| + sqrt(b^2 - a c), the earlier root is c / w while the target approaches and w / -a while it recedes,
/// and neither cancels. With unit roundoff u and m = V.V + s^2, rounding moves a by at most 4 u m and the discriminant
/// by at most 20 u c m. So the time is off by at most 10 u c m / (w sqrt|discriminant|), plus 4 u m / |a| if receding.
/// The margins keep that under 1e-9 (float: 1e-4), and leave no doubt about the signs that give the verdict.
///
/// It comes in two halves, so that a batch can run each in a short loop of its own.
template <class N>
struct LeadTerms {
    N b, c, minus_a, root, doubt;

    /// Goes on from b and c as far as the square root. The answer is trusted only where this gives true.
    /// With `avoids_traps` and tame inputs nothing here can trap, nor can `time` where the answer is trusted.
    template <bool avoids_traps = false>
    DEADEYE_INLINE MaskOf<N> prepare(const N& vv, const N& speed) {
        constexpr bool single = is_single_precision<N>;
        N ss = speed * speed, m = ss + vv, size = c * m, excess = ss - vv, discriminant = b * b + excess * c;
        // Overflow, NaN and a negative speed all fail one of these comparisons.
        auto is_sound = abs(discriminant) > size * N(single ? 0x1p-18 : 0x1p-46) &&
                        (b < N(0) || abs(excess) > m * N(single ? 0x1p-8 : 0x1p-20)) &&
                        c > N(single ? 0x1p-50 : 0x1p-400) && speed > N(single ? 0x1p-25 : 0x1p-200);
        minus_a = excess;
        root = sqrt(avoids_traps ? abs(discriminant) : discriminant);
        if constexpr (avoids_traps) {
            // Without a real root, a is positive. With c at 0, neither quotient is, and there is no doubt.
            auto has_root = discriminant > N(0);
            c = select(has_root, c, N(0));
            size = select(has_root, size, N(0));
        }
        doubt = size * N(single ? 0x1p-6 : 0x1p-18);
        return is_sound;
    }

    /// Without a real root, w is NaN: there is no time, and no doubt about that.
    [[nodiscard]] DEADEYE_INLINE N time() const {
        N w = abs(b) + root;
        auto approaching = b < N(0);
        N quotient = select(approaching, c, w) / select(approaching, w, minus_a);
        return select(quotient > N(0), quotient, N(std::numeric_limits<LaneOf<N>>::quiet_NaN()));
    }
    [[nodiscard]] DEADEYE_INLINE MaskOf<N> is_grazing() const { return root * (abs(b) + root) <= doubt; }
};

template <class N>
DEADEYE_INLINE Lead<N> lead_from(const N& vv, const N& b, const N& c, const N& speed) {
    LeadTerms<N> terms{b, c};
    auto is_sound = terms.prepare(vv, speed);
    return {terms.time(), is_sound && !terms.is_grazing()};
}

template <class N>
DEADEYE_INLINE Lead<N> lead(const Xyz<N>& offset, const Xyz<N>& velocity, const N& speed) {
    return lead_from(dot(velocity, velocity), dot(offset, velocity), dot(offset, offset), speed);
}

}  // namespace deadeye::DEADEYE_ISA
