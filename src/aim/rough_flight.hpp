#pragma once

// A cheap stand-in for a flight under drag or thrust, for the solvers' first steps and for their derivatives. It
// ignores ticks, and takes a few long steps of a third-order Runge-Kutta method.

#include "motion/dynamics.hpp"
#include "motion/flight_kernel.hpp"

namespace deadeye::detail {

/// Flies in a few long steps, each of which lets the velocity change by a like share. They go by one nominal speed, so
/// that neighbouring launches give clean differences.
template <class N>
class RoughFlight {
public:
    RoughFlight(const Dynamics& dynamics, const Xyz<N>& velocity)
        : dynamics_(dynamics), flight_(dynamics), body_{splat<N>(Vec3{}), flight_.capped(velocity)} {}

    /// Flies on for so many seconds.
    BodyLanes<N> after(double time) {
        // The share by which the velocity may change in a step.
        constexpr double largest_change = 0.5;
        // This bounds the work. The last step takes all the time that is left.
        constexpr int most_steps = 64;
        // A speed above this share of the cap is taken to be at it.
        constexpr double near_cap = 0.98;
        // Seconds. What gravity adds in this time is a floor on the speed, so that a body at rest still takes a step.
        constexpr double floor_seconds = 1. / 64;
        const double gravity = norm(dynamics_.gravity);
        const double cap = dynamics_.max_speed;
        // Drag and damping bring the velocity to a balance, and a longer step than this would overshoot that.
        const double settling = sqrt(dynamics_.drag * (gravity + dynamics_.thrust)) + dynamics_.decay / 2;
        for (int steps = 1; time > 0; ++steps) {
            const N speeds = sqrt(dot(body_.velocity, body_.velocity));
            const double speed = first_lane(speeds);
            const Xyz<N> acceleration = flight_.acceleration(body_.velocity);
            const double gain = first_lane(dot(body_.velocity, acceleration)) / speed;
            // All lanes come to the cap together, in a step that ends there.
            is_held_ = gain > 0 && speed > cap * near_cap;
            if (is_held_) body_.velocity = body_.velocity * (N(cap) / speeds);

            const double pushing = gravity + (is_held_ ? 0 : dynamics_.thrust / 2);
            const double turning = dynamics_.thrust > 0 ? pushing / (speed + gravity * floor_seconds) : 0;
            double seconds = largest_change / (turning + settling + dynamics_.drag * speed);
            if (!is_held_ && gain > 0) seconds = min(seconds, (cap - speed) / gain);
            seconds = steps < most_steps ? min(seconds, time) : time;
            step(seconds, is_held_ ? acceleration_at(body_.velocity) : acceleration);
            time -= seconds;
        }
        return body_;
    }
    /// The length of the path so far.
    [[nodiscard]] const N& distance() const { return distance_; }

private:
    [[nodiscard]] DEADEYE_INLINE Xyz<N> acceleration_at(const Xyz<N>& velocity) const {
        const Xyz<N> whole = flight_.acceleration(velocity);
        return is_held_ ? whole - velocity * (dot(velocity, whole) / dot(velocity, velocity)) : whole;
    }

    // Kutta's third-order method.
    void step(double seconds, const Xyz<N>& a1) {
        const Xyz<N> v1 = body_.velocity;
        const Xyz<N> a2 = acceleration_at(v1 + a1 * N(seconds / 2));
        const Xyz<N> a3 = acceleration_at(v1 + (a2 * N(2) - a1) * N(seconds));
        const Xyz<N> move = (v1 + (a1 + a2 * N(2)) * N(seconds / 6)) * N(seconds);
        distance_ = distance_ + sqrt(dot(move, move));
        body_ = {body_.position + move, v1 + (a1 + a2 * N(4) + a3) * N(seconds / 6)};
    }

    const Dynamics& dynamics_;
    FlightLanes<N> flight_;
    BodyLanes<N> body_;
    N distance_{0};
    bool is_held_ = false;  ///< It is at its top speed, and can only turn.
};

}  // namespace deadeye::detail
