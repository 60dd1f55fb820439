#pragma once

#include "deadeye/flight.hpp"
#include "math/scalar.hpp"
#include "motion/body.hpp"
#include "motion/forces.hpp"

namespace deadeye::detail {

template <Vector V>
Flight widen(const BasicFlight<V>& f) {
    return {.gravity = widen(f.gravity),
            .damping = f.damping,
            .drag = f.drag,
            .wind = widen(f.wind),
            .engine = f.engine,
            .tick_rate = f.tick_rate,
            .substeps = f.substeps,
            .max_speed = f.max_speed,
            .thrust = f.thrust};
}

// The limits that BasicFlight documents. They bound the steps in a second of flight.
inline constexpr double max_tick_rate = 10'000;
inline constexpr int max_substeps = 64;
inline constexpr Engine last_engine = Engine::source;

/// Whether a preset is stepped. The others follow the exact curve.
constexpr bool has_ticks(Engine engine) {
    return engine != Engine::exact && engine != Engine::unreal && engine != Engine::source;
}

Status check(const Flight& flight);

/// A checked Flight, with what follows from it worked out once.
struct Dynamics : Forces {
    Dynamics() = default;
    explicit Dynamics(const Flight& flight);

    [[nodiscard]] bool is_parabolic() const { return !stepped && decay == 0 && drag == 0; }

    /// Whole ticks before the one that `time` falls in. A tick's end belongs to it.
    [[nodiscard]] double ticks_before(double time) const { return max(round_up(time * tick_rate) - 1, 0.0); }

    /// The response without drag, in closed form.
    [[nodiscard]] Response<double> linear_response(double time) const;

    /// The response `into` seconds past a tick's start, when drag takes `resistance` of the velocity a second.
    template <class N>
    [[nodiscard]] DEADEYE_INLINE Response<N> within_tick(const Response<N>& start, const N& resistance,
                                                         double into) const {
        const N carried = (N(one_tick.reach) - N(one_tick.drop) * resistance) * N(tick_rate);
        const N keep = start.keep * carried;
        const N gain = start.gain * carried + N(one_tick.drop * tick_rate);
        return {keep, gain, start.reach + keep * N(into), start.drop + gain * N(into)};
    }

    /// The body that a response stands for, for a launch from the origin.
    [[nodiscard]] Body body(const Response<double>& response, const Vec3& launch_velocity, double time) const {
        const Vec3 through_air = launch_velocity - wind;
        return {drift_ * time + through_air * response.reach + air_gravity * response.drop,
                drift_ + through_air * response.keep + air_gravity * response.gain};
    }

    /// Whether a velocity is over the cap by more than rounding.
    [[nodiscard]] bool is_too_fast(const Vec3& velocity) const {
        return dot(velocity, velocity) > square(max_speed) * (1 + cap_rounding);
    }
    [[nodiscard]] Vec3 capped(const Vec3& velocity) const {
        return is_too_fast(velocity) ? velocity * (max_speed / norm(velocity)) : velocity;
    }

    /// The acceleration from gravity, drag and thrust.
    [[nodiscard]] Vec3 force(const Vec3& velocity) const;
    /// One tick of a stepped preset, as the engine takes it.
    [[nodiscard]] Body after_tick(const Body& body) const;

private:
    void prepare_ticks(const Flight& flight);

    double step_excess_ = 0.5;  ///< E(y) in the comment on `linear_response`.
    double step_scale_ = 1;     ///< r in that comment.
    /// The velocity at which the wind carries a body along. It differs from `wind` for an engine that damps at a tick's
    /// end: there damping does not shorten that tick's move, although `air_gravity` assumes that it does.
    Vec3 drift_{};
};

}  // namespace deadeye::detail
