#pragma once

#include "aim/problem.hpp"

namespace deadeye::detail {

/// Where the shots around one trial shot are at one flight time, from the muzzle.
///
/// An *aim* is a muzzle velocity of any length. It is flown at the nearest speed that the gun has, and the rest carries
/// on in a straight line, so that every place has its aim. To a first guess, an aim m ends at `centre + m * reach`.
/// Without drag or thrust that is exact.
struct LocalFlight {
    double time = 0;
    Vec3 aim{};     ///< Of the trial shot, for which the guess is right.
    Body centre{};  ///< Its velocity is per second of flight time.
    double reach = 0;
    double keep = 1;  ///< How fast the reach grows.
    /// The columns of the matrix that turns a change of aim by that guess into the true one.
    std::array<Vec3, 3> correction{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    double roughness = 0;  ///< How far the trial shot may be from the true flight.
    double steps = 0;      ///< That a true flight took.

    [[nodiscard]] Vec3 corrected(const Vec3& change) const {
        return correction[0] * change.x + correction[1] * change.y + correction[2] * change.z;
    }
    /// A guess of the same at another time.
    [[nodiscard]] LocalFlight carried_to(double other_time, const Vec3& gravity) const;
};

/// The speeds that a gun has, and whether to fly roughly.
struct TrialSetting {
    double least_speed, most_speed;
    double size;       ///< About how far the shot goes.
    double tolerance;  ///< For a true flight. With 0, a rough one serves.
};

LocalFlight without_drag(const Problem& problem, double time);
LocalFlight under_drag(const Problem& problem, const Vec3& aim, double time, const TrialSetting& setting);
LocalFlight under_thrust(const Problem& problem, const Vec3& aim, double time, const TrialSetting& setting);

/// The end of a flight from the origin, and how that changes with the launch velocity.
struct Bundle {
    Body end;
    Vec3 acceleration;  ///< At the end.
    std::array<Body, 3> by_axis;
    double steps;     ///< That a true flight took.
    double distance;  ///< Along the way. It is 0 without drag or thrust.

    /// To first order.
    [[nodiscard]] Body near_end(const Vec3& change_of_velocity, double later) const;
};
/// How it changes is found on rough flights in any case.
Bundle fly_bundle(const Dynamics& dynamics, const Vec3& velocity, double time, bool is_exact);

/// The gravity that a climb is measured by. Where there is next to none, it may be the wind that brings a shot down.
inline double summit_pull(const Dynamics& dynamics) {
    return max(norm(dynamics.gravity), dynamics.drag * dot(dynamics.wind, dynamics.wind));
}

/// The top of a shot's flight.
struct Summit {
    /// The upward speed that would reach as high above the muzzle in a vacuum. Unlike the height, it changes smoothly
    /// from shot to shot: it is negative for one that starts downwards.
    double climb;
    double excess;    ///< If the top is not on its way, about how far off that is.
    double time = 0;  ///< Of a top that is.
};
Summit summit_of(const Dynamics& dynamics, const Vec3& velocity, double time, bool is_exact);

}  // namespace deadeye::detail
