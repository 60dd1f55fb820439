#pragma once

#include "motion/dynamics.hpp"

namespace deadeye::detail {

inline constexpr std::array<Vec3, 3> three_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The end of a flight from the origin, and how that changes with the launch velocity.
struct LinearizedFlight {
    Body end;
    Vec3 acceleration;            ///< At the end.
    std::array<Body, 3> by_axis;  ///< The end's derivatives by the launch velocity's x, y and z.
    double steps;                 ///< That a true flight took.
    double distance;              ///< Along the way. It is 0 without drag or thrust.

    /// To first order, the end of a flight with another launch velocity that lasts `later` seconds longer.
    [[nodiscard]] Body near_end(const Vec3& change_of_velocity, double later) const;
};
/// With `is_exact`, the end is that of a true flight. Its derivatives come from rough flights in any case.
LinearizedFlight fly_linearized(const Dynamics& dynamics, const Vec3& velocity, double time, bool is_exact);

}  // namespace deadeye::detail
