#pragma once

#include "aim/problem.hpp"

namespace deadeye::detail {

/// A flight of fewer ticks than this costs no more than a rough one, and is far from smooth, so it is flown truly.
inline constexpr double few_ticks = 12;

/// A linear model of where the shots around one trial shot are at one flight time, from the muzzle.
///
/// An *aim* is a muzzle velocity of any length. It is flown at the nearest speed that the gun has, and the rest carries
/// on in a straight line, so that every place has its aim. To a first guess, an aim m ends at `centre + m * reach`.
/// Without drag or thrust that is exact.
struct LocalFlight {
    double time = 0;   ///< Seconds of flight.
    Vec3 aim{};        ///< Of the trial shot, for which the guess is right.
    Body centre{};     ///< Its velocity is per second of flight time.
    double reach = 0;  ///< Seconds: the length that a unit of aim is worth.
    double keep = 1;   ///< How fast the reach grows.
    /// The columns of the matrix that turns a change of aim by that guess into the true one.
    std::array<Vec3, 3> correction{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    double roughness = 0;  ///< How far the trial shot may be from the true flight.
    double steps = 0;      ///< That a true flight took.

    /// The true change of aim, for one that the first guess asks for.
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

/// The model for each kind of flight. The first is exact, and the others fly one trial.
LocalFlight without_drag(const Problem& problem, double time);
LocalFlight under_drag(const Problem& problem, const Vec3& aim, double time, const TrialSetting& setting);
LocalFlight under_thrust(const Problem& problem, const Vec3& aim, double time, const TrialSetting& setting);

}  // namespace deadeye::detail
