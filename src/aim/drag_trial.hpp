#pragma once

#include "aim/problem.hpp"
#include "motion/drag.hpp"

namespace deadeye::detail {

using FourDoubles = std::conditional_t<width_of<Pack<double>> == 1, Twin<Twin<double>>, Twin<Pack<double>>>;

/// One trial flight under drag, with what Newton's method needs to improve it.
///
/// The unknown is an aim m: a muzzle velocity that may be longer than the muzzle speed. The shot flies with m cut down
/// to that speed, and what was cut off carries on as if without further drag. So every point in space has its m, and
/// the target is out of reach exactly when its m is too long.
class DragTrial {
public:
    /// Flies the aim `m` for `time`. With `smooth`, ticks are ignored.
    DragTrial(const Problem& problem, const Vec3& m, double speed, double time, double tolerance, bool smooth);

    [[nodiscard]] const Response<double>& response() const { return response_; }

    /// The change of aim that moves the shot's end by `move`, to first order.
    ///
    /// The end moves by reach * dm + by_uu (row_uu . dm) + by_ug (row_ug . dm). Woodbury's identity inverts that.
    [[nodiscard]] Vec3 change_of_aim(const Vec3& move) const {
        const double p = dot(row_uu_, move);
        const double q = dot(row_ug_, move);
        return (move - (by_uu_ * (d_ * p - b_ * q) + by_ug_ * (a_ * q - c_ * p)) * inverse_determinant_) *
               inverse_reach_;
    }

private:
    Response<double> response_;
    Vec3 by_uu_, by_ug_;    ///< How the end moves with u . u, and with u . g.
    Vec3 row_uu_, row_ug_;  ///< The gradients of those two by the aim.
    double a_, b_, c_, d_;  ///< The 2 by 2 matrix of that identity.
    double inverse_determinant_, inverse_reach_;
};

/// The target, seen from the centre of the sphere that all shots would be on if they had this response.
inline Body from_centre(const Problem& problem, const Body& target, const Response<double>& response, double time) {
    const Body centre = problem.dynamics.body(response, problem.inherited, time);
    return {target.position - centre.position, target.velocity - centre.velocity};
}

/// About how far a shot flies, as the scale for tolerances.
inline double flight_size(const Problem& problem, const Vec3& target, double speed, double time) {
    return norm(target) + min(speed * time, 1 / problem.dynamics.drag);
}

}  // namespace deadeye::detail
