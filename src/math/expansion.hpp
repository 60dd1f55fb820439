#pragma once

#include "math/base.hpp"

namespace deadeye::detail {

/// An exact sum of doubles that do not overlap, smallest first (after Shewchuk, 1997).
/// Sums and products are exact unless a part overflows or underflows.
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
    void compress();

    // Once compressed, parts are about 52 bits apart, so the whole range of a double needs 41 of them.
    static constexpr std::size_t capacity = 96;
    std::array<double, capacity> parts_{};
    std::size_t size_ = 0;
};

}  // namespace deadeye::detail
