#include "aim/drag_trial.hpp"

namespace deadeye::detail {

DragTrial::DragTrial(const Problem& problem, const Vec3& m, double speed, double time, double tolerance, bool smooth) {
    const Dynamics& dynamics = problem.dynamics;
    const double aim_length = norm(m);
    const bool cut = aim_length >= speed * (1 - 1e-12);
    const Vec3 direction = aim_length > 0 ? m * (1 / aim_length) : Vec3{1};
    const Vec3 g = dynamics.air_gravity, u = (cut ? direction * speed : m) + problem.inherited - dynamics.wind;

    // Three lanes: the launch itself, and one each with u . u and u . g nudged.
    const double uu = dot(u, u), ug = dot(u, g), gg = dot(g, g), pace = uu + gg * time * time;
    const double uu_nudge = 0x1p-24 * pace + DBL_MIN, ug_nudge = uu_nudge / max(time, DBL_MIN);
    const std::array<double, 4> uu_lanes{uu, uu + uu_nudge, uu, uu}, ug_lanes{ug, ug, ug + ug_nudge, ug};
    const Response<FourDoubles> flown =
        DragIntegrator<FourDoubles>(dynamics, load<FourDoubles>(uu_lanes.data()), load<FourDoubles>(ug_lanes.data()),
                                    tolerance, smooth)
            .at(time);
    std::array<double, 4> reach{}, drop{};
    store(reach.data(), flown.reach);
    store(drop.data(), flown.drop);
    response_ = {first_lane(flown.keep), first_lane(flown.gain), reach[0], drop[0]};

    const Vec3 carried = m + problem.inherited - dynamics.wind;
    by_uu_ = (carried * (reach[1] - reach[0]) + g * (drop[1] - drop[0])) * (1 / uu_nudge);
    by_ug_ = (carried * (reach[2] - reach[0]) + g * (drop[2] - drop[0])) * (1 / ug_nudge);
    const auto row = [&](const Vec3& v) {
        return cut ? project_on_plane(v, direction) * (aim_length > 0 ? speed / aim_length : 0) : v;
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
