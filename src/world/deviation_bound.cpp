// With a bound A on the acceleration, a smooth flight deviates at most A T^2 / 2 in the time T. One with ticks of
// length h may change its velocity by A h at once, and again after each tick. Drag, damping and steering grow with the
// speed, so A is a quadratic in a bound on that.

#include "world/deviation_bound.hpp"

namespace deadeye::detail {

DeviationBound::DeviationBound(const PreparedType& prepared, double duration) : duration_(duration) {
    // A tenth more covers the errors of the steps, and of the cubics between them.
    constexpr double spare = 1.1;
    // An explicit step is stable while drag and damping take no more than this share of the velocity in it.
    constexpr double stable_loss = 0.5;

    const Dynamics& flight = prepared.dynamics;
    if (prepared.stepping == Stepping::parabola) {
        constant_ = prepared.gravity * square(duration) / 2;
        return;
    }
    const double tick = prepared.own_tick;
    const double push = prepared.gravity + flight.thrust;
    const double wind = norm(flight.wind);
    // No speed is more than `spare * speed + gained`, and none through the air more than `wind` above that.
    const double gained = 2 * wind + push * (duration + 2 * tick);
    const double rate = flight.decay + prepared.total_turn_rate;
    const double whole_ticks = tick > 0 ? round_down(duration / tick) : 0;
    const double by_ticks = tick * (whole_ticks + 1) * (duration - tick * whole_ticks / 2);
    const double weight = spare * prepared.max_speed_factor * (tick > 0 ? by_ticks : square(duration) / 2);
    constant_ = weight * (push + rate * gained + flight.drag * square(gained + wind));
    linear_ = weight * spare * (rate + 2 * flight.drag * (gained + wind));
    squared_ = weight * square(spare) * flight.drag;
    if (prepared.has_speed_curve()) linear_ += (1 + spare * prepared.max_speed_factor) * duration;
    cap_ = flight.max_speed;

    if (flight.has_closed_form()) return;
    const double room = flight.stepped ? stable_loss / tick : stable_loss / shortest_step - flight.decay;
    if (room <= 0)
        stable_speed_ = -1;  // No speed is stable.
    else if (flight.drag > 0)
        stable_speed_ = (room / flight.drag - gained - wind) / spare;
}

}  // namespace deadeye::detail
