#include "aim/scan.hpp"

namespace deadeye::detail {
namespace {

// The target is never nearer to the front than it is along the present direction d, where the front's outermost point
// is the shot fired along d. That shot's acceleration keeps its direction and only fades, which bounds the gap from
// below by a parabola.
double certain_step(const Problem& problem, const Gap& gap, const Vec3& shot_velocity) {
    const Dynamics& dynamics = problem.dynamics;
    const double loss = dynamics.stepped ? (1 - dynamics.step_keep) / dynamics.step_gain : dynamics.decay;
    const double speeding = larger(dot(gap.direction, dynamics.gravity - shot_velocity * loss), 0.0);
    const double slope = gap.slope - speeding * dynamics.tick,
                 bend = dot(gap.direction, problem.target.acceleration) - speeding;
    if (bend == 0) return slope < 0 ? gap.value / -slope : infinity;
    const double divisor = sqrt(slope * slope - 2 * bend * gap.value) - slope;
    return divisor > 0 ? 2 * gap.value / divisor : infinity;
}

}  // namespace

// Without drag the front is a sphere, of radius speed * reach, around a shot that was only dropped.
Meeting solve_linear(const Problem& problem, MeetingSink sink) {
    const double start_distance = norm(problem.target_position(0));
    const double inherited_speed = norm(problem.inherited), gravity = norm(problem.dynamics.gravity);
    const auto gap_at = [&](double time) {
        const Response<double> response = problem.dynamics.linear_response(time);
        const Body target = problem.target_body(time),
                   centre = problem.dynamics.body(response, problem.inherited, time);
        const Vec3 apart = target.position - centre.position;
        const double distance = norm(apart), radius = problem.barrel + problem.speed * response.reach,
                     growth = problem.speed * response.keep;
        const Vec3 direction = distance > 0 ? apart * (1 / distance) : Vec3{1};
        const double size = start_distance + radius + gravity * response.drop + inherited_speed * response.reach;
        Gap gap{time,
                distance - radius,
                dot(direction, target.velocity - centre.velocity) - growth,
                direction,
                1e-12 * size,
                larger(problem.allowed_miss(size), 1e-12 * size),
                growth + inherited_speed * response.keep + gravity * response.gain};
        if (gap.value > 0 && !problem.path)
            gap.certain_step = certain_step(problem, gap, centre.velocity + direction * growth);
        return gap;
    };
    return scan(problem, gap_at, sink);
}

}  // namespace deadeye::detail
