// The slowest shot that a turret can fire is at the bottom of a dip in the speed, or at one of the turret's limits. For
// this goal an attempt's gap is how far it is outside those limits, so one search over the flight times finds both.

#include "aim/gunner.hpp"
#include "math/sort.hpp"

namespace deadeye::detail {

/// The few slowest of the attempts that it is offered, slowest first.
class Gunner::SlowestShots {
public:
    void offer(const Attempt& attempt) {
        if (!attempt.is_sure() || (size_ == items_.size() && attempt.speed >= items_.back().speed)) return;
        size_ = std::min(size_ + 1, items_.size());
        items_[size_ - 1] = attempt;
        insertion_sort(std::span(items_).first(size_),
                       [](const Attempt& a, const Attempt& b) { return a.speed < b.speed; });
    }
    [[nodiscard]] std::span<const Attempt> all() const { return std::span(items_).first(size_); }

private:
    std::array<Attempt, 6> items_;
    std::size_t size_ = 0;
};

void Gunner::find_slowest(Finding& finding, const TimeSpan& span) {
    SlowestShots slowest;
    std::optional<Attempt> before;
    double time_before_that = span.from;
    bool is_slowing = false;
    Attempt slowest_sample{.speed = infinity};
    double slowest_flawed = infinity;
    const auto take_dip = [&](double next_time) {
        // A dip is never so deep that one with twice the gun's speed would serve.
        const bool is_hopeless = before->flaw > before->distance / 2 && !slowest.all().empty();
        if (before->measure == Measure::flight_time && !is_hopeless && before->speed > 0)
            slowest.offer(slowest_between(time_before_that, before->time, next_time));
    };
    const auto on_sample = [&](const Attempt& sample) {
        note(finding, before.value_or(sample), sample);
        const bool is_same_measure = before && before->measure == sample.measure;
        if (is_same_measure && is_slowing && sample.speed >= before->speed) take_dip(sample.time);
        if (sample.gap <= 0 && sample.flaw <= sample.allowed && sample.speed < slowest_sample.speed) {
            slowest_sample = sample;
            // Much faster shots are now of no use, and under drag they are the slowest to solve.
            if (problem_.dynamics.thrust == 0 && sample.speed > 0) launcher_.limit_speed(4 * sample.speed);
        }
        if (sample.gap <= 0 && sample.flaw > sample.allowed) slowest_flawed = min(slowest_flawed, sample.speed);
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
    launcher_.limit_speed(infinity);
    // It is the answer for a rocket that needs no speed at all, and where a dip ends in a leap of the swing.
    const auto is_as_good = [&](const Attempt& other) {
        return other.speed <= slowest_sample.speed && shortfall_of(other) <= other.allowed;
    };
    if (slowest_sample.speed < infinity && !any_of(slowest.all(), is_as_good))
        slowest.offer(launcher_.at(slowest_sample.place, Launcher::Care::exact, slowest_sample.measure));

    for (const Attempt& attempt : slowest.all()) {
        note_near_miss(attempt);
        if (attempt.speed > launcher_.most_speed() && !finding.too_fast) finding.too_fast = attempt;
        const Shot shot = verdict_on(attempt);
        if (shot || finding.shot.status == Status::unreachable) finding.shot = shot;
        // A slower one was seen. The edge of a barrel's blind spot, for one, is a limit that the gap does not show.
        const double slowest_blind = mount_.is_offset() ? min(slowest_flawed, slowest.all().front().speed) : infinity;
        if (shot && attempt.speed > min(slowest_blind, 1.05 * slowest_sample.speed)) finding.shot = slowest_like(shot);
        if (shot.status == Status::blocked) find_slowest_clear(finding, attempt, span_);
        if (finding.shot || shot.status == Status::blocked) return;
    }
}

/// The bottom of a dip, from a time in it that is slower than both its ends.
Attempt Gunner::slowest_between(double early, double time, double late) {
    using enum Launcher::Care;
    const bool is_cheap = launcher_.has_formula();
    // What is beyond the gun's speed is measured on the same scale as what is within it.
    const auto rough_speed = [&](double at) { return launcher_.at(at, rough).speed; };
    const double width = late - early;
    const bool is_at_end = time == late && rough_speed(late - width / 64) > rough_speed(late);
    if (!is_at_end) time = find_minimum(rough_speed, early, late, is_cheap ? 1e-3 : 0.06).x;

    const Attempt rough_best = launcher_.at(time, rough);
    if (rough_best.flaw > rough_best.distance / 16) return rough_best;
    Attempt best = launcher_.at(time, exact);
    // A parabola through three exact attempts finds the bottom to within the square of their spread.
    const auto improve = [&](double at) {
        const Attempt attempt = launcher_.at(std::clamp(at, early, late), exact);
        if (attempt.is_sure() && attempt.speed < best.speed) best = attempt;
        return attempt.speed;
    };
    const bool is_narrow_miss = within(best.flaw, best.allowed, best.distance / 16);
    double spread = width / (is_cheap ? 512 : 32);
    for (int round = 0; !is_at_end && round < (is_cheap || is_narrow_miss ? 2 : 1); ++round, spread /= 16) {
        const Attempt middle = best;
        const double sooner = improve(middle.time - spread), later = improve(middle.time + spread);
        const double bend = sooner - 2 * middle.speed + later;
        if (bend > 0) improve(middle.time + spread * std::clamp((sooner - later) / (2 * bend), -8.0, 8.0));
    }
    // Ticks scallop the speed, so a shot that is too fast by less than that may have a neighbour that is not.
    const double tick = problem_.dynamics.tick;
    if (best.flaw > best.allowed && best.flaw < 4 * best.ripple) {
        const double middle = problem_.dynamics.ticks_before(best.time);
        for (int i = -2; i <= 2; ++i) find_minimum(improve, (middle + i) * tick, (middle + i + 1) * tick, 1e-2);
    }
    return best;
}

/// Tries ever faster shots on both sides of a blocked one, and then closes in on the edge of what blocks it.
void Gunner::find_slowest_clear(Finding& finding, const Attempt& blocked, const TimeSpan& span) {
    // Steps of about 4 degrees of a lob, out to a sixteenth of its flight time and to sixteen times it.
    constexpr double growth = 1.125;
    constexpr int most_steps = 24, halvings = 5;
    struct Side {
        double factor;
        Attempt last{}, next{};
        int steps = 0;
    };
    const auto advance = [&](Side& side) {
        side.last = side.next;
        const double place = side.last.place * side.factor;
        const bool is_over = ++side.steps > most_steps || side.last.time * side.factor > span.until ||
                             side.last.flaw > side.last.allowed || launcher_.is_spent();
        side.next = is_over ? Attempt{.speed = infinity} : launcher_.at(place, Launcher::Care::exact, blocked.measure);
    };
    std::array sides{Side{.factor = 1 / growth, .next = blocked}, Side{.factor = growth, .next = blocked}};
    for (Side& side : sides) advance(side);
    while (true) {
        Side& side = sides[0].next.speed <= sides[1].next.speed ? sides[0] : sides[1];
        if (!(side.next.speed < infinity)) return;
        // The last step on a side may be too fast, with a clear shot just short of it.
        const bool is_too_fast = side.next.speed > launcher_.most_speed();
        if (const Shot shot = verdict_on(side.next)) finding.shot = shot;
        double refused = side.last.place, accepted = side.next.place;
        for (int i = 0; (finding.shot || is_too_fast) && i < halvings; ++i) {
            const Attempt middle = launcher_.at((refused + accepted) / 2, Launcher::Care::exact, blocked.measure);
            const Shot shot = verdict_on(middle);
            if (shot) finding.shot = shot;
            (shot || middle.speed > launcher_.most_speed() ? accepted : refused) = middle.place;
        }
        if (finding.shot) return;
        advance(side);
    }
}

}  // namespace deadeye::detail
