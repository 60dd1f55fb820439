// Orientation is interpolated by a cubic Bezier curve in cumulative form (Kim, Kim and Shin, 1995): three turns, each
// faded in by its own weight. Unlike slerp, it meets the angular velocity at both ends. The outer two turns are a third
// of what those velocities would cover, and the middle one joins them up.

#include "motion/hermite.hpp"

namespace deadeye::detail {

Spin spin_between(const Spin& start, const Spin& end, double duration, double elapsed) {
    const Vec3 first = start.velocity * (duration / 3);
    const Vec3 last = end.velocity * (duration / 3);
    const Vec3 expected = (first + last) / 2;
    Vec3 middle = turn_between(then(start.rotation, rotation_by(first)), then(end.rotation, rotation_by(-last)));
    // A fast spinner goes the long way round. When the short way is next to nothing, its axis is only rounding noise.
    constexpr double least_turn = 1e-9;
    const Vec3 axis = unit_or(norm(middle) > least_turn ? middle : expected, {});
    const double along = dot(middle, axis);
    middle += axis * (wrap_near(along, dot(expected, axis)) - along);

    const double s = elapsed / duration;
    const double r = 1 - s;
    struct FadedTurn {
        Vec3 turn;
        double weight, slope, curvature;  ///< The weight, and its first two derivatives by s.
    };
    const std::array<FadedTurn, 3> turns{{{first, 1 - r * r * r, 3 * r * r, -6 * r},
                                          {middle, s * s * (3 - 2 * s), 6 * s * r, 6 * (r - s)},
                                          {last, s * s * s, 3 * s * s, 6 * s}}};
    Spin spin{start.rotation};
    for (const auto& [turn, weight, slope, curvature] : turns) {
        const Quat step = rotation_by(turn * weight);
        const Vec3 carried = rotated_by_unit(spin.velocity, step);
        const Vec3 added = turn * (slope / duration);
        spin = {.rotation = then(spin.rotation, step),
                .velocity = carried + added,
                .acceleration = rotated_by_unit(spin.acceleration, step) + turn * (curvature / duration / duration) +
                                cross(added, carried)};
    }
    return spin;
}

Spin after(const Spin& spin, double time) {
    const Motion turn = after(Motion{{}, spin.velocity, spin.acceleration}, time);
    return {then(spin.rotation, rotation_by(turn.position)), turn.velocity, spin.acceleration};
}

}  // namespace deadeye::detail
