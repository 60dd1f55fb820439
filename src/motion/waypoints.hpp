#pragma once

#include "deadeye/trajectory.hpp"
#include "motion/hermite.hpp"

namespace deadeye::detail {

/// What a position query does not need, kept apart so that it stays out of the cache.
struct WaypointExtras {
    Vec3 acceleration;
    Motion angles;
    Quat rotation;
};

/// A trajectory's states in 3D, as three parallel arrays.
struct Waypoints {
    double* times;
    Body* bodies;
    WaypointExtras* extras;
    std::size_t size;
    const TrajectoryOptions& options;

    [[nodiscard]] Status check_query(double time) const {
        DEADEYE_TRY(require(size > 0, Status::empty));
        return require(is_finite(time), Status::bad_time);
    }

    [[nodiscard]] bool interpolates(double time) const {
        return size > 1 && time >= times[0] && time <= times[size - 1];
    }

    /// The segment that holds a time which `interpolates`.
    [[nodiscard]] std::size_t segment_at(double time, Cursor* cursor) const {
        if (!cursor) return search(time);
        const std::size_t i = cursor->segment;
        if (i < size - 1 && time >= times[i]) {
            if (time < times[i + 1]) return i;
            if (i + 2 < size && time < times[i + 2]) return ++cursor->segment;
        }
        return cursor->segment = search(time);
    }

    [[nodiscard]] Hermite limited(const Hermite& curve) const {
        return options.limit_overshoot ? curve.without_overshoot() : curve;
    }
    [[nodiscard]] Hermite segment(std::size_t i) const {
        return limited({bodies[i], bodies[i + 1], times[i + 1] - times[i]});
    }
    [[nodiscard]] Motion motion_of(std::size_t i) const {
        return {bodies[i].position, bodies[i].velocity, extras[i].acceleration};
    }

    [[nodiscard]] Motion motion(double time, Cursor* cursor) const;
    [[nodiscard]] Motion angles(double time, Cursor* cursor) const;
    [[nodiscard]] Spin spin(double time, Cursor* cursor) const;

    /// Fills in the rates that the options ask to have estimated, for waypoints [from, to).
    void estimate_rates(std::size_t from, std::size_t to) const;

    [[nodiscard]] double distance(double from, double to, double tolerance) const;
    [[nodiscard]] Result<double> time_at_distance(double from, double distance, double tolerance) const;

private:
    [[nodiscard]] std::size_t search(double time) const;
};

}  // namespace deadeye::detail
