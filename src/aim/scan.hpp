#pragma once

#include "aim/problem.hpp"

namespace deadeye::detail {

/// At any time, all possible shots form a closed front. This is how the target stands to it.
struct Gap {
    double time = 0;
    double value = 0;        ///< The distance outside the front; negative inside. A meeting is a root.
    double slope = 0;        ///< Its rate of change.
    Vec3 direction{};        ///< Of the nearest shot.
    double precision = 0;    ///< A value this small is a root.
    double allowed = 0;      ///< A value this small is a hit.
    double front_speed = 0;  ///< The most that any part of the front moves at.
    /// If positive, there is certainly no root for this long.
    double certain_step = 0;
};

/// Walks from time 0 to the horizon and finds the roots of the gap.
Meeting scan(const Problem& problem, FunctionRef<Gap(double)> gap_at, MeetingSink sink);

}  // namespace deadeye::detail
