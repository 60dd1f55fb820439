#pragma once

// The time at which a straight shot meets a target of constant velocity. R is the target's offset, V its velocity, and
// s the shot's speed.

#include "math/simd/xyz.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
struct Lead {
    N time;             ///< Seconds, or NaN if they never meet.
    MaskOf<N> trusted;  ///< The lanes whose error is within the bound.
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
    N b, c, minus_a;
    N root;   ///< Of the discriminant.
    N doubt;  ///< The time is trusted only if `root * w` is above this.

    /// Goes on from b and c as far as the square root. The answer is trusted only where this gives true.
    /// With `avoids_traps` and moderate inputs nothing here can trap, nor can `time` where the answer is trusted.
    template <bool avoids_traps = false>
    DEADEYE_INLINE MaskOf<N> prepare(const N& vv, const N& speed) {
        constexpr bool single = is_single_precision<N>;
        // The margins, as shares of c m or of m. The first is above 20 u, and the others follow from the bound on the
        // time.
        constexpr double discriminant_margin = single ? 0x1p-18 : 0x1p-46;
        constexpr double a_margin = single ? 0x1p-8 : 0x1p-20;
        constexpr double grazing_margin = single ? 0x1p-6 : 0x1p-18;
        // Above these, c m does not underflow.
        constexpr double least_c = single ? 0x1p-50 : 0x1p-400;
        constexpr double least_speed = single ? 0x1p-25 : 0x1p-200;
        N ss = speed * speed;
        N m = ss + vv;
        N size = c * m;
        N excess = ss - vv;
        N discriminant = b * b + excess * c;
        // Overflow, NaN and a negative speed all fail one of these comparisons.
        auto is_sound = abs(discriminant) > size * N(discriminant_margin) &&
                        (b < N(0) || abs(excess) > m * N(a_margin)) && c > N(least_c) && speed > N(least_speed);
        minus_a = excess;
        root = sqrt(avoids_traps ? abs(discriminant) : discriminant);
        if constexpr (avoids_traps) {
            // Without a real root, a is positive. With c at 0, neither quotient is, and there is no doubt.
            auto has_root = discriminant > N(0);
            c = select(has_root, c, N(0));
            size = select(has_root, size, N(0));
        }
        doubt = size * N(grazing_margin);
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

/// Both halves at once.
template <class N>
DEADEYE_INLINE Lead<N> lead(const Xyz<N>& offset, const Xyz<N>& velocity, const N& speed) {
    N vv = dot(velocity, velocity);
    LeadTerms<N> terms{dot(offset, velocity), dot(offset, offset)};
    auto is_sound = terms.prepare(vv, speed);
    return {terms.time(), is_sound && !terms.is_grazing()};
}

}  // namespace deadeye::DEADEYE_ISA
