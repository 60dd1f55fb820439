#pragma once

#include "motion/drag.hpp"

namespace deadeye::detail {

/// One body in flight, followed forwards in time by whichever method its flight needs.
class FlightIntegrator {
public:
    /// The dynamics must outlive it. `span` is about how many seconds it will be followed for, which scales the
    /// integration tolerance.
    FlightIntegrator(const Dynamics& dynamics, const Body& launch, double span);

    /// The body at a time no earlier than the last one asked for. NaN if that takes too many steps.
    Body at(double time);

    /// Flies on to a time if the speed cap may slow it by then, and says whether it has.
    bool meets_cap_by(double time) {
        if (may_reach_cap_ && !was_capped_) at(time);
        return was_capped_;
    }

    /// Under a cap or thrust, the steps that it has taken.
    [[nodiscard]] double steps() const { return steps_; }

private:
    Body tick_by_tick(double time);
    Body smooth_under_cap(double time);
    Body smooth_under_thrust(double time);

    const Dynamics& dynamics_;
    Body launch_;
    DragIntegrator<double> drag_;
    bool may_reach_cap_;  ///< Within the span.
    bool was_capped_;     ///< So far.
    Body reached_;        ///< Under a cap or thrust: the body after `steps_` steps.
    double steps_ = 0;
    double reached_time_ = 0;  ///< The seconds to `reached_`. It is kept only under thrust, whose steps are uneven.
};

}  // namespace deadeye::detail
