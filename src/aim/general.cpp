// Turns a request into Problems, and their meetings into shots that the turret, the engine and the caller all accept.

#include "aim/problem.hpp"
#include "motion/flyer.hpp"

namespace deadeye::detail {
namespace {

Status check_turret(const Turret& turret) {
    const bool sized = is_size(turret.delay) && is_size(turret.barrel_length) && is_finite(turret.barrel_right) &&
                       is_finite(turret.barrel_up) && is_size(turret.turn_tolerance);
    const bool turns = turret.turn_rate == infinity || (turret.turn_rate > 0 && turret.direction != Vec3{});
    return require(
        sized && turns && turret.min_pitch <= turret.max_pitch && is_finite(turret.up) && is_finite(turret.direction),
        Status::bad_turret);
}

Status check_goal(const Goal& goal, bool has_gravity) {
    switch (goal.kind) {
        case GoalKind::fixed_speed:
        case GoalKind::least_speed: return Status::ok;
        case GoalKind::flight_time: return require(is_positive(goal.value), Status::bad_goal);
        case GoalKind::horizontal_speed: return require(is_positive(goal.value) && has_gravity, Status::bad_goal);
        case GoalKind::apex_height: return require(is_size(goal.value) && has_gravity, Status::bad_goal);
        case GoalKind::launch_angle: return require(abs(goal.value) < pi / 2 && has_gravity, Status::bad_goal);
    }
    return Status::bad_goal;
}

constexpr Turret bare_mount{};

class Gunner {
public:
    explicit Gunner(const GeneralRequest& general)
        : general_(general),
          request_(general.request),
          turret_(request_.turret ? *request_.turret : bare_mount),
          dynamics_(request_.flight),
          is_instant_(request_.speed == infinity && request_.goal.kind == GoalKind::fixed_speed) {
        if (request_.turret)
            up_ = unit_or(turret_.up, unit_or(-dynamics_.gravity, general.flat ? Vec3{0, 1, 0} : Vec3{0, 0, 1}));
    }

    [[nodiscard]] bool saw_bad_path() const { return bad_path_; }

    /// The shot for a trigger pulled `wait` seconds from now.
    Shot aim_after(double wait) {
        const Problem problem = problem_after(wait, {});
        const std::optional<Meeting> direct = solve_directly(problem);
        if (!direct) return choose_among_all(problem, wait);
        return direct->miss > 0 ? missing_shot(problem, *direct, wait) : this_or_another(problem, *direct, wait);
    }

    /// The first moment at which the barrel can have turned onto the solution for that moment.
    Shot aim_while_turning() {
        const Vec3 barrel = unit_or(turret_.direction, {});
        Shot ready{Status::unreachable};
        const auto lag = [&](double wait) {
            const Shot shot = aim_after(wait);
            const double behind =
                shot ? angle_between(barrel, shot.direction) - turret_.turn_tolerance - turret_.turn_rate * wait : pi;
            if (wait == 0 || (behind <= 1e-12 && (!ready || wait < ready.fire_time))) ready = shot;
            if (wait == 0 && behind > 1e-12 && shot) ready.status = Status::unreachable;
            return behind;
        };
        CurvePoint from{0, lag(0)};
        // Half a turn reaches any direction.
        constexpr int stops = 16;
        for (int stop = 1; !ready && stop <= stops; ++stop) {
            const double wait = stop * (pi / stops) / turret_.turn_rate;
            const CurvePoint to{wait, lag(wait)};
            if (ready) find_root(lag, from, to, 1e-12, 1e-9);
            from = to;
        }
        return ready;
    }

