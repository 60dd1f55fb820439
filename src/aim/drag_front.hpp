#pragma once

#include "aim/problem.hpp"
#include "motion/drag.hpp"

namespace deadeye::detail {

/// One trial flight under drag, with what Newton's method needs to improve it.
///
/// The unknown is an aim m: a muzzle velocity that may be longer than the muzzle speed. The shot flies with m cut down
/// to that speed, and what was cut off carries on as if without further drag. So every point in space has its m, and
/// the target is outside the front exactly when its m is too long.
struct Trial {
    Response<double> response;
    Vec3 correction;   ///< Add to m to reach the target at this time.
    Vec3 drift;        ///< How that m changes per second.
    double stiffness;  ///< Distance across the front per unit of m's length.
};

/// Flies the aim `m` for `time`. With `smooth`, ticks are ignored.
Trial try_aim(const Problem& problem, const Body& target, const Vec3& m, double speed, double time, double tolerance,
              bool smooth);

/// The target, seen from the centre of the sphere that the front would be if every shot had this response.
inline Body from_centre(const Problem& problem, const Body& target, const Response<double>& response, double time) {
    const Body centre = problem.dynamics.body(response, problem.inherited, time);
    return {target.position - centre.position, target.velocity - centre.velocity};
}

/// About how far a shot flies, as the scale for tolerances.
double flight_size(const Problem& problem, const Vec3& target, double speed, double time);

}  // namespace deadeye::detail
