// One search of the flight times, and what is made of it: the shot that is asked for, or else the closest miss.

#include "aim/search_solver.hpp"

namespace deadeye::detail {

SearchSolver::SearchSolver(const Problem& problem, const Mount& mount, const ShotValidator& validator,
                           std::uint32_t max_trials)
    : problem_(problem),
      mount_(mount),
      validator_(validator),
      launch_solver_(problem, mount, max_trials),
      span_(whole_span(problem, mount)),
      near_misses_(mount.longest_swing()),
      trials_for_a_search_(max_trials - max_trials / 4 * 3) {}

Shot SearchSolver::aim() {
    Shot shot = aim_one_way();
    // A barrel above its pivot has a second way to cover what is nearly overhead.
    if (!shot && launch_solver_.has_been_steep()) {
        launch_solver_.set_leaning_back(true);
        near_misses_.clear();
        const bool was_settled = is_settled_;
        if (const Shot leaning = aim_one_way()) shot = leaning;
        is_settled_ = was_settled;
    }
    const bool has_run_out = is_cut_short_ || launch_solver_.is_out_of_trials();
    if (!shot && (has_run_out || (!is_settled_ && shot.status == Status::unreachable))) shot.status = Status::undecided;
    shot.trials = launch_solver_.trials();
    return shot;
}

Shot SearchSolver::aim_one_way() {
    if (mount_.longest_swing() > 0) return aim_while_turning();
    // The search starts a moment too late for a target that is at the muzzle already.
    const bool is_at_muzzle = problem_.target_position(0) == mount_.muzzle({1}) && problem_.barrel == 0;
    if (is_at_muzzle && problem_.goal.kind == GoalKind::fixed_speed && problem_.arc == Arc::low) {
        if (const Shot shot = validator_.checked_shot({.speed = problem_.speed})) return shot;
    }
    const SearchResult result = search(0.0, span_);
    if (result.shot) return result.shot;
    if (const Shot shot = descend_from_near_misses()) return shot;
    return result.shot.status == Status::unreachable ? closest_miss(result) : result.shot;
}

bool SearchSolver::aim_all(FunctionRef<bool(const Shot&)> sink) {
    if (problem_.goal.kind == GoalKind::least_speed) {
        sink(search(0.0, span_).shot);
    } else {
        const auto on_root = [&](const Attempt& root) { return sink(checked_shot(root)); };
        const auto on_sample = [](const Attempt&) {};
        search_each_time(span_, {on_root, on_sample});
    }
    return is_settled_ && !is_cut_short_ && !launch_solver_.is_out_of_trials();
}

void SearchSolver::search_each_time(const TimeSpan& span, const TimeListener& listener) {
    if (!problem_.is_instant() && problem_.max_time == 0) return;
    if (!problem_.is_instant() && problem_.goal.kind != GoalKind::flight_time) {
        // A rocket is followed from its launch.
        const bool is_settled = search_times(launch_solver_, problem_.dynamics.thrust > 0 ? span_ : span, listener);
        is_settled_ = is_settled_ && is_settled;
        return;
    }
    // The flight time is given, so there is one attempt to make.
    const double time = problem_.is_instant() ? 0 : problem_.goal.value;
    if (time > problem_.max_time) return;
    const Attempt only = launch_solver_.at(time, LaunchSolver::Accuracy::exact);
    listener.on_sample(only);
    if (only.is_hit()) {
        listener.on_root(only);
    } else if (problem_.dynamics.thrust > 0) {
        const bool is_settled =
            search_times(launch_solver_, {span_.from, max(span_.until, 2 * time), span_.scale}, listener);
        is_settled_ = is_settled_ && is_settled;
    } else {
        is_settled_ = false;
    }
}

SearchSolver::SearchResult SearchSolver::search(std::optional<double> wait, const TimeSpan& span) {
    launch_solver_.set_wait(wait);
    // One search that goes astray must leave trials for a second look.
    launch_solver_.allow(trials_for_a_search_);
    SearchResult result;
    if (problem_.goal.kind == GoalKind::least_speed)
        find_slowest(result, span);
    else
        find_arc(result, span);
    is_cut_short_ = is_cut_short_ || launch_solver_.is_out_of_trials();
    launch_solver_.allow(std::nullopt);
    return result;
}

void SearchSolver::find_arc(SearchResult& result, const TimeSpan& span) {
    ArcChoice choice(problem_.arc);
    const auto on_root = [&](const Attempt& root) {
        note_near_miss(root);
        const Shot shot = checked_shot(root);
        if (root.speed > launch_solver_.most_speed()) result.too_fast = root;
        if (shot) result.chosen = root;
        if (shot.status == Status::unreachable) return true;
        return choice.offer(shot);
    };
    std::optional<Attempt> before;
    const auto on_sample = [&](const Attempt& sample) {
        note(result, before.value_or(sample), sample);
        before = sample;
    };
    search_each_time(span, {on_root, on_sample});
    result.shot = choice.chosen();
}

void SearchSolver::note(SearchResult& result, const Attempt& before, const Attempt& sample) {
    note_near_miss(sample);
    if (before.time == result.closest.time && sample.measure == CurveParameter::flight_time)
        result.after_closest = sample.time;
    if (abs(sample.gap) < abs(result.closest.gap)) {
        result.closest = sample;
        result.before_closest = before.time;
        result.after_closest = sample.time;
    }
    if (mount_.longest_swing() == 0 || launch_solver_.is_swing_due()) return;

    // Between two samples the gap keeps at least half of the smaller. Nothing watches the violation, so it gets more
    // room.
    const bool has_gap = problem_.goal.kind != GoalKind::least_speed && (before.gap > 0) == (sample.gap > 0);
    const double least_gap = has_gap ? min(abs(before.gap), abs(sample.gap)) / 2 : 0;
    const double least_violation = min(before.violation, sample.violation) - min(before.distance, sample.distance) / 4;
    const double drift = max(drift_of(before), drift_of(sample));
    if (drift > 0 && (max(least_gap, least_violation) <= drift || !before.has_converged() || !sample.has_converged())) {
        result.promising = {min(result.promising.from, before.time), sample.time, span_.scale};
    }
}

double SearchSolver::drift_of(const Attempt& attempt) const {
    const Vec3 place = problem_.target_position(attempt.time, attempt.wait);
    // A path may turn anywhere, so it is sampled. Constant acceleration needs only the ends, and the sag between them.
    constexpr int looks_at_a_path = 4;
    const int looks = problem_.path ? looks_at_a_path : 1;
    double most = 0;
    for (int i = 0; i <= looks; ++i) {
        const double wait = mount_.longest_swing() * i / looks;
        most = max(most, norm(problem_.target_position(attempt.time, wait) - place));
    }
    return most + norm(problem_.target.acceleration) * square(mount_.longest_swing()) / 8;
}

double SearchSolver::shortfall_of(const Attempt& attempt) const {
    const double gap = problem_.goal.kind == GoalKind::least_speed ? 0 : abs(attempt.gap);
    return max(max(gap, attempt.violation), launch_solver_.excess_of(attempt) * attempt.distance);
}

Shot SearchSolver::checked_shot(const Attempt& attempt) const {
    const bool is_late = launch_solver_.is_swing_due() && mount_.swing_time(attempt.direction) >
                                                              attempt.wait + exact_wait_share * mount_.longest_swing();
    if (is_late || attempt.is_overturned || !(attempt.violation <= attempt.allowed)) return {Status::unreachable};
    const bool is_fixed = problem_.goal.kind == GoalKind::fixed_speed;
    const double speed = is_fixed ? problem_.speed : std::clamp(attempt.speed, 0.0, launch_solver_.most_speed());
    return validator_.checked_shot(
        {.time = attempt.time, .direction = attempt.direction, .speed = speed, .wait = attempt.wait});
}

Shot SearchSolver::closest_miss(const SearchResult& result) {
    if (problem_.goal.kind == GoalKind::fixed_speed && is_finite(result.closest.gap)) return miss_at_least_gap(result);
    if (result.too_fast && problem_.speed != 0) return miss_at_top_speed(*result.too_fast);
    const Vec3 target = problem_.target_position(0);
    return validator_.miss_of({.direction = unit_or(target, {1}), .miss = length(target)});
}

Shot SearchSolver::miss_at_least_gap(const SearchResult& result) {
    // Shares of the time between the samples. The gap is flat at its least, so trial flights are spared.
    constexpr double precision_by_formula = 1e-3;
    constexpr double precision_by_trials = 0.2;
    Attempt closest = result.closest;
    const auto miss_at = [&](double time) {
        const Attempt attempt = launch_solver_.at(time);
        if (abs(attempt.gap) < abs(closest.gap)) closest = attempt;
        return abs(attempt.gap);
    };
    const double precision = launch_solver_.has_formula() ? precision_by_formula : precision_by_trials;
    if (result.before_closest < result.after_closest && !launch_solver_.is_out_of_trials())
        find_minimum(miss_at, result.before_closest, result.after_closest, precision);
    Meeting nearest{.time = closest.time,
                    .direction = closest.direction,
                    .speed = problem_.speed,
                    .miss = max(abs(closest.gap), closest.violation),
                    .wait = closest.wait};
    if (!launch_solver_.has_formula() && closest.violation <= 0) {
        // The gap is only an estimate there, so the shot is flown.
        const Vec3 end = integrator_of(nearest).at(nearest.time).position;
        nearest.miss = length(end - problem_.target_position(nearest.time, nearest.wait));
    }
    return validator_.miss_of(nearest);
}

Shot SearchSolver::miss_at_top_speed(const Attempt& needed) const {
    Meeting weaker{.time = needed.time,
                   .direction = needed.direction,
                   .speed = launch_solver_.most_speed(),
                   .miss = infinity,
                   .wait = needed.wait};
    FlightIntegrator integrator = integrator_of(weaker);
    // Unless its time is set, it counts where it comes nearest, of so many even samples.
    constexpr int looks = 16;
    for (int i = problem_.goal.kind == GoalKind::flight_time ? looks : 0; i <= looks; ++i) {
        const double time = needed.time * i / looks;
        const double miss = length(integrator.at(time).position - problem_.target_position(time, needed.wait));
        if (!(miss < weaker.miss)) continue;
        weaker.time = time;
        weaker.miss = miss;
    }
    return validator_.miss_of(weaker);
}

FlightIntegrator SearchSolver::integrator_of(const Meeting& shot) const {
    return {problem_.dynamics,
            {mount_.muzzle(shot.direction), shot.direction * shot.speed + problem_.inherited},
            shot.time};
}

}  // namespace deadeye::detail
