#pragma once

// Steps one projectile by the same kernel that flies the others in SIMD lanes, and interpolates within the step, so
// that the contact solver can cut it into chords.

#include "world/world_core.hpp"

namespace deadeye::detail {

/// One step of a projectile's motion, and the curve that it follows on the way.
struct FlightStep {
    /// A `cubic` is the Hermite curve through the positions and velocities at both ends.
    enum class Curve : std::uint8_t { line, parabola, damped, cubic };

    const PreparedType* prepared;
    Curve curve;
    double start, stop;  ///< Clock times.
    Body from, to;

    [[nodiscard]] double duration() const { return stop - start; }
    /// The body at a time within it. At its ends that is exactly `from` and `to`.
    [[nodiscard]] Body at(double time) const;
    /// The most acceleration that there is along it. A chord of duration T deviates at most this times T^2 / 8.
    [[nodiscard]] double max_acceleration() const;
    /// The same across its path only. That is what changes where it goes, and not just when it gets there.
    [[nodiscard]] double max_lateral_acceleration() const;
    /// How many equal chords keep within the type's tolerance of a curve with this acceleration.
    [[nodiscard]] std::uint32_t chord_count(double acceleration) const;
    /// When the first `i` of `count` chords end.
    [[nodiscard]] double time_after(std::uint32_t i, std::uint32_t count) const {
        assert(i <= count);
        return i == count ? stop : start + duration() * i / count;
    }
};

/// Returns the next step of a flight, from `time` to `limit` or before, and moves the state on to the step's end.
FlightStep take_step(const WorldCore& world, ProjectileState& state, double time, double limit);

/// Gives a projectile a new velocity from now on.
void set_velocity(const PreparedType& prepared, MutableState& state, const Vec3& velocity);

/// Sets the count of a stepped flight's own ticks to those that have begun by `time`.
void set_own_clock(const PreparedType& prepared, ProjectileState& state, double time);

/// Sets a projectile flying at a time, whatever it was doing.
void resume_flight(const WorldCore& world, ProjectileState& state, double time);

/// Returns how near a target's centre a homing projectile must pass to be sure of a hit. Only leading guidance uses it.
inline double homing_size(const SceneObject& target, const PreparedType& prepared) {
    if (prepared.type.guidance == Guidance::pursuit) return 0;
    return (min(target.half_size.x, min(target.half_size.y, target.half_size.z)) + prepared.contact_radius) / 2;
}

}  // namespace deadeye::detail
