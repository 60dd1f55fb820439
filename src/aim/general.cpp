// Checks a request, and gives it to the quickest solver that can answer it:
//
// - parabola.cpp has every meeting of a parabola or a straight shot;
// - linear_direct.cpp and drag_direct.cpp refine a guess, under damping or ticks and under drag;
// - the SearchSolver takes whatever those do not know or cannot vouch for.

#include "aim/route.hpp"
#include "aim/search_solver.hpp"
#include "math/traps.hpp"

namespace deadeye::detail {
namespace {

Status check_goal(const Goal& goal, bool has_gravity) {
    switch (goal.kind) {
        case GoalKind::fixed_speed:
        case GoalKind::least_speed: return Status::ok;
        case GoalKind::flight_time: return require(is_positive(goal.value), Status::bad_goal);
        case GoalKind::horizontal_speed: return require(is_positive(goal.value) && has_gravity, Status::bad_goal);
        case GoalKind::apex_height: return require(is_non_negative(goal.value) && has_gravity, Status::bad_goal);
        case GoalKind::launch_angle: return require(abs(goal.value) < pi / 2 && has_gravity, Status::bad_goal);
    }
    return Status::bad_goal;
}

/// A checked request, with all that the solvers refer to.
class RequestSolver {
public:
    DEADEYE_INLINE explicit RequestSolver(const GeneralRequest& general)
        : request_(general.request),
          dynamics_(request_.flight),
          mount_(request_.turret, dynamics_.gravity, general.flat),
          problem_(problem_of(general)),
          validator_(request_, problem_, mount_) {
        // Without thrust, a cap is not solved for. A shot that would meet it is refused.
        if (dynamics_.thrust == 0) dynamics_.max_speed = infinity;
    }
    RequestSolver(const RequestSolver&) = delete;
    RequestSolver& operator=(const RequestSolver&) = delete;

    /// The shot is built where it is returned, since copying it would stall on the stores just made.
    Shot aim() {
        const std::optional<Meeting> direct =
            is_simple() && mount_.longest_swing() == 0 ? solve_directly() : std::nullopt;
        Shot shot = direct ? shot_of(*direct) : choose_among_all();
        // A meeting that was refused may have another behind it.
        if (direct && direct->miss == 0 && !shot) shot = choose_among_all();
        // Finite inputs can still overflow.
        const bool is_sound =
            is_finite(shot.point) && is_finite(shot.velocity) && is_finite(shot.muzzle) && is_finite(shot.miss);
        if (bad_path_ || !is_sound) shot = {bad_path_ ? Status::bad_position : Status::unreachable};
        return shot;
    }

    /// Gives each shot that is accepted to the sink, and counts them. With none, the status says why.
    Result<std::size_t> aim_all(FunctionRef<bool(const Shot&)> sink) {
        Result<std::size_t> found{Status::unreachable};
        const auto take = [&](const Shot& shot) {
            if (found.value == 0 && shot.status != Status::unreachable) found.status = shot.status;
            found.value += shot ? 1 : 0;
            return !shot || sink(shot);
        };
        if (is_simple() && problem_.has_closed_form()) {
            solve_parabola(problem_, [&](const Meeting& meeting) { return take(validator_.checked_shot(meeting)); });
        } else {
            const bool is_settled = SearchSolver(problem_, mount_, validator_, request_.max_trials).aim_all(take);
            if (found.status == Status::unreachable && !is_settled) found.status = Status::undecided;
        }
        DEADEYE_TRY(require(!bad_path_, Status::bad_position));
        return found;
    }

private:
    DEADEYE_INLINE Shot shot_of(const Meeting& direct) const {
        return direct.miss > 0 ? validator_.miss_of(direct) : validator_.checked_shot(direct);
    }

