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

/// The corners that a point will pass if it rides on a PathFollow node, starting with the point. Empty if the target is
/// not on one, or does not move along it.
template <Vector V>
std::vector<V> route_ahead(const Object& target, const V& point, const V& velocity);

}  // namespace deadeye::godot
