// The usual drag solve: guess, take Newton steps in direction and time together, first on rough flights and then on
// exact ones, and check that no other meeting could come first. Whatever fails here goes to the general search.

#include "aim/drag_trial.hpp"

namespace deadeye::detail {
namespace {

struct Guess {
    double time;
    Vec3 direction;
};

DragIntegrator<double> rough_flight(const Problem& problem, const Vec3& direction, double size) {
    const Vec3 u = direction * problem.speed + problem.inherited - problem.dynamics.wind;
    return {problem.dynamics, dot(u, u), dot(u, problem.dynamics.air_gravity), 3e-3 * size, true};
}

/// The gap and its slope if every shot had this response.
struct RoughGap {
    double value, slope;
    Vec3 direction;
};

RoughGap rough_gap(const Problem& problem, const Response<double>& response, double time) {
    const Body apart = from_centre(problem, problem.target_body(time), response, time);
    const double distance = norm(apart.position);
    const Vec3 direction = apart.position * (1 / distance);
    return {distance - problem.barrel - problem.speed * response.reach,
            dot(direction, apart.velocity) - problem.speed * response.keep, direction};
}

/// On a flat path the air speed is s / (1 + k s t), which integrates in closed form.
Guess guess_low(const Problem& problem) {
    const Dynamics& dynamics = problem.dynamics;
    const double air_speed =
        norm(unit_or(problem.target.position, {}) * problem.speed + problem.inherited - dynamics.wind);
    const double pace = dynamics.drag * air_speed + dynamics.decay, distance = norm(problem.target.position);
    Guess guess{(exp(min(pace * distance / problem.speed, 8.0)) - 1) / pace, {}};
    for (int i = 0; i < 2; ++i) {
        const double t = guess.time, slowing = 1 + pace * t, reach = log(slowing) / pace;
        const RoughGap gap = rough_gap(
            problem, {1 / slowing, t * (1 + slowing) / (2 * slowing), reach, t * t / 4 + (t - reach) / (2 * pace)}, t);
        guess = {gap.slope < 0 ? min(max(t - gap.value / gap.slope, t / 3), t * 1.5) : t * 0.7, gap.direction};
    }
    return guess;
}

/// Follows one steep shot until the target leaves its sphere.
Guess guess_high(const Problem& problem, double size) {
    const double gravity = norm(problem.dynamics.air_gravity);
    const Vec3 steep = unit_or(problem.target.position, {}) * 0.5 - problem.dynamics.air_gravity / gravity;
    DragIntegrator<double> flight = rough_flight(problem, unit_or(steep, {}), size);
    double time = 0.8 * min(problem.speed / gravity, 1 / sqrt(gravity * problem.dynamics.drag));
    for (; time < problem.horizon(); time *= 1.4) {
        const RoughGap gap = rough_gap(problem, flight.at(time), time);
        if (gap.value > 0 && gap.slope > 0) {
            const double exit = max(time - gap.value / gap.slope, time / 1.4);
            return {exit, rough_gap(problem, rough_flight(problem, unit_or(steep, {}), size).at(exit), exit).direction};
        }
    }
    return {not_a_number, {}};
}

/// Whether the gap falls all the way to this meeting.
bool is_first(const Problem& problem, const Meeting& meeting, const Response<double>& response, double size) {
    const Dynamics& dynamics = problem.dynamics;
    const double target_speed =
        norm(problem.target.velocity - dynamics.wind) + norm(problem.target.acceleration) * meeting.time;
    const double outrun = (problem.speed - norm(problem.inherited - dynamics.wind)) * response.keep;
    if (target_speed + norm(dynamics.air_gravity) * response.gain < outrun) return true;
    DragIntegrator<double> flight = rough_flight(problem, meeting.direction, size);
    return all_of(std::array{0.05, 0.25, 0.5, 0.75}, [&](double share) {
        const RoughGap gap = rough_gap(problem, flight.at(share * meeting.time), share * meeting.time);
        return gap.value > 0 && gap.slope < 0;
    });
}

/// Whether the gap grows from this meeting to the horizon.
bool is_last(const Problem& problem, const Meeting& meeting, double size) {
    DragIntegrator<double> flight = rough_flight(problem, meeting.direction, size);
    for (double time = meeting.time; time < problem.horizon();) {
        time = min(time * 1.3, problem.horizon());
        const Response<double> response = flight.at(time);
        const RoughGap gap = rough_gap(problem, response, time);
        if (!(gap.value > 0 && gap.slope > 0.2 * norm(problem.dynamics.air_gravity) * response.gain)) return false;
    }
    return true;
}

}  // namespace

std::optional<Meeting> solve_drag_directly(const Problem& problem) {
    const bool high = problem.arc == Arc::high;
    const double speed = problem.speed, distance = norm(problem.target.position);
    auto [time, direction] =
        high ? guess_high(problem, flight_size(problem, problem.target.position, speed, 1)) : guess_low(problem);
    bool rough = true;
    double reach = time;
    for (int iteration = 0; iteration < 12 && time > 0 && time <= longest_horizon && distance > problem.barrel;
         ++iteration) {
        const Body target = problem.target_body(time);
        const double size = flight_size(problem, target.position, speed, time), allowed = problem.allowed_miss(size);
        const Vec3 m = direction * (speed + problem.barrel / reach);
        const DragTrial trial(problem, m, speed, time, rough ? 1e-3 * size : min(allowed / 4, 1e-5 * size), rough);
        const Response<double>& response = trial.response();
        reach = response.reach;
        // What to add to the aim to reach the target at this time, and how that changes each second.
        const Body apart = from_centre(problem, target, response, time);
        const Vec3 correction = trial.change_of_aim(apart.position - m * reach);
        const Vec3 drift = trial.change_of_aim(apart.velocity - m * response.keep);

        const double closing = dot(direction, drift) + problem.barrel * response.keep / square(reach);
        const double wait = (speed + problem.barrel / reach - dot(direction, m + correction)) / closing;
        if (!(high ? closing > 0 : closing < 0)) {
            // On the wrong side of the gap's turn.
            time *= high ? 1.3 : 0.7;
            direction = unit_or(m + correction, {});
            continue;
        }
        const Vec3 turn = project_on_plane(correction + drift * wait, direction) / (speed + problem.barrel / reach);
        const double change = max(norm(turn), abs(wait) / time), share = min(1.0, 0.4 / change);
        time += wait * share;
        direction = unit_or(direction + turn * share, {});

        // What a step leaves is of second order in it, but of first order where ticks put corners in the path.
        const double travel =
            size + (norm(problem.dynamics.air_gravity) + norm(problem.target.acceleration)) * time * time;
        if (!rough && travel * change * (8 * change + (problem.dynamics.stepped || problem.barrel > 0 ? 1 : 1e-4)) <=
                          allowed / 2) {
            const Meeting meeting{time, direction, speed};
            const bool is_wanted = time <= problem.horizon() && (high ? is_last(problem, meeting, size)
                                                                      : is_first(problem, meeting, response, size));
            return is_wanted ? std::optional(meeting) : std::nullopt;
        }
        if (change < 0.05) rough = false;
    }
    return std::nullopt;
}

}  // namespace deadeye::detail
