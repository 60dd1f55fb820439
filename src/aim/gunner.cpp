#include "aim/gunner.hpp"

namespace deadeye::detail {

Gunner::Gunner(const Problem& problem, const Mount& mount, const Judge& judge, std::uint32_t max_trials)
    : problem_(problem),
      mount_(mount),
      judge_(judge),
      launcher_(problem, mount, max_trials),
      span_(whole_span(problem, mount)),
      near_misses_(mount.longest_swing()),
      trials_for_a_search_(max_trials - max_trials / 4 * 3) {}

Shot Gunner::aim() {
    Shot shot = aim_one_way();
    if (!shot && launcher_.has_been_steep()) {
        launcher_.set_leaning_back(true);
        near_misses_.clear();
        const bool was_settled = is_settled_;
        if (const Shot leaning = aim_one_way()) shot = leaning;
        is_settled_ = was_settled;
    }
    const bool is_spent = is_cut_short_ || launcher_.is_spent();
    if (!shot && (is_spent || (!is_settled_ && shot.status == Status::unreachable))) shot.status = Status::undecided;
    shot.trials = launcher_.trials();
    return shot;
}

Shot Gunner::aim_one_way() {
    if (mount_.longest_swing() > 0) return aim_while_turning();
    // The search starts a moment too late for a target that is at the muzzle already.
    const bool is_at_muzzle = problem_.target_position(0) == mount_.muzzle({1}) && problem_.barrel == 0;
    if (is_at_muzzle && problem_.goal.kind == GoalKind::fixed_speed && problem_.arc == Arc::low) {
        if (const Shot shot = judge_.verdict_on({.speed = problem_.speed})) return shot;
    }
    const Finding finding = search(0.0, span_);
    if (finding.shot) return finding.shot;
    if (const Shot shot = descend_from_near_misses()) return shot;
    return finding.shot.status == Status::unreachable ? closest_miss(finding) : finding.shot;
}

bool Gunner::aim_all(FunctionRef<bool(const Shot&)> sink) {
    if (problem_.goal.kind == GoalKind::least_speed)
        sink(search(0.0, span_).shot);
    else
        search_each_time(span_, {[&](const Attempt& root) { return sink(verdict_on(root)); }, [](const Attempt&) {}});
    return is_settled_ && !is_cut_short_ && !launcher_.is_spent();
}

void Gunner::search_each_time(const TimeSpan& span, const TimeListener& listener) {
    if (!problem_.is_instant() && problem_.max_time == 0) return;
    if (!problem_.is_instant() && problem_.goal.kind != GoalKind::flight_time) {
        // A rocket is followed from its launch.
        is_settled_ = search_times(launcher_, problem_.dynamics.thrust > 0 ? span_ : span, listener) && is_settled_;
        return;
    }
    const double time = problem_.is_instant() ? 0 : problem_.goal.value;
    if (time > problem_.max_time) return;
    const Attempt only = launcher_.at(time, Launcher::Care::exact);
    listener.on_sample(only);
    if (only.is_hit())
        listener.on_root(only);
    else if (problem_.dynamics.thrust > 0)
        is_settled_ =
            search_times(launcher_, {span_.from, max(span_.until, 2 * time), span_.scale}, listener) && is_settled_;
    else
        is_settled_ = false;
}

Gunner::Finding Gunner::search(std::optional<double> wait, const TimeSpan& span) {
    launcher_.set_wait(wait);
    // One search that goes astray must leave trials for a second look.
    launcher_.allow(trials_for_a_search_);
    Finding finding;
    if (problem_.goal.kind == GoalKind::least_speed)
        find_slowest(finding, span);
    else
        find_arc(finding, span);
    is_cut_short_ = is_cut_short_ || launcher_.is_spent();
    launcher_.allow(std::nullopt);
    return finding;
}

void Gunner::find_arc(Finding& finding, const TimeSpan& span) {
    ArcChoice choice(problem_.arc);
    const auto on_root = [&](const Attempt& root) {
        note_near_miss(root);
        const Shot shot = verdict_on(root);
        if (root.speed > launcher_.most_speed()) finding.too_fast = root;
        if (shot) finding.chosen = root;
        return shot.status == Status::unreachable || choice.offer(shot);
    };
    std::optional<Attempt> before;
    const auto on_sample = [&](const Attempt& sample) {
        note(finding, before.value_or(sample), sample);
        before = sample;
    };
    search_each_time(span, {on_root, on_sample});
    finding.shot = choice.chosen();
}

void Gunner::note(Finding& finding, const Attempt& before, const Attempt& sample) {
    note_near_miss(sample);
    if (before.time == finding.closest.time && sample.measure == Measure::flight_time)
        finding.after_closest = sample.time;
    if (abs(sample.gap) < abs(finding.closest.gap)) {
        finding.closest = sample;
        finding.before_closest = before.time;
        finding.after_closest = sample.time;
    }
    if (mount_.longest_swing() == 0 || launcher_.is_swing_due()) return;

    // Between two samples the gap keeps at least half of the smaller. Nothing watches the flaw, so it gets more room.
    const bool has_gap = problem_.goal.kind != GoalKind::least_speed && (before.gap > 0) == (sample.gap > 0);
    const double least_gap = has_gap ? min(abs(before.gap), abs(sample.gap)) / 2 : 0;
    const double least_flaw = min(before.flaw, sample.flaw) - min(before.distance, sample.distance) / 4;
    const double drift = max(drift_of(before), drift_of(sample));
    if (drift > 0 && (max(least_gap, least_flaw) <= drift || !before.is_sure() || !sample.is_sure())) {
        finding.hopeful = {min(finding.hopeful.from, before.time), sample.time, span_.scale};
    }
}

/// How far another wait could put the target from where this attempt has it.
double Gunner::drift_of(const Attempt& attempt) const {
    const Vec3 place = problem_.target_position(attempt.time, attempt.wait);
    const int looks = problem_.path ? 4 : 1;
    double most = 0;
    for (int i = 0; i <= looks; ++i)
        most = max(most, norm(problem_.target_position(attempt.time, mount_.longest_swing() * i / looks) - place));
    return most + norm(problem_.target.acceleration) * square(mount_.longest_swing()) / 8;
}

double Gunner::shortfall_of(const Attempt& attempt) const {
    const double gap = problem_.goal.kind == GoalKind::least_speed ? 0 : abs(attempt.gap);
    return max(max(gap, attempt.flaw), launcher_.excess_of(attempt) * attempt.distance);
}

/// It is `unreachable` if it is no meeting at all.
Shot Gunner::verdict_on(const Attempt& attempt) const {
    const bool is_late = launcher_.is_swing_due() &&
                         mount_.swing_time(attempt.direction) > attempt.wait + 1e-11 * mount_.longest_swing();
    if (is_late || attempt.is_overturned || !(attempt.flaw <= attempt.allowed)) return {Status::unreachable};
    const bool is_fixed = problem_.goal.kind == GoalKind::fixed_speed;
    const double speed = is_fixed ? problem_.speed : std::clamp(attempt.speed, 0.0, launcher_.most_speed());
    return judge_.verdict_on(
        {.time = attempt.time, .direction = attempt.direction, .speed = speed, .wait = attempt.wait});
}

Shot Gunner::closest_miss(const Finding& finding) {
    if (problem_.goal.kind == GoalKind::fixed_speed && is_finite(finding.closest.gap)) {
        Attempt closest = finding.closest;
        const auto miss_at = [&](double time) {
            const Attempt attempt = launcher_.at(time);
            if (abs(attempt.gap) < abs(closest.gap)) closest = attempt;
            return abs(attempt.gap);
        };
        const double precision = launcher_.has_formula() ? 1e-3 : 0.2;
        if (finding.before_closest < finding.after_closest && !launcher_.is_spent())
            find_minimum(miss_at, finding.before_closest, finding.after_closest, precision);
        Meeting nearest{closest.time, closest.direction, problem_.speed, max(abs(closest.gap), closest.flaw),
                        closest.wait};
        if (!launcher_.has_formula() && closest.flaw <= 0)
            nearest.miss = length(flyer_of(nearest).at(nearest.time).position -
                                  problem_.target_position(nearest.time, nearest.wait));
        return judge_.miss_of(nearest);
    }
    if (!finding.too_fast || problem_.speed == 0) {
        const Vec3 target = problem_.target_position(0);
        return judge_.miss_of({0, unit_or(target, {1}), 0, length(target)});
    }
    // The shot that needs too much speed is fired with all that there is.
    const Attempt& needed = *finding.too_fast;
    Meeting weaker{needed.time, needed.direction, launcher_.most_speed(), infinity, needed.wait};
    Flyer flyer = flyer_of(weaker);
    // Unless its time is set, it counts where it comes nearest.
    constexpr int looks = 16;
    for (int i = problem_.goal.kind == GoalKind::flight_time ? looks : 0; i <= looks; ++i) {
        const double time = needed.time * i / looks;
        const double miss = length(flyer.at(time).position - problem_.target_position(time, needed.wait));
        if (!(miss < weaker.miss)) continue;
        weaker.time = time;
        weaker.miss = miss;
    }
    return judge_.miss_of(weaker);
}

Flyer Gunner::flyer_of(const Meeting& shot) const {
    return {problem_.dynamics,
            {mount_.muzzle(shot.direction), shot.direction * shot.speed + problem_.inherited},
            shot.time};
}

}  // namespace deadeye::detail
