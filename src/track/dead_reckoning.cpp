#include "track/dead_reckoning.hpp"

namespace deadeye::detail {
namespace {

/// Constant acceleration, except that a body that brakes stops for good, where it would otherwise reverse.
Body dead_reckon_quadratic(const Motion& from, double elapsed) {
    const double braking = -dot(from.acceleration, from.velocity);
    const double speed_squared = dot(from.velocity, from.velocity);
    const bool is_at_rest = speed_squared <= square(instant_stop_time) * dot(from.acceleration, from.acceleration);
    const bool has_stopped = !is_at_rest && braking > 0 && braking * elapsed >= speed_squared;
    if (has_stopped) return {after(from, speed_squared / braking).position, {}};
    const Motion moved = after(from, elapsed);
    return {moved.position, moved.velocity};
}

/// The model of constant turn rate and acceleration (CTRA). The acceleration across the path sets a rate of turn, and
/// the rest changes the speed. In the plane of the turn, the position is the integral over t of
/// (speed + speed_gain t) (cos(turn_rate t), sin(turn_rate t)).
Body dead_reckon_turning(const Motion& from, double elapsed) {
    // Radians. The closed form cancels at smaller angles, where a parabola is as good.
    constexpr double min_angle = 1e-4;
    const double speed = norm(from.velocity);
    const Vec3 ahead = unit_or(from.velocity, {});
    const Vec3 across = project_on_plane(from.acceleration, ahead);
    const double speed_gain = dot(from.acceleration, ahead);
    const bool has_stopped = speed_gain * elapsed < -speed;
    const double time = has_stopped ? -speed / speed_gain : elapsed;
    const double turn_rate = norm(across) / speed;
    // A body at rest has an infinite rate, or NaN.
    const bool is_turning = turn_rate * instant_stop_time < 1 && abs(turn_rate * time) > min_angle;
    if (!is_turning) return dead_reckon_quadratic(from, elapsed);

    const Vec3 inwards = across / norm(across);
    const auto [sin, cos] = sincos(turn_rate * time);
    const double end_speed = speed + speed_gain * time;
    const double forward = (end_speed * sin + speed_gain * (cos - 1) / turn_rate) / turn_rate;
    const double sideways = (speed - end_speed * cos + speed_gain * sin / turn_rate) / turn_rate;
    return {from.position + ahead * forward + inwards * sideways, (ahead * cos + inwards * sin) * end_speed};
}

}  // namespace

/// The Hermite cubic from the limit, at full pace, to 0, at rest.
void ExtrapolationClock::settle(double age, double limit) {
    assert(age > limit);
    constexpr double duration = Extrapolation::settling_time;
    const double fraction = min((age - limit) / duration, 1.0);
    remaining = 1 - fraction;
    elapsed = remaining * remaining * (limit * (1 + 2 * fraction) + duration * fraction);
    pace = remaining * (1 - 3 * fraction - 6 * fraction * limit / duration);
}

Body dead_reckon(Model model, const Motion& from, double elapsed) {
    switch (model) {
        case Model::hold: return {from.position, {}};
        case Model::quadratic: return dead_reckon_quadratic(from, elapsed);
        case Model::turning: return dead_reckon_turning(from, elapsed);
        default: return {from.position + from.velocity * elapsed, from.velocity};
    }
}

Motion steady_turn(const Vec3& before, const Vec3& after, double duration, double since) {
    const Vec3 angular_velocity = unit_or(cross(before, after), {}) * (angle_between(before, after) / duration);
    const double speed_gain = (norm(after) - norm(before)) / duration;
    const Vec3 ahead = rotated_by_unit(unit_or(after, {}), rotation_by(angular_velocity * since));
    const Vec3 velocity = ahead * max(norm(after) + speed_gain * since, 0.0);
    return {.velocity = velocity, .acceleration = cross(angular_velocity, velocity) + ahead * speed_gain};
}

}  // namespace deadeye::detail
