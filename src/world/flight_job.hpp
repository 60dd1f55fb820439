#pragma once

#include "deadeye/projectile_type.hpp"
#include "motion/forces.hpp"
#include "scene/limits.hpp"

namespace deadeye::detail {

/// How a type of projectile is moved through a stretch of time.
enum class Stepping : std::uint8_t {
    parabola,  ///< By one formula.
    damped,    ///< By another.
    smooth,    ///< By Runge-Kutta steps: with drag, thrust or a speed cap.
    ticks,     ///< In a straight line for each tick of its own: with a stepped preset, or to steer.
};

/// A projectile with ticks of its own expires by then: after over a year, at 60 a second.
inline constexpr double most_own_ticks = 0xFFFFFFF0;

/// A checked ProjectileType, with what its flight needs worked out.
struct FlightPlan {
    struct Turn {
        double sin, cos;
    };

    ProjectileType type;  ///< Without its speed curve, which is copied below.
    std::array<SpeedKey, max_speed_keys> speed_keys{};
    std::uint32_t speed_key_count = 0;
    Forces forces;
    Stepping stepping = Stepping::parabola;
    double gravity = 0;  ///< Its size.

    // For `Stepping::ticks`. Angles are for one tick.
    double own_tick = 0;
    Response<double> own_response{};  ///< Of one tick, if the flight has a closed form.
    Turn most_turn{};
    double lock_cosine = -1;
    Vec3 curve_axis{};
    Turn curve_turn{}, mean_curve_turn{};  ///< At the tick's end, and the means over the tick.

    [[nodiscard]] bool homes() const { return type.turn_rate > 0; }
    [[nodiscard]] bool curves() const { return curve_axis != Vec3{}; }
    [[nodiscard]] bool has_speed_curve() const { return speed_key_count > 0; }
};

}  // namespace deadeye::detail

namespace deadeye::jobs {

/// Where each projectile's homing target is at the job's start.
struct GoalColumns {
    /// A run, and a cache line more: columns that are a power of two apart would all compete for the same lines.
    static constexpr std::size_t capacity = 264;
    std::array<std::array<double, capacity>, 3> position, velocity;
    std::array<double, capacity> size;  ///< As in GoalLanes.
};

/// Flies projectiles of one type from one time to another, with nothing in their way.
struct Flights {
    using Lane = double;

    const detail::FlightPlan& type;
    double start, end;
    std::size_t count;
    std::array<double*, 3> position, velocity;
    detail::Response<double> response;  ///< From the start to the end, for `Stepping::damped`.
    // Only `Stepping::ticks` uses the rest.
    const double* launched;
    std::uint32_t* ticks;
    std::array<float*, 3> pending;
    const GoalColumns* goals;  ///< If the type homes.
};

}  // namespace deadeye::jobs
