#pragma once

#include "world/world_core.hpp"

namespace deadeye::detail {

/// One step of a projectile's motion, and the curve that it follows on the way.
struct FlightStep {
    enum class Curve : std::uint8_t { line, parabola, damped, cubic };

    const PreparedType* prepared;
    Curve curve;
    double start, stop;
    Body from, to;

    [[nodiscard]] double duration() const { return stop - start; }
    /// The body at a time within it. At its ends that is exactly `from` and `to`.
    [[nodiscard]] Body at(double time) const;
    /// The most acceleration that there is along it. A chord of duration T deviates at most this times T^2 / 8.
    [[nodiscard]] double max_acceleration() const;
    /// The share of that which is across its path, and so changes where it goes and not just when it gets there.
    [[nodiscard]] double max_lateral_acceleration() const;
    /// How many equal chords keep within the type's tolerance of a curve with this bend.
    [[nodiscard]] std::uint32_t chord_count(double max_acceleration) const;
    /// When the first `i` of `count` chords end.
    [[nodiscard]] double time_after(std::uint32_t i, std::uint32_t count) const {
        return i == count ? stop : start + duration() * i / count;
    }
};

/// The next step of a flight, from `time` to `limit` or before. It moves the state on to the step's end.
FlightStep take_step(const WorldCore& world, ProjectileState& state, double time, double limit);

/// Gives a projectile a new velocity from now on.
void set_velocity(const PreparedType& prepared, MutableState& state, const Vec3& velocity);

/// Sets a projectile flying at a time, whatever it was doing.
void resume_flight(const WorldCore& world, ProjectileState& state, double time);

/// How near its centre a homing projectile must pass to hit a target for sure. Pursuit has no use for it.
inline double homing_size(const SceneObject& target, const PreparedType& prepared) {
    if (prepared.type.guidance == Guidance::pursuit) return 0;
    return (min(target.half_size.x, min(target.half_size.y, target.half_size.z)) + prepared.contact_radius) / 2;
}

}  // namespace deadeye::detail
