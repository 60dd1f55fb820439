#pragma once

#include <boost/math/interpolators/cubic_hermite.hpp>
#include <vector>

#include "support/arrays.hpp"

namespace deadeye::bench {

/// A 3D path as three of Boost's Hermite splines.
class BoostPath {
public:
    BoostPath(const std::vector<double>& times, testing::Arrays<double> positions, testing::Arrays<double> velocities)
        : x_(std::vector(times), std::move(positions.x), std::move(velocities.x)),
          y_(std::vector(times), std::move(positions.y), std::move(velocities.y)),
          z_(std::vector(times), std::move(positions.z), std::move(velocities.z)) {}

    Vec3 operator()(double time) const { return {x_(time), y_(time), z_(time)}; }

private:
    boost::math::interpolators::cubic_hermite<std::vector<double>> x_, y_, z_;
};

}  // namespace deadeye::bench
