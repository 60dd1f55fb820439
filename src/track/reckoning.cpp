#include "track/reckoning.hpp"

namespace deadeye::detail {
namespace {

Body reckon_quadratic(const Motion& from, double elapsed) {
    const double braking = -dot(from.acceleration, from.velocity);
    const double speed_squared = dot(from.velocity, from.velocity);
    const bool is_at_rest = speed_squared <= square(instant_stop) * dot(from.acceleration, from.acceleration);
    if (!is_at_rest && braking > 0 && braking * elapsed >= speed_squared)
        return {after(from, speed_squared / braking).position, {}};
    const Motion moved = after(from, elapsed);
    return {moved.position, moved.velocity};
}

// The acceleration turns with the body. Its part across the path sets a rate of turn, and the rest changes the speed.
// The position is the integral of (speed + gain t) (cos(rate t), sin(rate t)), in the plane of the turn.
Body reckon_turning(const Motion& from, double elapsed) {
    const double speed = norm(from.velocity);
    const Vec3 ahead = unit_or(from.velocity, {});
    const Vec3 across = project_on_plane(from.acceleration, ahead);
    const double gain = dot(from.acceleration, ahead);
    const double time = gain * elapsed < -speed ? -speed / gain : elapsed;
    const double rate = norm(across) / speed;
    // The closed form cancels at small angles, where a parabola is as good.
    if (!(rate * instant_stop < 1 && abs(rate * time) > 1e-4)) return reckon_quadratic(from, elapsed);

    const Vec3 inwards = across / norm(across);
    const auto [sin, cos] = sincos(rate * time);
    const double end_speed = speed + gain * time;
    const double forward = (end_speed * sin + gain * (cos - 1) / rate) / rate;
    const double sideways = (speed - end_speed * cos + gain * sin / rate) / rate;
    return {from.position + ahead * forward + inwards * sideways, (ahead * cos + inwards * sin) * end_speed};
}

}  // namespace

// The cubic from the limit at full pace to 0 at rest.
void Coasting::settle(double age, double limit) {
    constexpr double duration = Extrapolation::settling_time;
    const double share = min((age - limit) / duration, 1.0);
    left = 1 - share;
    elapsed = left * left * (limit * (1 + 2 * share) + duration * share);
    pace = left * (1 - 3 * share - 6 * share * limit / duration);
}

Body reckon(Model model, const Motion& from, double elapsed) {
    switch (model) {
        case Model::hold: return {from.position, {}};
        case Model::quadratic: return reckon_quadratic(from, elapsed);
        case Model::turning: return reckon_turning(from, elapsed);
        default: return {from.position + from.velocity * elapsed, from.velocity};
    }
}

Motion steady_turn(const Vec3& before, const Vec3& after, double duration, double since) {
    const Vec3 spin = unit_or(cross(before, after), {}) * (angle_between(before, after) / duration);
    const double gain = (norm(after) - norm(before)) / duration;
    const Vec3 ahead = rotated_by_unit(unit_or(after, {}), rotation_by(spin * since));
    const Vec3 velocity = ahead * max(norm(after) + gain * since, 0.0);
    return {{}, velocity, cross(spin, velocity) + ahead * gain};
}

}  // namespace deadeye::detail
