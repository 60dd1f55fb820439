#pragma once

// Works out how a node moves from where it has been.
//
// One that is moved in `_physics_process` takes even steps, and its last ones give its velocity exactly. One that is
// moved in `_process`, or by a tween, takes two frames' steps in one tick and three in the next. So where the steps are
// uneven, a line is fitted to them all.

#include <deadeye/kinematics.hpp>
#include <deque>
#include <vector>

#include "engine/tree.hpp"

namespace deadeye::godot {

template <Vector V>
class TargetMotion {
public:
    /// A step faster than `teleport_speed`, or a gap in time, starts the record again.
    void add(double time, const V& position, double teleport_speed);
    void clear() { samples_.clear(); }
    /// Absent until there have been three positions.
    [[nodiscard]] std::optional<BasicMotion<V>> motion() const;

private:
    struct Sample {
        double time;
        V position;
    };

    /// From the sample before.
    [[nodiscard]] V velocity_into(std::size_t sample) const;
    [[nodiscard]] V fitted_velocity() const;

    std::deque<Sample> samples_;
};

/// Follows the `progress` of the PathFollow node that a target rides on. Unlike its velocity, that is steady at
/// corners.
template <Vector V>
class PathProgress {
public:
    void add(double time, const Object& target, double teleport_speed);
    /// Negative if it goes backwards. Absent if it is on no path, or until there have been three readings.
    [[nodiscard]] std::optional<double> rate() const;

private:
    double travelled_ = 0;       ///< The progress, with whole laps added.
    TargetMotion<Vec2> motion_;  ///< Of that, along x.
};

template <Vector V>
struct RouteAhead {
    std::vector<V> corners{};  ///< Empty if the target is not on a path, or does not move along it.
    double speed = 0;
};

/// Where a point will go if it rides on a PathFollow node, starting with the point. Without a `progress_rate`, the
/// share of the velocity that is along the path serves.
template <Vector V>
RouteAhead<V> route_ahead(const Object& target, const V& point, const V& velocity, std::optional<double> progress_rate);

}  // namespace deadeye::godot