    Result<std::size_t> aim_all(FunctionRef<bool(const Shot&)> sink) {
        const Problem problem = problem_after(0, {});
        Result<std::size_t> found{Status::unreachable};
        solve(problem, [&](const Meeting& meeting) {
            const Shot shot = judge(problem, meeting, 0);
            if (found.value == 0) found.status = shot.status;
            found.value += shot ? 1 : 0;
            return !shot || sink(shot);
        });
        return found;
    }

private:
    DEADEYE_INLINE Problem problem_after(double wait, const Vec3& breech) {
        const double start = wait + turret_.delay;
        const Vec3 origin = request_.shooter.position + request_.shooter.velocity * start + breech;
        const Target& given = request_.target;
        const double share = general_.single_precision ? 1e-6 : dynamics_.drag > 0 ? 1e-8 : 1e-12;
        return {dynamics_,
                request_.shooter.velocity * request_.inherit,
                request_.speed,
                turret_.barrel_length,
                request_.max_time,
                request_.arc,
                request_.goal,
                request_.tolerance,
                share,
                general_.single_precision && given.path ? 0x1p-22 * norm(origin) : 0,
                after(Motion{given.position - origin, given.velocity, given.acceleration}, start),
                given.path ? &given.path : nullptr,
                origin,
                start,
                bad_path_};
    }

    /// The meeting that is asked for, or with a `miss` the closest shot, where that takes no scan.
    [[nodiscard]] std::optional<Meeting> solve_directly(const Problem& problem) const {
        if (problem.path || is_instant_ || request_.goal.kind != GoalKind::fixed_speed) return std::nullopt;
        if (dynamics_.drag > 0) return solve_drag_directly(problem);
        return request_.arc == Arc::low && !has_closed_form() ? solve_linear_directly(problem) : std::nullopt;
    }

    Shot this_or_another(const Problem& problem, const Meeting& meeting, double wait) {
        Shot shot = judge(problem, meeting, wait);
        if (!shot) shot = choose_among_all(problem, wait);
        return shot;
    }

    Shot choose_among_all(const Problem& problem, double wait) {
        Shot chosen{Status::unreachable};
        const bool high = request_.arc == Arc::high;
        const Meeting closest = solve(problem, [&](const Meeting& meeting) {
            const Shot shot = judge(problem, meeting, wait);
            if (shot || chosen.status == Status::unreachable || (high && !chosen && shot.status != Status::unreachable))
                chosen = shot;
            return high || !shot;
        });
        return chosen.status != Status::unreachable ? chosen : missing_shot(problem, closest, wait);
    }

    /// Ticks do not bend a flight that nothing pulls on.
    [[nodiscard]] bool has_closed_form() const {
        return dynamics_.is_parabolic() || (dynamics_.decay == 0 && dynamics_.gravity == Vec3{});
    }

    Meeting solve(const Problem& problem, MeetingSink sink) const {
        if (problem.goal.kind != GoalKind::fixed_speed) return solve_goal(problem, sink);
        if (is_instant_) {
            sink({0, unit_or(problem.target_position(0), {1})});
            return {};
        }
        if (dynamics_.drag > 0) return solve_drag(problem, sink);
        return has_closed_form() && !problem.path ? solve_parabola(problem, sink) : solve_linear(problem, sink);
    }

    [[nodiscard]] Shot shot_from(const Problem& problem, const Meeting& meeting, double wait) const {
        const Vec3 direction = is_finite(meeting.direction) ? meeting.direction : Vec3{1};
        return {Status::ok,
                meeting.time,
                problem.origin + problem.target_position(meeting.time),
                direction,
                is_instant_ ? Vec3{} : direction * meeting.speed + problem.inherited,
                problem.origin + direction * problem.barrel,
                meeting.speed,
                wait,
                0};
    }

    [[nodiscard]] Shot missing_shot(const Problem& problem, const Meeting& closest, double wait) const {
        Shot shot = shot_from(problem, closest, wait);
        shot.status = Status::unreachable;
        shot.miss = is_finite(closest.miss) ? closest.miss : length(problem.target_position(0));
        return shot;
    }

