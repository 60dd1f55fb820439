#pragma once

#include "motion/drag.hpp"

namespace deadeye::detail {

/// One body in flight, followed forwards in time by whichever method its flight needs.
class Flyer {
public:
    /// `span` is about how long it will be followed, which scales the integration tolerance.
    Flyer(const Dynamics& dynamics, const Body& launch, double span);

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
    Body stepped_under_cap(double time);
    Body smooth_under_cap(double time);
    Body smooth_under_thrust(double time);

    const Dynamics& dynamics_;
    Body launch_;
    DragIntegrator<double> drag_;
    bool may_reach_cap_, was_capped_;
    Body reached_;  ///< Under a cap or thrust: the body after `steps_` steps.
    double steps_ = 0;
    double reached_time_ = 0;  ///< Under thrust, whose steps are uneven.
};

}  // namespace deadeye::detail
