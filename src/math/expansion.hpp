#pragma once

// Exact arithmetic on floating-point expansions (Shewchuk, "Adaptive Precision Floating-Point Arithmetic and Fast
// Robust Geometric Predicates", 1997). It settles the sign of a sum that cancels, using only doubles.

#include "math/base.hpp"

namespace deadeye::detail {

/// A number held as a sum of doubles whose bits do not overlap, smallest first.
/// Sums and products are exact unless a term overflows or underflows.
class Expansion {
public:
    Expansion() = default;
    explicit Expansion(double x) { add(x); }

    void add(double x);
    /// Adds `sign * a * b`, where the sign is 1 or -1.
    void add_product(const Expansion& a, const Expansion& b, double sign = 1);
    /// The value to within an ulp or two, with the exact sign.
    [[nodiscard]] double rounded() const;

private:
    /// Rewrites the same value in fewer terms.
    void compress();

    // Once compressed, terms are about 52 bits apart, so the whole range of a double needs 41 of them.
    static constexpr std::size_t capacity = 96;
    std::array<double, capacity> terms_{};
    std::size_t size_ = 0;
};

}  // namespace deadeye::detail
