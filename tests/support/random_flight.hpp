#pragma once

#include <array>

#include "deadeye/flight.hpp"
#include "support/random.hpp"

namespace deadeye::testing {

/// Any combination of gravity, damping, drag, wind and engine.
inline Flight random_flight(Random& random) {
    Flight flight;
    if (!random.chance(0.05))
        flight.gravity = (random.chance(0.7) ? Vec3{0, 0, -1} : random.direction()) *
                         (random.chance(0.1) ? random.log_between(1e-9, 1) : random.between(1, 30));
    if (random.chance(0.5)) flight.damping = random.log_between(0.01, 0.9);
    if (random.chance(0.5)) flight.drag = random.log_between(1e-4, 2e-2);
    if (random.chance(0.5)) flight.wind = random.direction() * random.between(0, 20);
    if (random.chance(0.6)) flight.engine = static_cast<Engine>(1 + random.below(13));
    flight.tick_rate = std::array{30.0, 31.25, 50.0, 60.0, 144.0}[random.below(5)];
    if (random.chance(0.3)) flight.substeps = 4;
    return flight;
}

}  // namespace deadeye::testing
