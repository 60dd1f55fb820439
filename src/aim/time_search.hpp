#pragma once

#include "aim/launcher.hpp"

namespace deadeye::detail {

/// A stretch of flight times.
struct TimeSpan {
    double from, until;
    double scale;  ///< The length of a first stretch to sample.
};

/// All the flight times that a problem is searched over.
TimeSpan whole_span(const Problem& problem, const Mount& mount);

/// Whoever is told what a search finds, in order of flight time.
struct TimeListener {
    /// Returns false when it wants no more.
    FunctionRef<bool(const Attempt&)> on_root;
    FunctionRef<void(const Attempt&)> on_sample;
};

/// Finds every flight time at which the gap is 0. False if it came upon one that it could not settle.
bool search_times(Launcher& launcher, const TimeSpan& span, const TimeListener& listener);

}  // namespace deadeye::detail
