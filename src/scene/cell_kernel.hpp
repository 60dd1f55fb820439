#pragma once

#include "math/elementary.hpp"
#include "math/simd/xyz.hpp"

namespace deadeye::DEADEYE_ISA {

/// The cell of the grid that a place is in, both in units of cells.
template <class N>
DEADEYE_INLINE Xyz<N> cell_of(const Xyz<N>& position) {
    return {round_to_nearest(position.x), round_to_nearest(position.y), round_to_nearest(position.z)};
}

/// One number for a cell, with a whole number in its low bits.
template <class N>
DEADEYE_INLINE N cell_key(const Xyz<N>& cell) {
    return dot(cell, {N(1), N(8'191), N(67'108'859)}) + N(0x1.8p52);
}

}  // namespace deadeye::DEADEYE_ISA
