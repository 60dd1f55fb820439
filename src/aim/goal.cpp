// At a free speed, each flight time has exactly one shot that meets the target. A goal picks the time.

#include "aim/problem.hpp"
#include "motion/flyer.hpp"

namespace deadeye::detail {
namespace {

class GoalSolver {
public:
    explicit GoalSolver(const Problem& problem) : problem_(problem), up_(-unit_or(problem.dynamics.gravity, {})) {}

    /// The speed is NaN when no shot takes this time.
    Meeting shot_taking(double time) {
        const Dynamics& dynamics = problem_.dynamics;
        if (dynamics.drag > 0) {
            const Result<Vec3> velocity = velocity_under_drag(problem_, time, guess_);
            guess_ = *velocity;
            return {time, unit_or(*velocity, {1}), velocity ? norm(*velocity) : not_a_number};
        }
        const Response<double> response = dynamics.linear_response(time);
        const Vec3 apart = problem_.target_position(time) - dynamics.body(response, problem_.inherited, time).position;
        const double speed = (length(apart) - problem_.barrel) / response.reach;
        return {time, unit_or(apart, {1}), is_size(speed) ? speed : not_a_number};
    }

    /// Zero when the shot meets the goal; for the least speed, the speed.
    double shortfall(const Meeting& shot) {
        const double value = problem_.goal.value, rise = dot(shot.direction, up_);
        const double level = norm(without_part_along(shot.direction, up_));
        if (std::isnan(shot.speed)) return not_a_number;
        switch (problem_.goal.kind) {
            case GoalKind::apex_height: return peak(shot) - value;
            case GoalKind::launch_angle: return atan2(rise, level) - value;
            case GoalKind::horizontal_speed: return shot.speed * level - value;
            default: return shot.speed;
        }
    }

    /// A time below any that the goal is likely to need.
    [[nodiscard]] double earliest() const {
        const double distance = length(problem_.target_position(0)), gravity = norm(problem_.dynamics.gravity);
        double scale = distance > 0 && gravity > 0 ? sqrt(distance / gravity) : 1;
        if (problem_.goal.kind == GoalKind::horizontal_speed) {
            const double level = length(without_part_along(problem_.target_position(0), up_));
            if (level > 0) scale = smaller(scale, level / problem_.goal.value);
        }
        return larger(smaller(scale, problem_.horizon()) / 256, problem_.horizon() * 0x1p-40);
    }

private:
    /// The height of the apex. A flight without one scores less than its highest point, the more so the steeper it is.
    double peak(const Meeting& shot) {
        Dynamics uncapped = problem_.dynamics;
        uncapped.max_speed = infinity;
        const Body launch{shot.direction * problem_.barrel, shot.direction * shot.speed + problem_.inherited};
        const auto body_at = [&](double time) { return Flyer(uncapped, launch, shot.time).at(time); };
        const auto climb = [&](double time) { return dot(body_at(time).velocity, up_); };
        const double first = climb(0), last = climb(shot.time);
        if (first <= 0) return dot(launch.position, up_) + first * shot.time;
        if (last >= 0) return dot(body_at(shot.time).position, up_) - last * shot.time;
        return dot(body_at(find_root(climb, {0, first}, {shot.time, last}, 0, 1e-8)).position, up_);
    }

    const Problem& problem_;
    Vec3 up_, guess_{};
};

}  // namespace

Meeting solve_goal(const Problem& problem, MeetingSink sink) {
    GoalSolver solver(problem);
    const Vec3 target = problem.target_position(0);
    Meeting closest{0, unit_or(target, {1}), 0, length(target)};
    // Returns whether to go on. A shot that needs more than the speed limit is kept, at that limit, as the best effort.
    const auto offer = [&](double time) {
        const Meeting shot = solver.shot_taking(time);
        if (std::isnan(shot.speed) || time > problem.max_time) return true;
        if (problem.speed == 0 || shot.speed <= problem.speed) return sink(shot);
        const Body launch{shot.direction * problem.barrel, shot.direction * problem.speed + problem.inherited};
        closest = {time, shot.direction, problem.speed,
                   length(Flyer(problem.dynamics, launch, time).at(time).position - problem.target_position(time))};
        return true;
    };
    if (problem.goal.kind == GoalKind::flight_time) {
        offer(problem.goal.value);
        return closest;
    }

    constexpr double growth = 1.125;
    const bool least = problem.goal.kind == GoalKind::least_speed;
    const auto shortfall = [&](double time) { return solver.shortfall(solver.shot_taking(time)); };
    CurvePoint from{0, not_a_number}, best{0, infinity};
    const double earliest = solver.earliest();
    for (double time = earliest; from.x < problem.horizon(); time *= growth) {
        const CurvePoint to{smaller(time, problem.horizon()), shortfall(smaller(time, problem.horizon()))};
        if (to.y < best.y) best = to;
        if (!least && ((from.y < 0 && to.y >= 0) || (from.y > 0 && to.y <= 0))) {
            // A path that jumps changes the sign without a root.
            const double root = find_root(shortfall, from, to, 0, 1e-13);
            if (abs(shortfall(root)) <= 1e-3 * abs(to.y - from.y) && !offer(root)) break;
        }
        // Under drag, late shots only need more and more speed, and cost more and more to find.
        if (problem.dynamics.drag > 0 && time > 1024 * earliest && (std::isnan(to.y) || (least && to.y > 16 * best.y)))
            break;
        from = to;
    }
    if (least && best.y < infinity)
        offer(find_minimum(shortfall, best.x / growth, smaller(best.x * growth, problem.horizon()), 1e-7).x);
    return closest;
}

}  // namespace deadeye::detail
