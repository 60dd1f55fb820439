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

/// A cell is cut into this many slices on each axis, which gives a sub-cell for each bit of a 64-bit word.
inline constexpr unsigned slices_per_cell = 4;

/// Returns the slice that a coordinate is in, from 0 on. The coordinate is relative to the middle of its cell.
template <class N>
DEADEYE_INLINE N slice_of(const N& local) {
    // This keeps a coordinate of exactly a half in the last slice.
    constexpr double just_under_1 = 1 - 0x1p-16;
    return round_to_nearest(local * N(slices_per_cell * just_under_1) + N((slices_per_cell - 1) / 2.0));
}

/// Returns a float whose low six bits are the number of the sub-cell that a position in a cell is in.
template <class N>
DEADEYE_INLINE N sub_cell_key(const Xyz<N>& local) {
    constexpr double to_low_bits = 0x1.8p23;
    const Xyz<N> slices{slice_of(local.x), slice_of(local.y), slice_of(local.z)};
    return dot(slices, {N(1), N(slices_per_cell), N(slices_per_cell * slices_per_cell)}) + N(to_low_bits);
}

/// Mixes a cell's coordinates into one double, whose low bits hold a whole number that can be hashed.
template <class N>
DEADEYE_INLINE N cell_key(const Xyz<N>& cell) {
    // The hash is linear, so it is the strides that decide which cells share a bucket. These were found by a search. In
    // cubes and slabs up to 128 cells wide, and tables of 2^8 to 2^18 buckets, they collide less than a random hash.
    constexpr double y_stride = 8'079;
    constexpr double z_stride = 24'967'563;
    // Adding this moves a whole number into the low bits of the mantissa, with no conversion to an integer.
    constexpr double to_low_bits = 0x1.8p52;
    return dot(cell, {N(1), N(y_stride), N(z_stride)}) + N(to_low_bits);
}

}  // namespace deadeye::DEADEYE_ISA
