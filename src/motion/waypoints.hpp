#pragma once

#include "deadeye/trajectory.hpp"
#include "motion/hermite.hpp"

namespace deadeye::detail {

/// What a position query does not need, kept apart so that it stays out of the cache.
struct WaypointExtras {
    Vec3 acceleration;
    Motion angles;  ///< Radians, and their rates. With quaternions, only the rates are used.
    Quat rotation;  ///< Its length is 1.
};

/// A trajectory's states in 3D, as three parallel arrays.
struct Waypoints {
    double* times;  ///< Seconds, strictly ascending.
    Body* bodies;
    WaypointExtras* extras;
    std::size_t size;
    const TrajectoryOptions& options;

    [[nodiscard]] Status check_query(double time) const {
        DEADEYE_TRY(require(size > 0, Status::empty));
        return require(is_finite(time), Status::bad_time);
    }

    /// Whether a time lies on a segment. Both ends of the trajectory count.
    [[nodiscard]] bool interpolates(double time) const {
        return size > 1 && time >= times[0] && time <= times[size - 1];
    }

    /// The segment that holds a time which `interpolates`.
    [[nodiscard]] std::size_t segment_at(double time, Cursor* cursor) const {
        if (!cursor) return search(time);
        const std::size_t i = cursor->segment;
        if (i < size - 1 && time >= times[i]) {
            if (time < times[i + 1]) return i;
            if (i + 2 < size && time < times[i + 2]) {
                cursor->segment = i + 1;
                return i + 1;
            }
        }
        cursor->segment = search(time);
        return cursor->segment;
    }

    /// The curve, without its overshoot if the options ask for that.
    [[nodiscard]] Hermite limited(const Hermite& curve) const {
        return options.limit_overshoot ? curve.without_overshoot() : curve;
    }
    [[nodiscard]] Hermite segment(std::size_t i) const {
        assert(i + 1 < size);
        return limited({bodies[i], bodies[i + 1], times[i + 1] - times[i]});
    }
    [[nodiscard]] Motion motion_of(std::size_t i) const {
        return {bodies[i].position, bodies[i].velocity, extras[i].acceleration};
    }

    /// These take any finite time, and need at least one waypoint. The cursor may be null.
    [[nodiscard]] Motion motion(double time, Cursor* cursor) const;
    [[nodiscard]] Motion angles(double time, Cursor* cursor) const;
    [[nodiscard]] Spin spin(double time, Cursor* cursor) const;

    /// Fills in the rates that the options ask to have estimated, for waypoints [from, to).
    void estimate_rates(std::size_t from, std::size_t to) const;

    /// These two are in arc_length.cpp. `from` is not after `to`, and the tolerance is relative.
    [[nodiscard]] double distance(double from, double to, double tolerance) const;
    [[nodiscard]] Result<double> time_at_distance(double from, double distance, double tolerance) const;

private:
    [[nodiscard]] std::size_t search(double time) const;
};

}  // namespace deadeye::detail
