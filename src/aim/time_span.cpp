// A search takes its first steps and its end from the problem's own time scale, so it works alike in any units.

#include "aim/time_span.hpp"

namespace deadeye::detail {
namespace {

/// The shot's speed, as far as the request says what it will be.
double known_speed(const Problem& problem) {
    if (problem.goal.kind == GoalKind::fixed_speed) return problem.speed;
    return problem.goal.kind == GoalKind::horizontal_speed ? problem.goal.value : 0;
}

/// About the shortest time in which the shots and the target can change how they stand to each other.
double time_scale(const Problem& problem, const Mount& mount) {
    const Dynamics& dynamics = problem.dynamics;
    const Body target = problem.target_body(0);
    const double distance = max(norm(target.position), mount.turret().barrel_length);
    const double speed = known_speed(problem) + norm(target.velocity - problem.inherited);
    const double acceleration = norm(problem.target.acceleration - dynamics.gravity) + dynamics.thrust;
    const double rate = speed / distance + sqrt(acceleration / distance) + dynamics.decay;
    return rate > 0 && rate < infinity ? 1 / rate : 1;
}

/// A parabola at a fixed speed has no horizon. By this time its gap has long had its last sign.
double end_of_parabola(const Problem& problem, const Mount& mount, double scale) {
    // A shot straight up is back after 2 speed / acceleration, and this is four times that.
    constexpr double margin = 8;
    // With next to no acceleration, the search ends after 20 doublings of the time scale.
    constexpr double most_scales = 1e6;
    const double bend = norm(problem.target.acceleration - problem.dynamics.gravity);
    const double speed = problem.speed + norm(problem.target.velocity - problem.inherited) +
                         norm(problem.target.acceleration) * mount.longest_swing();
    const double longest = most_scales * scale;
    const double settled = bend > 0 ? min(margin * speed / bend + margin * scale, longest) : longest;
    return min(problem.max_time, max(settled, default_horizon));
}

}  // namespace

TimeSpan whole_span(const Problem& problem, const Mount& mount) {
    // No shot has a flight time of 0, so the first sample is this share of the time scale after it.
    constexpr double first_share = 0x1p-30;
    const double scale = time_scale(problem, mount);
    const bool is_parabola = problem.has_closed_form() && problem.goal.kind == GoalKind::fixed_speed && !problem.path;
    const double until = is_parabola ? end_of_parabola(problem, mount, scale) : problem.horizon();
    return {.from = min(scale, until) * first_share, .until = until, .scale = min(scale, until)};
}

}  // namespace deadeye::detail
