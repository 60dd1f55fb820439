#pragma once

#include "math/base.hpp"

namespace deadeye::jobs {

/// Finds where some projectiles' probes are in one tier of the grid. Lengths come out in cells.
struct Probes {
    using Lane = double;
    static constexpr std::size_t capacity = 256;
    static constexpr std::uint32_t per_word = 64;  ///< Of a mask.
    using Floats = std::array<float, capacity>;

    // These are the inputs.
    std::array<const double*, 3> position, velocity;
    std::size_t count;
    double scale;     ///< Cells for each unit of length.
    double duration;  ///< Seconds.
    double room;      ///< The longest that a probe and its padding may be on any axis, in the world's units.
    Floats paddings;  ///< In the world's units.

    // These are the outputs.
    std::array<double, capacity> keys;  ///< Of the cell that each probe's middle is in.
    std::array<Floats, 3> middles;      ///< Relative to that cell.
    Floats sub_cell_keys;               ///< Of where they are in it.
    std::array<Floats, 3> halves;       ///< From the middle to the end.
    Floats reaches;                     ///< The radius of a sphere around the probe and its padding.
    std::array<std::uint64_t, capacity / per_word> too_long;  ///< A bit for each probe that needs more than one cell.
};

}  // namespace deadeye::jobs
