// Levenberg's method (damped least squares) on all of a shot's unknowns at once, with an active set: a limit is an
// equation only while it is broken. It finds only a nearby meeting, but it does not mind what defeats a search along
// the flight time: a wait that has two answers, a rocket that doubles back, or a narrow way between limits. So it
// starts from that search's near misses.
//
// Its thresholds are heuristics, which were developed against the random shots of tests/aim/every_mix_test.cpp.

#include "aim/descent.hpp"

namespace deadeye::detail {
namespace {

// It bounds the trials that one start may take.
constexpr int most_descent_steps = 40;
// Limits are aimed inside of by this share, so that rounding cannot leave a shot outside.
constexpr double limit_margin = 1e-7;
// No unknown changes by more than this in a step: radians, or a share of itself.
constexpr double longest_descent_step = 0.7;
// A rough flight is well within this share of a true one. A shot that is so near gets more patience.
constexpr double near_enough = 0.02;

/// Shares of the shot's size at which a descent changes how it goes on.
namespace descent_error {
// A descent on rough flights alone is done.
constexpr double rough_meeting = 2e-4;
// Rough flights have no more to tell, and true ones take over.
constexpr double for_true_flights = 1e-3;
// A descent that is stuck this close may be at a goal that only grazes the meetings.
constexpr double grazing_goal = 1e-4;
}  // namespace descent_error

/// Levenberg's damping, as a share of the size squared. It falls after a step that helps, and rises after any other.
namespace descent_damping {
constexpr double at_first = 1e-3;
constexpr double near_the_end = 1e-4;
constexpr double least = 1e-12;
constexpr double fall = 8;
constexpr double rise = 16;
}  // namespace descent_damping

// A step is slow if it leaves more than this share of the error. So many slow steps in a row end a descent.
constexpr double slow_step_share = 0.85;
constexpr int most_slow_steps = 3;
constexpr int most_slow_steps_when_near = 7;
// At this weight, a goal that only grazes the meetings gives way by up to a part in 100,000.
constexpr double grazing_goal_weight = 1e-3;

}  // namespace

Descent::Descent(LaunchSolver& launch_solver, const Mount& mount, const Setting& setting)
    : launch_solver_(launch_solver),
      problem_(launch_solver.problem()),
      mount_(mount),
      setting_(setting),
      up_(-unit_or(problem_.dynamics.gravity, {})) {}

bool Descent::is_free(Unknown unknown) const {
    switch (unknown) {
        case upwards: return !mount_.is_flat();
        case speed: return problem_.goal.kind != GoalKind::fixed_speed && launch_solver_.least_speed() < setting_.speed;
        case time: return problem_.goal.kind != GoalKind::flight_time && !problem_.is_instant();
        case wait: return setting_.wait > 0;
        default: return true;
    }
}

Meeting Descent::moved(const Meeting& shot, const LeastSquares::Row& step) const {
    const Vec3 horizontal = unit_or(cross(shot.direction, {0, 0, 1}), {1});
    const Vec3 direction =
        shot.direction + horizontal * step[across] + cross(horizontal, shot.direction) * step[upwards];
    // A free speed falls as the time grows, so that a long step keeps the shot about as far.
    const double slowing = is_free(speed) && problem_.dynamics.thrust == 0 ? 1 + step[time] : 1;
    return {.time = shot.time * (1 + step[time]),
            .direction = direction / norm(direction),
            .speed = shot.speed * (1 + step[speed]) / slowing,
            .wait = max(shot.wait + mount_.longest_swing() * step[wait], 0.0)};
}

Descent::Trial Descent::fly(const Meeting& shot, bool is_exact) {
    const Dynamics& dynamics = problem_.dynamics;
    const Vec3 velocity = problem_.is_instant() ? Vec3{} : shot.direction * shot.speed + problem_.inherited;
    Trial trial{shot, velocity, fly_linearized(dynamics, velocity, shot.time, is_exact)};
    launch_solver_.count_trial(trial.linearized.steps);
    if (problem_.goal.kind == GoalKind::apex_height) {
        trial.apex = apex_of(dynamics, velocity, shot.time, is_exact);
        trial.climb_by_velocity = up_;
        if (trial.apex.climb > 0 && trial.apex.excess == 0) {
            // The path is horizontal at its apex, so it does not matter that the apex's time changes too.
            const auto& [by_x, by_y, by_z] =
                fly_linearized(dynamics, velocity, trial.apex.time, /*is_exact=*/false).by_axis;
            const Vec3 height_by_velocity{dot(by_x.position, up_), dot(by_y.position, up_), dot(by_z.position, up_)};
            trial.climb_by_velocity = height_by_velocity * (apex_gravity(dynamics) / trial.apex.climb);
        }
    }
    trial.errors = errors_near(trial, shot);
    double squares = 0;
    for (std::size_t i = 0; i < error_count; ++i)
        squares += square(i <= goal ? trial.errors[i] : max(trial.errors[i], 0.0));
    trial.error = sqrt(squares);
    return trial;
}

double Descent::goal_error(const Trial& trial, const Meeting& shot, const Vec3& change) const {
    const double value = problem_.goal.value;
    const double horizontal = norm(project_on_plane(shot.direction, up_));
    switch (problem_.goal.kind) {
        case GoalKind::launch_angle: return (atan2(dot(shot.direction, up_), horizontal) - value) * size_;
        case GoalKind::horizontal_speed: return (horizontal - value / shot.speed) * size_;
        case GoalKind::apex_height: {
            const double climb = trial.apex.climb + dot(trial.climb_by_velocity, change);
            const double height = climb * abs(climb) / (2 * apex_gravity(problem_.dynamics));
            // A top barely above the muzzle hardly changes from shot to shot, so a fall counts by its speed too.
            return height + min(climb, 0.0) * shot.time + dot(mount_.muzzle(shot.direction), up_) - value;
        }
        default: return 0;
    }
}

Descent::Errors Descent::errors_near(const Trial& trial, const Meeting& shot) const {
    const Vec3 muzzle = mount_.muzzle(shot.direction);
    const Vec3 target = problem_.target_position(shot.time, shot.wait) - muzzle;
    const auto beyond = [&](double share) { return (share + limit_margin) * size_; };
    Errors errors;
    // A limit that does not apply counts as well kept.
    errors.fill(-size_);
    Vec3 miss = shot.direction * norm(target) - target;
    if (!problem_.is_instant()) {
        const Vec3 change = shot.direction * shot.speed + problem_.inherited - trial.velocity;
        const Body end = trial.linearized.near_end(change, shot.time - trial.shot.time);
        miss = end.position - target;
        errors[goal] = goal_error(trial, shot, change) * goal_weight_;
        if (trial.apex.climb > 0 && trial.apex.excess > 0)
            errors[rising] = dot(end.velocity, up_) * shot.time + beyond(0);
    } else {
        errors[goal] = 0;
    }
    errors[x] = miss.x;
    errors[y] = miss.y;
    errors[z] = miss.z;
    errors[pitch] = beyond(mount_.pitch_excess(shot.direction));
    errors[yaw] = beyond(mount_.yaw_excess(shot.direction));
    if (const double longest = mount_.longest_swing(); longest > 0) {
        // These need no margin, and the only shot may be just on them.
        const Vec2 swings = mount_.swing_times(shot.direction);
        errors[yaw_swing] = max((swings.x - shot.wait) / longest, -1.0) * size_;
        errors[pitch_swing] = max((swings.y - shot.wait) / longest, -1.0) * size_;
        if (is_free(wait)) errors[late] = beyond((shot.wait - setting_.wait) / longest);
    }
    if (is_free(speed)) {
        errors[slow] = beyond(launch_solver_.least_speed() / shot.speed - 1);
        errors[fast] = beyond(shot.speed / setting_.speed - 1);
    }
    if (is_free(time)) errors[overdue] = beyond(shot.time / problem_.horizon() - 1);
    return errors;
}

LeastSquares::Row Descent::step_from(const Trial& trial, double damping) const {
    // A path may be in float, which a smaller nudge would lose.
    constexpr double nudge = 0x1p-13;
    std::array<LeastSquares::Row, error_count> slopes{};
    for (const Unknown unknown : {across, upwards, speed, time, wait}) {
        if (!is_free(unknown)) continue;
        LeastSquares::Row step{};
        step[unknown] = nudge;
        const Errors nudged = errors_near(trial, moved(trial.shot, step));
        for (std::size_t i = 0; i < error_count; ++i) slopes[i][unknown] = (nudged[i] - trial.errors[i]) / nudge;
    }
    // Each round takes in the limits that the last round's step would break.
    constexpr int most_rounds = 3;
    LeastSquares equations;
    LeastSquares::Row step{};
    std::array<bool, error_count> is_held{};
    for (int round = 0; round < most_rounds; ++round) {
        bool has_more = false;
        for (std::size_t i = 0; i < error_count; ++i) {
            // Not std::inner_product: a host may have included that where fused multiply-adds are allowed.
            double after = trial.errors[i];
            for (std::size_t k = 0; k < step.size(); ++k) after += step[k] * slopes[i][k];
            if (is_held[i] || (i > goal && after <= 0)) continue;
            equations.add(slopes[i], trial.errors[i]);
            is_held[i] = true;
            has_more = true;
        }
        if (!has_more) break;
        step = equations.step(damping * square(size_), longest_descent_step);
    }
    return step;
}

bool Descent::is_met(const Trial& trial) const {
    const Errors& errors = trial.errors;
    // The goal is kept to this share of the size, which is what `aim` solves an integrated flight to.
    constexpr double goal_tolerance = integrated_tolerance;
    const double allowed =
        max(min(problem_.allowed_miss(size_), problem_.usual_miss(size_)), formula_tolerance * size_);
    const auto is_kept = [&](double excess) { return excess <= limit_margin * size_; };
    return norm({errors[x], errors[y], errors[z]}) <= allowed &&
           abs(errors[goal]) <= max(allowed, goal_tolerance * size_) &&
           std::all_of(errors.begin() + pitch, errors.end(), is_kept);
}

Meeting Descent::within_limits(const Meeting& start) const {
    Meeting shot = start;
    shot.speed =
        std::clamp(start.speed, launch_solver_.least_speed(), max(setting_.speed, launch_solver_.least_speed()));
    shot.wait = min(start.wait, setting_.wait);
    if (!is_free(speed)) shot.speed = setting_.speed;
    if (problem_.goal.kind == GoalKind::flight_time) shot.time = problem_.goal.value;
    return shot;
}

std::optional<Meeting> Descent::from(const Meeting& start) {
    if (launch_solver_.is_out_of_trials()) return {};
    goal_weight_ = 1;
    const Meeting first = within_limits(start);
    // The last term is how far the arc rises above its chord.
    size_ = norm(problem_.target_position(first.time, first.wait)) + problem_.barrel +
            norm(problem_.dynamics.gravity) * square(first.time) / 8;

    const Dynamics& dynamics = problem_.dynamics;
    bool is_exact = launch_solver_.has_formula() || (dynamics.stepped && first.time < few_ticks * dynamics.tick);
    Trial best = fly(first, is_exact);
    double damping = descent_damping::at_first;
    int slow_steps = 0;
    for (int i = 0; i < most_descent_steps && !launch_solver_.is_out_of_trials() && best.error < infinity; ++i) {
        if (is_exact && is_met(best)) return best.shot;
        if (!setting_.is_exact && best.error < descent_error::rough_meeting * size_) return best.shot;
        const bool is_very_near = best.error < near_enough / 8 * size_ && setting_.is_exact;
        const bool is_stuck = slow_steps >= (is_very_near ? most_slow_steps_when_near : most_slow_steps);
        const double last_rough_share = is_stuck ? near_enough : descent_error::for_true_flights;
        if (!is_exact && setting_.is_exact && best.error < last_rough_share * size_) {
            is_exact = true;
            best = fly(best.shot, is_exact);
            damping = min(damping, descent_damping::near_the_end);
            slow_steps = 0;
            continue;
        }
        if (is_stuck && is_exact && goal_weight_ == 1 && best.error < descent_error::grazing_goal * size_) {
            goal_weight_ = grazing_goal_weight;
            best = fly(best.shot, is_exact);
            damping = descent_damping::near_the_end;
            slow_steps = 0;
            continue;
        }
        if (is_stuck) break;

        Trial next = fly(moved(best.shot, step_from(best, damping)), is_exact);
        // A step along a bent valley ends up its side. A second, short one shows whether it has gained all the same.
        if (next.error > best.error && best.error < near_enough * size_ && !launch_solver_.is_out_of_trials()) {
            const double heavier = max(damping, next.error / size_ / descent_damping::rise);
            next = fly(moved(next.shot, step_from(next, heavier)), is_exact);
        }
        slow_steps = next.error < slow_step_share * best.error ? 0 : slow_steps + 1;
        if (next.error < best.error) {
            damping = max(damping / descent_damping::fall, descent_damping::least);
            best = next;
        } else {
            damping = max(damping * descent_damping::rise, square(min(best.error / size_, 1.0)));
        }
    }
    if (best.error / size_ < nearest_.share) nearest_ = {best.shot, best.error / size_};
    return {};
}

}  // namespace deadeye::detail
