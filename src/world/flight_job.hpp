#pragma once

// The arguments of the flight kernel, which is compiled once for each instruction set.

#include "deadeye/projectile_type.hpp"
#include "motion/forces.hpp"
#include "scene/limits.hpp"

namespace deadeye::detail {

/// How a type of projectile is moved through a stretch of time.
enum class Stepping : std::uint8_t {
    parabola,  ///< In closed form, with gravity alone.
    damped,    ///< In closed form, with linear damping too.
    smooth,    ///< By Runge-Kutta steps: with drag, thrust or a speed cap.
    ticks,     ///< In a straight line for each tick of its own: with a stepped preset, or to steer.
};

/// A projectile with ticks of its own expires after this many, so that the count fits in 32 bits. At 60 a second, that
/// is over two years.
inline constexpr double most_own_ticks = 0xFFFFFFF0;

/// A checked ProjectileType, with what its flight needs worked out.
struct FlightPlan {
    /// An angle, by its sine and cosine.
    struct Turn {
        double sin, cos;
    };

    ProjectileType type;  ///< Without its speed curve, which is copied below.
    std::array<SpeedKey, max_speed_keys> speed_keys{};
    std::uint32_t speed_key_count = 0;
    Forces forces;
    Stepping stepping = Stepping::parabola;
    double gravity = 0;  ///< The length of the gravity vector.

    // The rest are for `Stepping::ticks`. Such a projectile has ticks of its own, which count from its launch, so that
    // its path does not depend on the world's tick rate.
    double own_tick = 0;              ///< Seconds.
    double flown_tick = 0;            ///< The seconds of a tick that are flown to find its mean velocity.
    Response<double> own_response{};  ///< Of one tick, if the flight has a closed form.
    Turn most_turn{};                 ///< The most that homing can turn it in a tick.
    double lock_cosine = -1;          ///< Of `lock_cone`.
    Vec3 curve_axis{};                ///< Of length 1, or zero if it does not curve.
    Turn curve_turn{};                ///< How far the curve turns it in a tick.
    Turn mean_curve_turn{};           ///< The means of that sine and cosine over the tick.

    [[nodiscard]] bool homes() const { return type.turn_rate > 0; }
    [[nodiscard]] bool curves() const { return curve_axis != Vec3{}; }
    [[nodiscard]] bool has_speed_curve() const { return speed_key_count > 0; }
};

}  // namespace deadeye::detail

namespace deadeye::jobs {

/// The `size` of a goal that does not exist.
inline constexpr double no_goal = -1;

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
    double start, end;  ///< Clock times.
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
