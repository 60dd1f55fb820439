#pragma once

#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"

namespace deadeye {

/// Motion under constant acceleration. Leave the acceleration out for constant velocity.
template <Vector V>
struct BasicMotion {
    V position{};      ///< Where it is now.
    V velocity{};      ///< Lengths a second.
    V acceleration{};  ///< Lengths a second squared.
};
using Motion = BasicMotion<Vec3>;
using Motion2 = BasicMotion<Vec2>;

/// The top of an arc, where "up" is against the acceleration.
template <Vector V>
struct BasicApex {
    ScalarOf<V> time{};    ///< Seconds from now.
    ScalarOf<V> height{};  ///< Above the start.
    V position{};          ///< Where the body then is.
};
using Apex = BasicApex<Vec3>;
using Apex2 = BasicApex<Vec2>;

/// The position `time` seconds from now: p + v t + a t^2 / 2. The time may be negative.
template <class V = Vec3>
Result<V> position_after(const BasicMotion<V>& motion, ScalarOf<V> time);

/// The highest point from now on: the start, for a body that is already falling. `unreachable` without acceleration.
template <class V = Vec3>
Result<BasicApex<V>> apex(const BasicMotion<V>& motion);

/// Seconds until the body next crosses the plane (in 2D, the line) through `point`, with a `normal` of any length.
/// A body that starts on the plane gives the time of its return, or 0 if there is none. `unreachable` if it never
/// crosses.
template <class V = Vec3>
Result<ScalarOf<V>> time_to_plane(const BasicMotion<V>& motion, const V& point, const V& normal);

}  // namespace deadeye
