#include "aim/shot_validator.hpp"

#include "motion/flight_integrator.hpp"

namespace deadeye::detail {

Status ShotValidator::check_constraints(const Shot& shot) const {
    // Radians. A shot that was solved to lie on a limit must not be refused for its rounding.
    constexpr double rounding = 1e-12;
    DEADEYE_TRY(require(mount_.pitch_excess(shot.direction) <= rounding, Status::outside_pitch_limits));
    DEADEYE_TRY(require(mount_.yaw_excess(shot.direction) <= rounding, Status::outside_yaw_limits));
    // A rocket's cap is its top speed, which it is solved with.
    if (request_.flight.max_speed < infinity && request_.flight.thrust == 0) {
        const Dynamics capped(request_.flight);
        FlightIntegrator integrator(capped, {{}, shot.velocity}, shot.time);
        DEADEYE_TRY(require(!integrator.meets_cap_by(shot.time), Status::speed_capped));
    }
    return require(!request_.line_of_fire || request_.line_of_fire(shot), Status::blocked);
}

}  // namespace deadeye::detail
