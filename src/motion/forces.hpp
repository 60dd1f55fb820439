#pragma once

#include "deadeye/kinematics.hpp"
#include "math/base.hpp"

namespace deadeye::detail {

/// Seconds. It bounds the work of a second of flight, whatever the forces and the tolerance are.
inline constexpr double shortest_step = 0x1p-14;

/// A squared speed within this share of the cap's square is at the cap. Scaling a velocity to the cap rounds it.
inline constexpr double cap_rounding = 1e-12;

/// Every flight without thrust is linear in two vectors: the launch velocity u relative to the air, and the gravity g
/// in the air's frame. Drag only scales the velocity, so it changes these four weights and nothing else.
///
///     position = wind * t + reach * u + drop * g        velocity = wind + keep * u + gain * g
template <class N>
struct Response {
    N keep;   ///< The share of the launch velocity that is left. In a vacuum it is 1.
    N gain;   ///< Seconds: the velocity gained for each unit of gravity. In a vacuum it is t.
    N reach;  ///< Seconds: the distance gone for each unit of launch velocity. In a vacuum it is t.
    N drop;   ///< Seconds squared: the distance fallen for each unit of gravity. In a vacuum it is t^2 / 2.
};

/// The numbers of a flight, as kernels for any instruction set read them.
struct Forces {
    Vec3 gravity;                 ///< Lengths a second squared.
    Vec3 wind;                    ///< Lengths a second. It is zero without drag.
    Vec3 air_gravity;             ///< Gravity, less the damping of a body that drifts with the wind.
    double drag = 0;              ///< For each unit of length.
    double max_speed = infinity;  ///< Lengths a second.
    double decay = 0;             ///< Damping as a continuous rate, for each second.
    double thrust = 0;            ///< Lengths a second squared.
    // These two set the length of a smooth step. They are 0 for a flight that takes no such steps.
    double steady_rate = 0;     ///< How fast the forces change at any speed, as a share each second.
    double thrust_turning = 0;  ///< Divided by the speed, it is how fast thrust's direction changes.

    // A stepped preset sets v = step_keep * v + step_gain * force at each step, and v = tick_keep * v after the last.
    bool stepped = false;
    int substeps = 1;      ///< Steps in a tick.
    double tick_rate = 0;  ///< Ticks a second. It is 0 unless the flight is stepped, as are the next two.
    double tick = 0;       ///< Seconds.
    double step = 0;       ///< Seconds.
    double step_keep = 1;  ///< A share of the velocity.
    double step_gain = 0;  ///< Seconds.
    double tick_keep = 1;  ///< A share of the velocity.
    /// The velocity and position after one tick, from the velocity and the force at its start.
    Response<double> one_tick{};

    /// Whether the motion is a Response that has a formula.
    [[nodiscard]] bool has_closed_form() const { return drag == 0 && thrust == 0 && max_speed == infinity; }
};

}  // namespace deadeye::detail
