// Under drag, a flight depends on its launch velocity u only through u . u and u . g. So two finite differences give
// all of its derivatives, and they are flown on spare SIMD lanes beside the trial itself.

#include "aim/drag_trial.hpp"

namespace deadeye::detail {

DragTrial::DragTrial(const Problem& problem, const Vec3& m, double speed, double time, double tolerance, bool smooth) {
    const Dynamics& dynamics = problem.dynamics;
    const double aim_length = norm(m);
    // An aim that was made at the muzzle speed may have been rounded to just under it.
    constexpr double rounding = 1e-12;
    const bool cut = aim_length >= speed * (1 - rounding);
    const Vec3 direction = aim_length > 0 ? m * (1 / aim_length) : Vec3{1};
    const Vec3 g = dynamics.air_gravity;
    const Vec3 u = (cut ? direction * speed : m) + problem.inherited - dynamics.wind;

    // Lane 0 is the launch itself, lane 1 has u . u nudged, and lane 2 has u . g nudged. The nudge is near the square
    // root of a double's precision, which balances rounding against curvature.
    constexpr double nudge_share = 0x1p-24;
    const double uu = dot(u, u);
    const double ug = dot(u, g);
    const double gg = dot(g, g);
    const double squared_speed = uu + gg * time * time;
    const double uu_nudge = nudge_share * squared_speed + DBL_MIN;
    const double ug_nudge = uu_nudge / max(time, DBL_MIN);
    const std::array<double, 4> uu_lanes{uu, uu + uu_nudge, uu, uu};
    const std::array<double, 4> ug_lanes{ug, ug, ug + ug_nudge, ug};
    DragIntegrator<FourDoubles> integrator(dynamics, load<FourDoubles>(uu_lanes.data()),
                                           load<FourDoubles>(ug_lanes.data()), tolerance, smooth);
    const Response<FourDoubles> flown = integrator.at(time);
    std::array<double, 4> reach{}, drop{};
    store(reach.data(), flown.reach);
    store(drop.data(), flown.drop);
    response_ = {first_lane(flown.keep), first_lane(flown.gain), reach[0], drop[0]};

    const Vec3 carried = m + problem.inherited - dynamics.wind;
    by_uu_ = (carried * (reach[1] - reach[0]) + g * (drop[1] - drop[0])) * (1 / uu_nudge);
    by_ug_ = (carried * (reach[2] - reach[0]) + g * (drop[2] - drop[0])) * (1 / ug_nudge);
    // An aim that is cut changes the launch only by turning.
    const auto row = [&](const Vec3& v) {
        if (!cut) return v;
        return project_on_plane(v, direction) * (aim_length > 0 ? speed / aim_length : 0);
    };
    row_uu_ = row(u * 2);
    row_ug_ = row(g);
    a_ = response_.reach + dot(row_uu_, by_uu_);
    b_ = dot(row_uu_, by_ug_);
    c_ = dot(row_ug_, by_uu_);
    d_ = response_.reach + dot(row_ug_, by_ug_);
    inverse_determinant_ = 1 / (a_ * d_ - b_ * c_);
    inverse_reach_ = 1 / response_.reach;
}

}  // namespace deadeye::detail
