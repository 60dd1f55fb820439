#include "motion/hermite.hpp"

namespace deadeye::detail {

// A cubic Bezier curve in cumulative form (Kim, Kim and Shin, 1995): three turns, each faded in by its own weight.
// The outer two are a third of what the end velocities would cover, and the middle one joins them up.
Spin spin_between(const Spin& start, const Spin& end, double duration, double elapsed) {
    const Vec3 first = start.velocity * (duration / 3), last = end.velocity * (duration / 3),
               expected = (first + last) / 2;
    Vec3 middle = turn_between(then(start.rotation, rotation_by(first)), then(end.rotation, rotation_by(-last)));
    // A fast spinner goes the long way round. When the short way is next to nothing, its axis is only rounding noise.
    const Vec3 axis = unit_or(norm(middle) > 1e-9 ? middle : expected, {});
    const double along = dot(middle, axis);
    middle += axis * (wrap_near(along, dot(expected, axis)) - along);

    const double s = elapsed / duration, r = 1 - s;
    struct Part {
        Vec3 turn;
        double weight, slope, bend;
    };
    Spin spin{start.rotation};
    for (const auto& [turn, weight, slope, bend] :
         {Part{first, 1 - r * r * r, 3 * r * r, -6 * r}, Part{middle, s * s * (3 - 2 * s), 6 * s * r, 6 * (r - s)},
          Part{last, s * s * s, 3 * s * s, 6 * s}}) {
        const Quat step = rotation_by(turn * weight);
        const Vec3 carried = rotated_by_unit(spin.velocity, step), added = turn * (slope / duration);
        spin = {then(spin.rotation, step), carried + added,
                rotated_by_unit(spin.acceleration, step) + turn * (bend / duration / duration) + cross(added, carried)};
    }
    return spin;
}

Spin after(const Spin& spin, double time) {
    const Motion turn = after(Motion{{}, spin.velocity, spin.acceleration}, time);
    return {then(spin.rotation, rotation_by(turn.position)), turn.velocity, spin.acceleration};
}

}  // namespace deadeye::detail
