#pragma once

// Cubic Hermite interpolation. It is the lowest degree that meets both a position and a velocity at each end, and each
// segment depends on its own two ends alone.

#include "math/quat.hpp"
#include "motion/body.hpp"
#include "motion/segment_kernel.hpp"

namespace deadeye::detail {

/// The cubic between two bodies that are `duration` apart.
struct Hermite {
    Body start, end;
    double duration;  ///< Seconds.

    /// The same bits as `position`, for 0 <= elapsed < duration.
    [[nodiscard]] DEADEYE_INLINE Vec3 position_inside(double elapsed) const {
        // x and y share a register. Callers copy them as a pair, which would stall if they were stored one by one.
        using N = std::conditional_t<width_of<Pack<double>> == 2, Pack<double>, Twin<double>>;
        const HermiteWeights<N> weights{N(elapsed), N(elapsed / duration)};
        const auto along = [&](const auto& pick) {
            return pick(start.position) +
                   weights.offset(pick(start.position), pick(start.velocity), pick(end.position), pick(end.velocity));
        };
        Vec3 at;
        store(&at.x, along([](const Vec3& v) { return load<N>(&v.x); }));
        at.z = first_lane(along([](const Vec3& v) { return N(v.z); }));
        return at;
    }

    /// Outside the segment, it carries on along the nearer end's velocity.
    [[nodiscard]] Vec3 position(double elapsed) const {
        return vec_cast<Vec3>(hermite_position(splat<double>(start.position), splat<double>(start.velocity),
                                               splat<double>(end.position), splat<double>(end.velocity), elapsed,
                                               duration));
    }

    /// Velocity as a polynomial in the elapsed time, constant term first.
    [[nodiscard]] std::array<Vec3, 3> velocity_terms() const {
        const Vec3 mean = (end.position - start.position) / duration;
        return {start.velocity, (mean * 6 - start.velocity * 4 - end.velocity * 2) / duration,
                (start.velocity + end.velocity - mean * 2) * 3 / duration / duration};
    }

    [[nodiscard]] Motion motion(double elapsed) const {
        const auto [constant, linear, quadratic] = velocity_terms();
        return {position(elapsed),
                elapsed == duration ? end.velocity : constant + (linear + quadratic * elapsed) * elapsed,
                linear + quadratic * (2 * elapsed)};
    }

    /// The same cubic, made monotonic on each axis. By Fritsch and Carlson's condition, it is so if both slopes are 0
    /// to 3 times the chord's.
    [[nodiscard]] Hermite without_overshoot() const {
        const Vec3 most = (end.position - start.position) * (3 / duration);
        const auto limit = [](double slope, double bound) {
            return std::clamp(slope, min(bound, 0.0), max(bound, 0.0));
        };
        const auto limited = [&](const Vec3& v) {
            return Vec3{limit(v.x, most.x), limit(v.y, most.y), limit(v.z, most.z)};
        };
        return {{start.position, limited(start.velocity)}, {end.position, limited(end.velocity)}, duration};
    }
};

/// An orientation and its rates, about the world's axes.
struct Spin {
    Quat rotation;
    Vec3 velocity{};      ///< Radians a second.
    Vec3 acceleration{};  ///< Radians a second squared.
};

/// The smooth turn between two spins that meets both angular velocities.
Spin spin_between(const Spin& start, const Spin& end, double duration, double elapsed);

/// Dead reckoning. It is exact when the acceleration lies along the velocity.
Spin after(const Spin& spin, double time);

}  // namespace deadeye::detail
