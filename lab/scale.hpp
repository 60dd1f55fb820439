#pragma once

#include <vector>

#include "lab/recording.hpp"

namespace deadeye::lab {

/// The spread, in radians, of a cone that is half as wide as the target at its usual distance.
double usual_half_angle(double radius, double distance);

/// How large and fast the motion in a recording is.
class Scale {
public:
    /// Seconds: about what a rocket takes in a close fight, when prediction matters.
    static constexpr double usual_flight_time = 0.3;

    explicit Scale(const Recording& recording);

    /// Above the middle of the action.
    [[nodiscard]] Vec3 turret() const;
    /// Fast enough to take the usual flight time, and to outrun the entities.
    [[nodiscard]] double speed(const Vec3& turret) const;
    /// What an entity typically covers in a tenth of a second.
    [[nodiscard]] double radius() const { return usual_speed_ / 10; }
    /// The size of the box around the action.
    [[nodiscard]] Vec3 extent() const;
    /// The median distance of the entities from a point.
    [[nodiscard]] double usual_distance(const Vec3& from) const;

private:
    std::vector<Vec3> places_;
    double usual_speed_ = 1;
};

}  // namespace deadeye::lab
