#pragma once

#include "aim/mount.hpp"
#include "aim/problem.hpp"

namespace deadeye::detail {

/// A stretch of flight times, in seconds.
struct TimeSpan {
    double from, until;
    double scale;  ///< The length of a first stretch to sample.
};

/// All the flight times that a problem is searched over.
TimeSpan whole_span(const Problem& problem, const Mount& mount);

}  // namespace deadeye::detail
