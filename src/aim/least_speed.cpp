// The slowest shot that a turret can fire is at the bottom of a dip in the speed, or at one of the turret's limits. For
// this goal an attempt's gap is how far it is outside those limits, so one search over the flight times finds both. A
// dip is then narrowed by golden-section search on rough flights, and finished by parabolic interpolation on true ones.
//
// Its thresholds are heuristics, which were developed against the random shots of tests/aim/every_mix_test.cpp.

#include "aim/search_solver.hpp"
#include "math/sort.hpp"

namespace deadeye::detail {

/// The few slowest of the attempts that it is offered, slowest first.
class SearchSolver::SlowestShots {
public:
    void offer(const Attempt& attempt) {
        if (!attempt.has_converged() || (size_ == items_.size() && attempt.speed >= items_.back().speed)) return;
        size_ = std::min(size_ + 1, items_.size());
        items_[size_ - 1] = attempt;
        insertion_sort(std::span(items_).first(size_),
                       [](const Attempt& a, const Attempt& b) { return a.speed < b.speed; });
    }
    [[nodiscard]] std::span<const Attempt> all() const { return std::span(items_).first(size_); }

private:
    std::array<Attempt, 6> items_;  ///< The others are fallbacks for when the slowest is refused.
    std::size_t size_ = 0;
};

void SearchSolver::find_slowest(SearchResult& result, const TimeSpan& span) {
    // Once there is a shot, those more than this many times as fast are of no use, and under drag are slow to solve.
    constexpr double useless_speed_ratio = 4;
    // An answer that is faster than the slowest sample by more than this factor has missed something.
    constexpr double suspect_speed_ratio = 1.05;
    assert(problem_.goal.kind == GoalKind::least_speed);

    SlowestShots slowest;
    std::optional<Attempt> before;
    double time_before_that = span.from;
    bool is_slowing = false;
    Attempt slowest_sample{.speed = infinity};
    double slowest_violating = infinity;
    const auto take_dip = [&](double next_time) {
        assert(before);
        // A dip is never so deep that one with twice the gun's speed would serve.
        const bool is_hopeless = before->violation > before->distance / 2 && !slowest.all().empty();
        if (before->measure == CurveParameter::flight_time && !is_hopeless && before->speed > 0)
            slowest.offer(slowest_between(time_before_that, before->time, next_time));
    };
    const auto on_sample = [&](const Attempt& sample) {
        note(result, before.value_or(sample), sample);
        const bool is_same_measure = before && before->measure == sample.measure;
        if (is_same_measure && is_slowing && sample.speed >= before->speed) take_dip(sample.time);
        if (sample.gap <= 0 && sample.violation <= sample.allowed && sample.speed < slowest_sample.speed) {
            slowest_sample = sample;
            if (problem_.dynamics.thrust == 0 && sample.speed > 0)
                launch_solver_.limit_speed(useless_speed_ratio * sample.speed);
        }
        if (sample.gap <= 0 && sample.violation > sample.allowed)
            slowest_violating = min(slowest_violating, sample.speed);
        is_slowing = !is_same_measure || sample.speed < before->speed;
        if (before) time_before_that = before->time;
        before = sample;
    };
    const auto on_limit = [&](const Attempt& root) {
        slowest.offer(root);
        return true;
    };
    search_each_time(span, {on_limit, on_sample});
    if (is_slowing) take_dip(before->time);
    launch_solver_.limit_speed(infinity);
    // The slowest sample is itself the answer for a rocket that needs no speed at all, and where a dip ends in a leap
    // of the swing.
    const auto is_as_good = [&](const Attempt& other) {
        return other.speed <= slowest_sample.speed && shortfall_of(other) <= other.allowed;
    };
    if (slowest_sample.speed < infinity && !any_of(slowest.all(), is_as_good))
        slowest.offer(
            launch_solver_.at(slowest_sample.parameter, LaunchSolver::Accuracy::exact, slowest_sample.measure));

    for (const Attempt& attempt : slowest.all()) {
        note_near_miss(attempt);
        if (attempt.speed > launch_solver_.most_speed() && !result.too_fast) result.too_fast = attempt;
        const Shot shot = checked_shot(attempt);
        if (shot || result.shot.status == Status::unreachable) result.shot = shot;
        // A slower one was seen. The edge of a barrel's blind spot, for one, is a limit that the gap does not show.
        const double slowest_blind =
            mount_.is_offset() ? min(slowest_violating, slowest.all().front().speed) : infinity;
        if (shot && attempt.speed > min(slowest_blind, suspect_speed_ratio * slowest_sample.speed))
            result.shot = slowest_like(shot);
        if (shot.status == Status::blocked) find_slowest_clear(result, attempt, span_);
        if (result.shot || shot.status == Status::blocked) return;
    }
}

/// The bottom of a dip, from a time in it that is slower than both its ends.
Attempt SearchSolver::slowest_between(double early, double time, double late) {
    using enum LaunchSolver::Accuracy;
    const bool is_cheap = launch_solver_.has_formula();
    // These three are shares of the dip's width. A formula can afford more precision than trial flights can.
    constexpr double end_probe = 1. / 64;
    const double rough_precision = is_cheap ? 1e-3 : 0.06;
    const double first_spread = is_cheap ? 1. / 512 : 1. / 32;
    // Each parabola's points are this many times closer together than the last one's, and it steps at most so many
    // spreads.
    constexpr double narrowing = 16;
    constexpr double most_spreads = 8;
    // A shot that breaks a constraint by more than this share of its distance is not worth refining.
    constexpr double hopeless_share = 1. / 16;

    // What is beyond the gun's speed is measured on the same scale as what is within it.
    const auto rough_speed = [&](double at) { return launch_solver_.at(at, rough).speed; };
    const double width = late - early;
    const bool is_at_end = time == late && rough_speed(late - width * end_probe) > rough_speed(late);
    if (!is_at_end) time = find_minimum(rough_speed, early, late, rough_precision).x;

    const Attempt rough_best = launch_solver_.at(time, rough);
    if (rough_best.violation > rough_best.distance * hopeless_share) return rough_best;
    Attempt best = launch_solver_.at(time, exact);
    // A parabola through three exact attempts finds the bottom to within the square of their spread.
    const auto improve = [&](double at) {
        const Attempt attempt = launch_solver_.at(std::clamp(at, early, late), exact);
        if (attempt.has_converged() && attempt.speed < best.speed) best = attempt;
        return attempt.speed;
    };
    const bool is_narrow_miss = within(best.violation, best.allowed, best.distance * hopeless_share);
    const int rounds = is_cheap || is_narrow_miss ? 2 : 1;
    double spread = width * first_spread;
    for (int round = 0; !is_at_end && round < rounds; ++round) {
        const Attempt middle = best;
        const double sooner = improve(middle.time - spread);
        const double later = improve(middle.time + spread);
        const double bend = sooner - 2 * middle.speed + later;
        if (bend > 0)
            improve(middle.time + spread * std::clamp((sooner - later) / (2 * bend), -most_spreads, most_spreads));
        spread /= narrowing;
    }
    // Ticks scallop the speed, so a shot that is too fast by about that much may have a neighbour that is not. So many
    // ticks on each side are searched, each to this share of itself.
    constexpr double most_ripples = 4;
    constexpr double tick_precision = 1e-2;
    constexpr int nearby_ticks = 2;
    const double tick = problem_.dynamics.tick;
    if (best.violation > best.allowed && best.violation < most_ripples * best.ripple) {
        const double middle = problem_.dynamics.ticks_before(best.time);
        for (int i = -nearby_ticks; i <= nearby_ticks; ++i)
            find_minimum(improve, (middle + i) * tick, (middle + i + 1) * tick, tick_precision);
    }
    return best;
}

/// Tries ever faster shots on both sides of a blocked one, and then closes in on the edge of what blocks it.
void SearchSolver::find_slowest_clear(SearchResult& result, const Attempt& blocked, const TimeSpan& span) {
    // Steps of about 4 degrees of a lob, out to a sixteenth of its flight time and to sixteen times it.
    constexpr double growth = 1.125;
    constexpr int most_steps = 24;
    // These find the edge to about an eighth of a degree.
    constexpr int halvings = 5;
    struct Side {
        double factor;  ///< That each step multiplies the parameter by.
        Attempt last{}, next{};
        int steps = 0;
    };
    const auto advance = [&](Side& side) {
        side.last = side.next;
        const double parameter = side.last.parameter * side.factor;
        ++side.steps;
        const bool is_over = side.steps > most_steps || side.last.time * side.factor > span.until ||
                             side.last.violation > side.last.allowed || launch_solver_.is_out_of_trials();
        side.next = is_over ? Attempt{.speed = infinity}
                            : launch_solver_.at(parameter, LaunchSolver::Accuracy::exact, blocked.measure);
    };
    std::array sides{Side{.factor = 1 / growth, .next = blocked}, Side{.factor = growth, .next = blocked}};
    for (Side& side : sides) advance(side);
    while (true) {
        Side& side = sides[0].next.speed <= sides[1].next.speed ? sides[0] : sides[1];
        if (!(side.next.speed < infinity)) return;
        // The last step on a side may be too fast, with a clear shot just short of it.
        const bool is_too_fast = side.next.speed > launch_solver_.most_speed();
        if (const Shot shot = checked_shot(side.next)) result.shot = shot;
        double refused = side.last.parameter;
        double accepted = side.next.parameter;
        for (int i = 0; (result.shot || is_too_fast) && i < halvings; ++i) {
            const Attempt middle =
                launch_solver_.at((refused + accepted) / 2, LaunchSolver::Accuracy::exact, blocked.measure);
            const Shot shot = checked_shot(middle);
            if (shot) result.shot = shot;
            if (shot || middle.speed > launch_solver_.most_speed())
                accepted = middle.parameter;
            else
                refused = middle.parameter;
        }
        if (result.shot) return;
        advance(side);
    }
}

}  // namespace deadeye::detail
