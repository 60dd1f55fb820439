#pragma once

// The spatial hash's arithmetic. The grid and the broad phase's SIMD lanes share it, so they agree on every cell.

#include "math/elementary.hpp"
#include "math/simd/xyz.hpp"

namespace deadeye::DEADEYE_ISA {

/// Returns the grid cell that a position is in. Both are in units of cells.
template <class N>
DEADEYE_INLINE Xyz<N> cell_of(const Xyz<N>& position) {
    return {round_to_nearest(position.x), round_to_nearest(position.y), round_to_nearest(position.z)};
}

/// Mixes a cell's coordinates into one double, whose low bits hold a whole number that can be hashed.
template <class N>
DEADEYE_INLINE N cell_key(const Xyz<N>& cell) {
    // These primes are just under 2^13 and 2^26, so cells that are near each other get different keys.
    constexpr double y_stride = 8'191;
    constexpr double z_stride = 67'108'859;
    // Adding this moves a whole number into the low bits of the mantissa, with no conversion to an integer.
    constexpr double to_low_bits = 0x1.8p52;
    return dot(cell, {N(1), N(y_stride), N(z_stride)}) + N(to_low_bits);
}

}  // namespace deadeye::DEADEYE_ISA
