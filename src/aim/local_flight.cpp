// Each kind of flight is put in the same form, a sphere of shots with a linear correction, so that one Newton's method
// in launch_trials.cpp serves them all.

#include "aim/local_flight.hpp"

#include "aim/drag_trial.hpp"
#include "aim/linearized_flight.hpp"

namespace deadeye::detail {
namespace {

// A rough flight is within about this share of its length.
constexpr double rough_share = 2e-3;
// Of 300,000 flights under drag, none ended further off than 16 times the error that was allowed for a step.
constexpr double rough_step_share = rough_share / 16;

/// About how far a smooth flight ends from one with ticks. An engine's step is of first order, so that is about a
/// tick's worth of the change of speed, and more where drag is strong. The factors are on the safe side of that.
double tick_error(const Dynamics& dynamics, double change_of_speed, double size) {
    constexpr double ticks_of_lag = 1.5;
    constexpr double ticks_of_lag_by_loss = 6;
    const double share_lost_in_a_tick = dynamics.drag * change_of_speed * dynamics.tick;
    const double lag = ticks_of_lag + ticks_of_lag_by_loss * share_lost_in_a_tick;
    return dynamics.tick * (lag * change_of_speed + dynamics.decay * size);
}

/// The columns of the inverse, times `scale`.
std::array<Vec3, 3> inverse_of(const std::array<Vec3, 3>& columns, double scale) {
    const auto& [a, b, c] = columns;
    const double factor = scale / dot(a, cross(b, c));
    const Vec3 x = cross(b, c) * factor;
    const Vec3 y = cross(c, a) * factor;
    const Vec3 z = cross(a, b) * factor;
    return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
}

}  // namespace

LocalFlight LocalFlight::carried_to(double other_time, const Vec3& gravity) const {
    const double since = other_time - time;
    LocalFlight other = *this;
    other.time = other_time;
    // Under drag the reach grows ever more slowly, and gravity counts for as much less as the launch does.
    const double fading = keep < 1 && time > 0 ? min(keep * time / reach, 1.0) : 1;
    // Going back in time, the straight line would soon pass 0.
    constexpr double least_share = 0.25;
    other.reach = max(reach + keep * since / (1 + (1 - fading) * abs(since) / other_time), reach * least_share);
    other.centre.position += (centre.velocity + gravity * (min(keep, 1.0) * since / 2)) * since;
    return other;
}

LocalFlight without_drag(const Problem& problem, double time) {
    const Response<double> response = problem.dynamics.linear_response(time);
    return {.time = time,
            .centre = problem.dynamics.body(response, problem.inherited, time),
            .reach = response.reach,
            .keep = response.keep};
}

LocalFlight under_drag(const Problem& problem, const Vec3& aim, double time, const TrialSetting& setting) {
    const Dynamics& dynamics = problem.dynamics;
    const bool is_rough = setting.tolerance == 0 && !(dynamics.stepped && time < few_ticks * dynamics.tick);
    const double tolerance = is_rough ? rough_step_share * setting.size : setting.tolerance;
    const DragTrial trial(problem, aim, setting.most_speed, time, tolerance, /*smooth=*/is_rough);
    const Response<double>& response = trial.response();
    LocalFlight flight{.time = time,
                       .aim = aim,
                       .centre = dynamics.body(response, problem.inherited, time),
                       .reach = response.reach,
                       .keep = response.keep,
                       .steps = is_rough ? 0 : time * dynamics.tick_rate};
    for (std::size_t i = 0; i < three_axes.size(); ++i)
        flight.correction[i] = trial.change_of_aim(three_axes[i] * response.reach);
    if (is_rough) {
        const double air_speed = min(norm(aim), setting.most_speed) + norm(problem.inherited - dynamics.wind);
        const double change_of_speed = air_speed * (1 - response.keep) + norm(dynamics.gravity) * response.gain;
        flight.roughness = 2 * rough_share * setting.size + tick_error(dynamics, change_of_speed, setting.size);
    }
    return flight;
}

LocalFlight under_thrust(const Problem& problem, const Vec3& aim, double time, const TrialSetting& setting) {
    // More speed is taken to gain at least this share of the reach, so that the matrix can be inverted.
    constexpr double least_gain_share = 1. / 256;
    // A slow aim is flown faster than it is, which magnifies a turn of it, but by no more than this.
    constexpr double most_flown_share = 2;
    // Thrust follows the heading, which magnifies any error, so a rough flight is trusted this many times less.
    constexpr double thrust_roughness = 8;
    assert(problem.dynamics.thrust > 0);

    const Dynamics& dynamics = problem.dynamics;
    const Vec3 direction = unit_or(aim, {1});
    const double speed = std::clamp(norm(aim), setting.least_speed, setting.most_speed);
    const Vec3 velocity = direction * speed + problem.inherited;
    const bool is_rough = setting.tolerance == 0;
    const LinearizedFlight linearized = fly_linearized(dynamics, velocity, time, /*is_exact=*/!is_rough);
    const Body& end = linearized.end;
    const auto along = [&](const Vec3& v) {
        return linearized.by_axis[0].position * v.x + linearized.by_axis[1].position * v.y +
               linearized.by_axis[2].position * v.z;
    };

    // The shots lie about on a sphere, whose radius is as far as thrust and the launch have carried this one.
    const double distance = linearized.distance;
    const double radius = max(distance * (speed + dynamics.thrust * time / 2) /
                                  (speed + norm(problem.inherited) + dynamics.thrust * time / 2),
                              DBL_MIN);
    const double reach = radius / speed;

    // Beyond the gun's speeds an aim carries on in a straight line, and near a cap more speed gains next to nothing.
    const bool is_cut = !(norm(aim) > setting.least_speed && norm(aim) < setting.most_speed);
    const double flown_share = min(speed / norm(aim), most_flown_share);
    const Vec3 forwards = is_cut ? direction * reach : along(direction);
    const double least_gain = max(reach * least_gain_share - norm(forwards), 0.0);
    std::array<Vec3, 3> columns;
    for (std::size_t i = 0; i < three_axes.size(); ++i) {
        const Vec3 across = project_on_plane(three_axes[i], direction);
        columns[i] = along(across) * flown_share + across * (reach * max(1 - flown_share, 0.0)) +
                     (forwards + direction * least_gain) * dot(three_axes[i], direction);
    }
    const double keep = norm(end.velocity) * radius / (distance * speed);
    const double change_of_speed = norm(end.velocity - velocity);
    return {
        .time = time,
        .aim = aim,
        .centre = {end.position - direction * radius, end.velocity - direction * (speed * keep)},
        .reach = reach,
        .keep = keep,
        .correction = inverse_of(columns, reach),
        .roughness =
            is_rough ? thrust_roughness * rough_share * distance + tick_error(dynamics, change_of_speed, distance) : 0,
        .steps = linearized.steps};
}

}  // namespace deadeye::detail
