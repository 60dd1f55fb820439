// Queries of a trajectory. A segment is found by one step of interpolation search and then by binary search. Missing
// velocities are estimated from the parabola through three waypoints, which allows for uneven spacing.

#include "motion/waypoints.hpp"

namespace deadeye::detail {
namespace {

/// Each angle, plus the whole turns that bring it nearest to the expected one.
Vec3 wrap_each(const Vec3& angles, const Vec3& expected) {
    return {wrap_near(angles.x, expected.x), wrap_near(angles.y, expected.y), wrap_near(angles.z, expected.z)};
}

Spin spin_of(const WaypointExtras& extras) {
    return {extras.rotation, extras.angles.velocity, extras.angles.acceleration};
}

/// Dead reckoning from the nearer end, as far as the options allow.
template <class StateOf>
auto extrapolate(const Waypoints& path, double time, const StateOf& state_of) {
    assert(path.size > 0);
    const std::size_t end = time < path.times[0] ? 0 : path.size - 1;
    const double elapsed = time - path.times[end];
    const double most = path.options.max_extrapolation;
    auto state = after(state_of(end), std::clamp(elapsed, -most, most));
    if (abs(elapsed) > most) {
        state.velocity = {};
        state.acceleration = {};
    }
    return state;
}

/// The slope at waypoint i of the parabola through it and its neighbours. `change(j)` is from waypoint j to j + 1.
template <class Change>
Vec3 slope_at(const Waypoints& path, std::size_t i, const Change& change) {
    assert(i < path.size);
    const double* t = path.times;
    if (path.size < 3) return path.size == 2 ? change(0) / (t[1] - t[0]) : Vec3{};
    const std::size_t j = std::clamp<std::size_t>(i, 1, path.size - 2) - 1;
    const Vec3 first = change(j) / (t[j + 1] - t[j]);
    const Vec3 second = change(j + 1) / (t[j + 2] - t[j + 1]);
    return first + (second - first) * (((t[i] - t[j]) + (t[i] - t[j + 1])) / (t[j + 2] - t[j]));
}

}  // namespace

std::size_t Waypoints::search(double time) const {
    assert(size >= 2);
    // Waypoints are usually about evenly spaced, so first try a few around where that would put the time.
    constexpr std::size_t window = 32;
    std::size_t first = 0;
    std::size_t count = size - 1;
    if (count > 2 * window) {
        const double share = min((time - times[0]) / (times[count] - times[0]), 1.0);
        const auto guess = static_cast<std::size_t>(static_cast<std::ptrdiff_t>(share * static_cast<double>(count)));
        const std::size_t near = std::clamp(guess, window / 2, count - window / 2) - window / 2;
        if (times[near] <= time && time < times[near + window]) {
            first = near;
            count = window;
        }
    }
    // The halving has no branch, because random times would defeat the branch predictor at every step.
    while (count > 1) {
        const std::size_t half = count / 2;
        first = times[first + half] <= time ? first + half : first;
        count -= half;
    }
    assert(first + 1 < size);
    return first;
}

Motion Waypoints::motion(double time, Cursor* cursor) const {
    if (!interpolates(time)) return extrapolate(*this, time, [&](std::size_t i) { return motion_of(i); });
    const std::size_t i = segment_at(time, cursor);
    return segment(i).motion(time - times[i]);
}

Motion Waypoints::angles(double time, Cursor* cursor) const {
    if (!interpolates(time)) return extrapolate(*this, time, [&](std::size_t i) { return extras[i].angles; });
    const std::size_t i = segment_at(time, cursor);
    const Motion &start = extras[i].angles, &end = extras[i + 1].angles;
    Hermite curve{{start.position, start.velocity}, {end.position, end.velocity}, times[i + 1] - times[i]};
    if (options.orientation == Orientation::wrapped_angles) {
        const Vec3 expected = start.position + (start.velocity + end.velocity) * (curve.duration / 2);
        curve.end.position = wrap_each(end.position, expected);
    }
    Motion motion = limited(curve).motion(time - times[i]);
    if (time == times[i + 1]) motion.position = end.position;
    return motion;
}

Spin Waypoints::spin(double time, Cursor* cursor) const {
    if (!interpolates(time)) return extrapolate(*this, time, [&](std::size_t i) { return spin_of(extras[i]); });
    const std::size_t i = segment_at(time, cursor);
    return spin_between(spin_of(extras[i]), spin_of(extras[i + 1]), times[i + 1] - times[i], time - times[i]);
}

void Waypoints::estimate_rates(std::size_t from, std::size_t to) const {
    assert(to <= size);
    const auto moved = [&](std::size_t j) { return bodies[j + 1].position - bodies[j].position; };
    const auto turned = [&](std::size_t j) {
        if (options.orientation == Orientation::quaternion)
            return turn_between(extras[j].rotation, extras[j + 1].rotation);
        const Vec3 change = extras[j + 1].angles.position - extras[j].angles.position;
        return options.orientation == Orientation::wrapped_angles ? wrap_each(change, {}) : change;
    };
    for (std::size_t i = from; i < to; ++i) {
        if (options.estimate_velocity) bodies[i].velocity = slope_at(*this, i, moved);
        if (options.estimate_angular_velocity) extras[i].angles.velocity = slope_at(*this, i, turned);
    }
}

}  // namespace deadeye::detail
