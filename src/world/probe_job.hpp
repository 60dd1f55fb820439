#pragma once

#include "math/base.hpp"

namespace deadeye::jobs {

/// Finds where some projectiles' probes are in one tier of the grid. Lengths come out in cells.
struct Probes {
    using Lane = double;
    static constexpr std::size_t capacity = 256;
    using Floats = std::array<float, capacity>;

    std::array<const double*, 3> position, velocity;
    std::size_t count;
    double scale, duration;
    double room;      ///< The longest that a probe and its padding may be on any axis, in the world's units.
    Floats paddings;  ///< In the world's units.

    std::array<double, capacity> keys;
    std::array<Floats, 3> middles, halves;              ///< Each middle is within its cell.
    Floats reaches;                                     ///< From its middle, with its padding.
    std::array<std::uint64_t, capacity / 64> too_long;  ///< A bit for each.
};

}  // namespace deadeye::jobs
