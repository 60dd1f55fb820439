#pragma once

#include "math/base.hpp"

namespace deadeye::jobs {

/// A SegmentBatch whose lengths have been checked, as the kernel reads it.
template <class T>
struct SegmentJob {
    using Lane = T;
    std::size_t count;
    Column<double> start_time, end_time, time;
    Column3<T> start_position, start_velocity, end_position, end_velocity;
    Columns<T> position;
    /// Set when some item may be bad input.
    bool doubtful = false;
};

}  // namespace deadeye::jobs