    /// A barrel beside its pivot moves as it is aimed, so solve again from where it would be until that settles.
    Shot with_barrel_offset(Meeting meeting, double wait) {
        const auto breech_for = [&](const Vec3& direction) {
            const Vec3 right = unit_or(cross(direction, up_), general_.flat ? Vec3{0, 0, 1} : perpendicular(direction));
            return right * (general_.flat ? 0 : turret_.barrel_right) + cross(right, direction) * turret_.barrel_up;
        };
        for (int round = 0; round < 48; ++round) {
            const Vec3 breech = breech_for(meeting.direction);
            const Problem problem = problem_after(wait, breech);
            Meeting nearest{infinity};
            solve(problem, [&](const Meeting& other) {
                if (abs(other.time - meeting.time) < abs(nearest.time - meeting.time)) nearest = other;
                return other.time < meeting.time;
            });
            if (nearest.time == infinity) break;
            meeting = nearest;
            if (norm(breech_for(meeting.direction) - breech) <=
                problem.allowed_miss(norm(problem.target_position(meeting.time))))
                return shot_from(problem, meeting, wait);
        }
        return {Status::unreachable};
    }

    Shot judge(const Problem& problem, const Meeting& meeting, double wait) {
        const bool is_offset = turret_.barrel_right != 0 || turret_.barrel_up != 0;
        Shot shot = is_offset ? with_barrel_offset(meeting, wait) : shot_from(problem, meeting, wait);
        if (shot && request_.turret) {
            const double pitch = pi / 2 - angle_between(shot.direction, up_);
            shot.status = require(within(pitch, turret_.min_pitch - 1e-12, turret_.max_pitch + 1e-12),
                                  Status::outside_pitch_limits);
        }
        if (shot && dynamics_.max_speed < infinity) {
            Flyer flyer(dynamics_, {{}, shot.velocity}, shot.time);
            flyer.at(shot.time);
            shot.status = require(!flyer.was_capped(), Status::speed_capped);
        }
        if (shot && request_.line_of_fire) shot.status = require(request_.line_of_fire(shot), Status::blocked);
        return shot;
    }

    const GeneralRequest& general_;
    const AimRequest& request_;
    const Turret& turret_;
    Dynamics dynamics_;
    bool is_instant_, bad_path_ = false;
    Vec3 up_;
};

Shot checked_shot(const GeneralRequest& general) {
    Gunner gunner(general);
    const Turret* turret = general.request.turret;
    Shot shot = turret && turret->turn_rate < infinity ? gunner.aim_while_turning() : gunner.aim_after(0);
    if (gunner.saw_bad_path()) shot = {Status::bad_position};
    // Finite inputs can still overflow.
    if (!(is_finite(shot.point) && is_finite(shot.velocity) && is_finite(shot.muzzle) && is_finite(shot.miss)))
        shot = {Status::unreachable};
    return shot;
}

}  // namespace

Status check(const AimRequest& request) {
    DEADEYE_TRY(check(request.shooter));
    DEADEYE_TRY(check(Motion{request.target.position, request.target.velocity, request.target.acceleration}));
    DEADEYE_TRY(require(request.speed >= 0, Status::bad_speed));
    DEADEYE_TRY(check(request.flight));
    DEADEYE_TRY(require(request.flight.thrust == 0, Status::bad_thrust));
    DEADEYE_TRY(require(is_finite(request.inherit), Status::bad_inherit));
    DEADEYE_TRY(require(is_up_to(request.arc, Arc::high), Status::bad_option));
    DEADEYE_TRY(require(request.max_time >= 0, Status::bad_time));
    DEADEYE_TRY(require(is_size(request.tolerance), Status::bad_tolerance));
    DEADEYE_TRY(check_goal(request.goal, request.flight.gravity != Vec3{}));
    return request.turret ? check_turret(*request.turret) : Status::ok;
}

Shot aim_in_general(const GeneralRequest& general) {
    const Status status = check(general.request);
    return status == Status::ok ? checked_shot(general) : Shot{status};
}

Result<std::size_t> aim_all_in_general(const GeneralRequest& general, FunctionRef<bool(const Shot&)> sink) {
    DEADEYE_TRY(check(general.request));
    Gunner gunner(general);
    const Result<std::size_t> found = gunner.aim_all(sink);
    DEADEYE_TRY(require(!gunner.saw_bad_path(), Status::bad_position));
    return found;
}

}  // namespace deadeye::detail
