#pragma once

#include "aim/launch_solver.hpp"
#include "aim/time_span.hpp"

namespace deadeye::detail {

/// Receives what a search finds, in order of flight time.
struct TimeListener {
    /// Returns false when it wants no more.
    FunctionRef<bool(const Attempt&)> on_root;
    FunctionRef<void(const Attempt&)> on_sample;
};

/// Finds every flight time at which the gap is 0. It returns false if it came upon one that it could not settle.
bool search_times(LaunchSolver& launch_solver, const TimeSpan& span, const TimeListener& listener);

}  // namespace deadeye::detail