    DEADEYE_INLINE Problem problem_of(const GeneralRequest& general) {
        const double delay = mount_.turret().delay;
        const Vec3 origin = request_.shooter.position + request_.shooter.velocity * delay;
        const Target& given = request_.target;
        const bool is_integrated = dynamics_.drag > 0 || dynamics_.thrust > 0;
        const double double_tolerance = is_integrated ? integrated_tolerance : formula_tolerance;
        // A path in float is rounded by this share of its coordinates, which is a few ulp.
        constexpr double float_rounding = 0x1p-22;
        return {.dynamics = dynamics_,
                .inherited = request_.shooter.velocity * request_.inherit,
                .speed = request_.speed,
                .barrel = mount_.turret().barrel_length,
                .max_time = request_.max_time,
                .arc = request_.arc,
                .goal = request_.goal,
                .tolerance = request_.tolerance,
                .relative_tolerance = general.single_precision ? float_tolerance : double_tolerance,
                .path_rounding = general.single_precision && given.path ? float_rounding * norm(origin) : 0,
                .target = after(Motion{given.position - origin, given.velocity, given.acceleration}, delay),
                .path = given.path ? &given.path : nullptr,
                .pivot = {origin, request_.shooter.velocity},
                .start = delay,
                .bad_path = bad_path_,
                .may_hold_fire = general.may_hold_fire};
    }

    /// Whether the quick solvers know this kind of request.
    [[nodiscard]] bool is_simple() const {
        return problem_.goal.kind == GoalKind::fixed_speed && !problem_.path && !problem_.is_instant() &&
               dynamics_.thrust == 0 && !mount_.is_offset();
    }

    /// The meeting that is asked for, or with a `miss` the closest shot, where that takes no search.
    [[nodiscard]] std::optional<Meeting> solve_directly() const {
        if (dynamics_.drag > 0) return solve_drag_directly(problem_);
        return problem_.arc == Arc::low && !problem_.has_closed_form() ? solve_linear_directly(problem_) : std::nullopt;
    }

    /// Goes through the meetings in order, for the one that the request's arc asks for.
    DEADEYE_NOINLINE Shot choose_among_all() {
        if (!is_simple() || !problem_.has_closed_form() || mount_.longest_swing() > 0)
            return SearchSolver(problem_, mount_, validator_, request_.max_trials).aim();
        ArcChoice choice(problem_.arc);
        const Meeting closest = solve_parabola(
            problem_, [&](const Meeting& meeting) { return choice.offer(validator_.checked_shot(meeting)); });
        return choice.is_empty() ? validator_.miss_of(closest) : choice.chosen();
    }

    const AimRequest& request_;
    Dynamics dynamics_;
    bool bad_path_ = false;  ///< Whether the target's path has given a position that is not finite.
    Mount mount_;
    Problem problem_;
    ShotValidator validator_;
};

/// Solves a request whose path is a Route, with a walker in its place.
template <class Use>
DEADEYE_NOINLINE auto along_route(const GeneralRequest& general, const Route& route, const Use& use) {
    const RouteWalker<Vec3> walker(route);
    AimRequest request = general.request;
    request.target.path = std::cref(walker);
    return use(GeneralRequest{request, general.flat, general.single_precision, general.may_hold_fire});
}

}  // namespace

Status check(const AimRequest& request) {
    DEADEYE_TRY(check(request.shooter));
    DEADEYE_TRY(check(Motion{request.target.position, request.target.velocity, request.target.acceleration}));
    DEADEYE_TRY(require(request.speed >= 0, Status::bad_speed));
    DEADEYE_TRY(check(request.flight));
    DEADEYE_TRY(require(is_finite(request.inherit), Status::bad_inherit));
    DEADEYE_TRY(require(is_up_to(request.arc, Arc::high), Status::bad_option));
    DEADEYE_TRY(require(request.max_time >= 0, Status::bad_time));
    DEADEYE_TRY(require(is_non_negative(request.tolerance), Status::bad_tolerance));
    DEADEYE_TRY(check_goal(request.goal, request.flight.gravity != Vec3{}));
    return request.turret ? check(*request.turret) : Status::ok;
}

Shot aim_in_general(const GeneralRequest& general) {
    DEADEYE_MASK_TRAPS(aim_in_general(general));
    if (const auto* const route = general.request.target.path.stored<Route>())
        return along_route(general, *route, aim_in_general);
    const Status status = check(general.request);
    return status == Status::ok ? RequestSolver(general).aim() : Shot{status};
}

Result<std::size_t> aim_all_in_general(const GeneralRequest& general, FunctionRef<bool(const Shot&)> sink) {
    DEADEYE_MASK_TRAPS(aim_all_in_general(general, sink));
    if (const auto* const route = general.request.target.path.stored<Route>())
        return along_route(general, *route,
                           [&](const GeneralRequest& walked) { return aim_all_in_general(walked, sink); });
    DEADEYE_TRY(check(general.request));
    return RequestSolver(general).aim_all(sink);
}

}  // namespace deadeye::detail
