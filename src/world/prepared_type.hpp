#pragma once

#include "deadeye/material.hpp"
#include "math/archive.hpp"
#include "motion/dynamics.hpp"
#include "world/flight_job.hpp"

namespace deadeye::detail {

/// A flight plan, with what the broad phase and the contact solver need besides.
struct PreparedType : FlightPlan {
    Dynamics dynamics;
    double contact_radius = 0;    ///< The larger of its radius and its fuse's.
    double total_turn_rate = 0;   ///< Radians a second, of homing and curving together.
    double max_speed_factor = 1;  ///< The highest of the speed curve, and at least 1.

    /// Checks a type, and works out all that follows from it.
    static Result<PreparedType> of(const ProjectileType& type);

    /// Whether only gravity, drag and damping act on it.
    [[nodiscard]] bool is_ballistic() const {
        return total_turn_rate == 0 && !has_speed_curve() && dynamics.thrust == 0;
    }
};

/// Lists a type's fields for hashing, saving and loading, all but its speed curve.
void fields(Archive& archive, ProjectileType& type);

Status validate(const Material& material);

}  // namespace deadeye::detail
