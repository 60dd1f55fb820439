#pragma once

#include "deadeye/spread.hpp"
#include "math/base.hpp"

namespace deadeye::detail {

/// A muzzle's unit axes, for any facing that `spread_direction` accepts.
template <class T>
struct MuzzleAxes {
    BasicVec3<T> right, up, forward;
};

/// The careful way to a muzzle's axes, for vectors of extreme length and hints along the barrel.
/// They are all zero when the facing is bad.
MuzzleAxes<double> careful_axes(const Facing& facing, bool flat);

/// Checks a spread, with `half_angle` in place of its own.
Status check(const Spread& spread, double half_angle);

}  // namespace deadeye::detail

namespace deadeye::jobs {

/// A SpreadBatch that has been checked, as the kernel reads it.
template <class T>
struct SpreadJob {
    using Lane = T;
    const SpreadBatch<T>& batch;
    bool flat;  ///< Whether it is 2D.
};

}  // namespace deadeye::jobs
