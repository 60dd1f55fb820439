#pragma once

#include "deadeye/kinematics.hpp"
#include "math/base.hpp"

namespace deadeye::detail {

/// Seconds. It bounds the work of a second of flight, whatever the forces and the tolerance are.
inline constexpr double shortest_step = 0x1p-14;

/// Every flight without thrust is linear in two vectors: the launch velocity u relative to the air, and the gravity g
/// in the air's frame. Drag only scales the velocity, so it changes these four weights and nothing else.
///
///     position = wind * t + reach * u + drop * g        velocity = wind + keep * u + gain * g
template <class N>
struct Response {
    N keep, gain, reach, drop;
};

/// The numbers of a flight, as kernels for any instruction set read them.
struct Forces {
    Vec3 gravity;
    Vec3 wind;         ///< Zero without drag.
    Vec3 air_gravity;  ///< Gravity, less the damping of a body that drifts with the wind.
    double drag = 0, max_speed = infinity;
    double decay = 0;  ///< Damping as a continuous rate.
    double thrust = 0;
    // What the length of a smooth step is chosen by. They are 0 for a flight that takes no such steps.
    double steady_rate = 0;     ///< How fast the forces change at any speed, as a share each second.
    double thrust_turning = 0;  ///< Over the speed, how fast thrust's direction changes.

    // A stepped preset sets v = step_keep * v + step_gain * force at each step, and v = tick_keep * v after the last.
    bool stepped = false;
    int substeps = 1;
    double tick_rate = 0, tick = 0, step = 0, step_keep = 1, step_gain = 0, tick_keep = 1;
    /// The velocity and position after one tick, from the velocity and the force at its start.
    Response<double> one_tick{};

    /// Whether the motion is a Response that has a formula.
    [[nodiscard]] bool has_closed_form() const { return drag == 0 && thrust == 0 && max_speed == infinity; }
};

}  // namespace deadeye::detail
