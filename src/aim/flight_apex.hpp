#pragma once

#include "motion/dynamics.hpp"

namespace deadeye::detail {

/// The gravity that a climb is measured by. Where there is next to none, it may be the wind that brings a shot down.
inline double apex_gravity(const Dynamics& dynamics) {
    return max(norm(dynamics.gravity), dynamics.drag * dot(dynamics.wind, dynamics.wind));
}

/// The top of a shot's flight.
struct FlightApex {
    /// The upward speed that would reach as high above the muzzle in a vacuum. Unlike the height, it changes smoothly
    /// from shot to shot: it is negative for one that starts downwards.
    double climb;
    double excess;    ///< If the top is not on its way, about how far off that is.
    double time = 0;  ///< Seconds to the top, if it is on the way.
};
/// For a flight of `time` seconds from the origin. Without `is_exact`, a rough flight serves.
FlightApex apex_of(const Dynamics& dynamics, const Vec3& velocity, double time, bool is_exact);

}  // namespace deadeye::detail
