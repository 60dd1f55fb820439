// The search doubles the flight time from stretch to stretch, and samples each at its ends and its middle. Those three
// show how much the gap bends. A stretch is done with when its gap is further from 0 than that bend could take it, or
// crosses 0 so steeply that it can do so only once. Any other is halved. So a miss costs two samples an octave, and
// each halving towards a graze leaves a quarter of the doubt.

#include "aim/time_search.hpp"

namespace deadeye::detail {
namespace {

// The bend between three samples is trusted to within this factor.
constexpr double bend_safety = 2;
// If the barrel turns further than this between two samples, the target has passed close by, and the gap has a corner.
constexpr double least_cosine = 0.9;
// A gap within this share of the distance could cross 0 by a bend that three samples do not show.
constexpr double near_share = 0.1;
constexpr int most_halvings_for_a_graze = 28, most_halvings_for_a_turn = 8, most_halvings_for_a_jump = 4;
// A stretch in which a rocket is lost is shortened, down to this share.
constexpr double least_share = 1. / 32;
// A path is looked at this often in its first second, and then this often in the time so far.
constexpr double path_looks = 128;

/// About the shortest time in which the shots and the target can change how they stand to each other.
double time_scale(const Problem& problem, const Mount& mount) {
    const Dynamics& dynamics = problem.dynamics;
    const Body target = problem.target_body(0);
    const double distance = max(norm(target.position), mount.turret().barrel_length);
    const double own_speed = problem.goal.kind == GoalKind::fixed_speed        ? problem.speed
                             : problem.goal.kind == GoalKind::horizontal_speed ? problem.goal.value
                                                                               : 0;
    const double speed = own_speed + norm(target.velocity - problem.inherited);
    const double acceleration = norm(problem.target.acceleration - dynamics.gravity) + dynamics.thrust;
    const double rate = speed / distance + sqrt(acceleration / distance) + dynamics.decay;
    return rate > 0 && rate < infinity ? 1 / rate : 1;
}

class TimeSearch {
public:
    TimeSearch(Launcher& launcher, const TimeListener& listener)
        : launcher_(launcher),
          problem_(launcher.problem()),
          listener_(listener),
          up_(-unit_or(problem_.dynamics.gravity, {})) {}

    bool run(const TimeSpan& span) {
        horizon_ = span.until;
        take_first(at(span.from));
        if (!sweep(span.until, span.scale) && is_wanted()) follow_rocket(span);
        if (is_wanted() && is_falling_) offer_graze();
        return is_settled_;
    }

private:
    [[nodiscard]] bool is_wanted() const { return is_wanted_ && !launcher_.is_spent(); }
    Attempt at(double place) { return launcher_.at(place, Launcher::Care::for_the_gap, measure_); }

    /// Goes on from the last sample. False if it has lost a rocket, or that is better followed by its launch speed.
    bool sweep(double until, double scale) {
        double bend = 0, share = 1;
        while (is_wanted() && last_.place < until) {
            const Attempt from = last_;
            if (measure_ == Measure::flight_time && problem_.dynamics.thrust > 0 && has_outrun(from)) return true;
            // A last stretch is not left much shorter than the rest.
            const double next = from.place + (from.place + scale) * share;
            const double end = next * (1 + share / 4) < until ? next : until;
            if (is_past_launch(from, end)) return false;
            const Attempt middle = at(from.place + (end - from.place) * 0.45);
            const Attempt to = is_lost(middle) ? middle : at(end);
            if (is_lost(to)) {
                if (!is_lost(middle)) examine(from, middle, 0, 0);
                share /= 4;
                if (may_switch_ || share < least_share) return false;
                launcher_.start_from(last_);
                continue;
            }
            // A bend that changes its side within this stretch shows in the one before.
            const double own_bend = bend_of(from, middle, to);
            examine(from, middle, max(own_bend, bend / 4), 0);
            examine(middle, to, own_bend, 0);
            bend = own_bend;
        }
        return true;
    }

    /// Whether the rockets have all passed the target for good.
    [[nodiscard]] bool has_outrun(const Attempt& attempt) const {
        const Body target = problem_.target_body(attempt.time + attempt.wait);
        const double target_speed = norm(target.velocity) + norm(problem_.target.acceleration) * attempt.time;
        return attempt.speed < launcher_.least_speed() &&
               target_speed * attempt.time < launcher_.least_speed() * attempt.stiffness;
    }
    /// Whether thrust will count for more than a free launch speed by the end of the next stretch.
    [[nodiscard]] bool is_past_launch(const Attempt& from, double end) const {
        return may_switch_ && problem_.goal.kind != GoalKind::fixed_speed && from.speed > 0 &&
               from.speed < min(problem_.dynamics.thrust * end, 2 * launcher_.most_speed());
    }
    /// Whether a rocket's attempt is of no use, so that the sweep cannot go on.
    [[nodiscard]] bool is_lost(const Attempt& attempt) const {
        const bool is_too_slow = problem_.goal.kind != GoalKind::fixed_speed &&
                                 attempt.speed < launcher_.least_speed() * (1 - 1e-9) && last_.speed > 0;
        return problem_.dynamics.thrust > 0 && (!attempt.is_sure() || is_too_slow);
    }

    /// Goes on by launch speed. If that stops falling before the slowest launch, it goes on by flight time again.
    void follow_rocket(const TimeSpan& span) {
        may_switch_ = false;
        const double fastest = min(last_.speed, launcher_.most_speed());
        if (fastest < launcher_.least_speed()) return;
        const bool is_fixed = problem_.goal.kind == GoalKind::fixed_speed;
        launcher_.start_from(last_);
        const Attempt first = launcher_.at(1 / fastest, is_fixed ? Launcher::Care::exact : Launcher::Care::for_the_gap,
                                           Measure::slowness);
        if (first.is_sure()) {
            measure_ = Measure::slowness;
            take_first(first);
            if (is_fixed || sweep(1 / launcher_.least_speed(), 0)) return;
            measure_ = Measure::flight_time;
            const Attempt again = at(last_.time);
            if (again.is_sure()) take_first(again);
        }
        is_settled_ = last_.measure == measure_ && sweep(span.until, span.scale) && is_settled_;
    }

    /// The size of the gap's second derivative.
    static double bend_of(const Attempt& a, const Attempt& b, const Attempt& c) {
        return 2 * abs((c.gap - b.gap) / (c.place - b.place) - (b.gap - a.gap) / (b.place - a.place)) /
               (c.place - a.place);
    }

    /// Whether the target has passed close to the shots' centre, or to its vertical, which puts a corner in the gap.
    [[nodiscard]] bool has_turned(const Attempt& a, const Attempt& b) const {
        const double nearest = min(abs(a.gap), abs(b.gap));
        const auto differ = [&](const Vec3& from, const Vec3& to) {
            const double from_length = norm(from), to_length = norm(to);
            return dot(from, to) < least_cosine * from_length * to_length && nearest < from_length + to_length;
        };
        const Vec3 from = a.direction * a.distance, to = b.direction * b.distance;
        if (problem_.goal.kind == GoalKind::fixed_speed) return (a.gap > 0 || b.gap > 0) && differ(from, to);
        return differ(from, to) || differ(project_on_plane(from, up_), project_on_plane(to, up_));
    }

    /// At a fixed speed, whether a target on a straight line between two attempts would come much nearer than either.
    [[nodiscard]] bool dips_between(const Attempt& a, const Attempt& b) const {
        if (problem_.goal.kind != GoalKind::fixed_speed || a.gap <= a.allowed || b.gap <= b.allowed) return false;
        const Vec3 from = a.direction * a.distance;
        const Vec3 move = b.direction * b.distance - from;
        const double share = -dot(from, move) / dot(move, move);
        if (!within(share, 0, 1)) return false;
        const double dip = a.distance + (b.distance - a.distance) * share - norm(from + move * share);
        return dip > (a.gap + (b.gap - a.gap) * share) / 2;
    }

    /// Whether all between two attempts has a flaw, so that its gap does not matter.
    [[nodiscard]] static bool is_useless(const Attempt& a, const Attempt& b) {
        // Gravity alone can sag a flaw by about this share of the distance between samples.
        constexpr double sag_share = 0.12;
        const double spacing = (b.place - a.place) / b.place;
        const double room =
            (norm(b.direction - a.direction) + sag_share * min(2 * spacing, 1.0)) * max(a.distance, b.distance);
        return min(a.flaw, b.flaw) > room / 2 + abs(b.flaw - a.flaw) / 8 + abs(a.allowed);
    }

    /// How far the target's path strays from a straight line between two attempts.
    [[nodiscard]] double path_sag(const Attempt& a, const Attempt& b) const {
        const double start = a.time + a.wait, length = b.time + b.wait - start;
        const double count = min(round_down(abs(length) * path_looks / max(a.time, 1.0)), 4 * path_looks);
        if (!problem_.path || count < 2) return 0;
        const Vec3 first = problem_.target_position(start);
        const Vec3 step = (problem_.target_position(start + length) - first) / count;
        double most = 0;
        for (double i = 1; i < count; ++i) {
            const Vec3 off = problem_.target_position(start + length * (i / count)) - first - step * i;
            most = max(most, dot(off, off));
        }
        return sqrt(most);
    }

    [[nodiscard]] bool has_tick_between(const Attempt& a, const Attempt& b) const {
        const Dynamics& dynamics = problem_.dynamics;
        return dynamics.stepped && measure_ == Measure::flight_time &&
               dynamics.ticks_before(a.time * (1 + 1e-12)) != dynamics.ticks_before(b.time * (1 - 1e-12));
    }

    /// A shot flies straight within a tick, so there the gap does not bend as it does from one tick to the next.
    [[nodiscard]] double ripple_between(const Attempt& a, const Attempt& b) const {
        if (measure_ != Measure::flight_time) return 0;
        const double share_of_tick = has_tick_between(a, b) ? 1 : (b.time - a.time) * problem_.dynamics.tick_rate;
        return max(a.ripple, b.ripple) * square(share_of_tick);
    }

    [[nodiscard]] bool needs_halving(const Attempt& a, const Attempt& b, double bend, int halvings) const {
        // A rocket's gap and a swing's may jump, which no halving would smooth. A descent settles what is left.
        const bool may_jump = problem_.dynamics.thrust > 0 || a.wait != b.wait;
        if (halvings >= (may_jump ? most_halvings_for_a_jump : most_halvings_for_a_graze) || !is_finite(a.gap + b.gap))
            return false;
        // Where the flight cannot be solved, more samples would only fail more slowly.
        if (!a.is_sure() || !b.is_sure() || is_useless(a, b)) return false;
        if (halvings < most_halvings_for_a_turn ? has_turned(a, b) : dips_between(a, b)) return true;
        const double nearest = min(abs(a.gap), abs(b.gap));
        if (halvings == 0 && nearest < near_share * min(a.distance, b.distance) && (a.gap > 0) == (b.gap > 0))
            return true;

        // Between a turret's limits there may be only a narrow way, which the direction cannot cross without turning.
        const bool is_outside_limits = problem_.goal.kind == GoalKind::least_speed && a.gap > 0 && b.gap > 0;
        if (is_outside_limits && halvings < most_halvings_for_a_turn &&
            a.gap / a.distance + b.gap / b.distance < 1.5 * norm(b.direction - a.direction))
            return true;

        const double sag =
            bend_safety * bend * square(b.place - a.place) / 8 + 1.5 * path_sag(a, b) + ripple_between(a, b);
        if (sag <= a.precision) return false;
        if ((a.gap > 0) != (b.gap > 0)) return abs(b.gap - a.gap) < 3 * sag;
        // A parabola that sags so far below its chord comes no nearer to 0 than this.
        const double rise = abs(b.gap - a.gap);
        const double least = rise < 4 * sag ? nearest - square(4 * sag - rise) / (16 * sag) : nearest;
        return least <= (nearest > a.allowed ? a.allowed : 0);
    }

    /// Takes everything after `a`, up to and with `b`.
    void examine(const Attempt& a, const Attempt& b, double bend, int halvings) {
        if (!is_wanted()) return;
        if (!needs_halving(a, b, bend, halvings)) {
            if ((a.gap > 0) != (b.gap > 0) && is_finite(a.gap + b.gap)) close_in(a, b);
            return take(b);
        }
        // Ticks put corners in the gap, so a sample goes on one if there is one.
        double place = (a.place + b.place) / 2;
        if (has_tick_between(a, b)) {
            const double corner = round_to_nearest(place * problem_.dynamics.tick_rate) * problem_.dynamics.tick;
            if (corner > a.time && corner < b.time) place = corner;
        }
        const Attempt middle = at(place);
        const double inner_bend = max(bend_of(a, middle, b), bend / 3);
        examine(a, middle, inner_bend, halvings + 1);
        examine(middle, b, inner_bend, halvings + 1);
    }

    void close_in(Attempt low, Attempt high) {
        const double steepness = abs(high.gap - low.gap) / (high.place - low.place);
        Attempt best = abs(low.gap) < abs(high.gap) ? low : high;
        // A root that the gun cannot fire only serves to say how near it came.
        const auto can_give_up = [&] {
            return (!launcher_.has_formula() || launcher_.is_swing_due()) && is_useless(low, high);
        };
        const auto gap_at = [&](double place) {
            const Attempt attempt = at(place);
            ((attempt.gap > 0) == (low.gap > 0) ? low : high) = attempt;
            if (abs(attempt.gap) < abs(best.gap) || !best.is_sure()) best = attempt;
            // Where a path or a swing jumps, the sign changes with no root.
            const bool is_jump =
                min(abs(low.gap), abs(high.gap)) > 256 * (steepness * (high.place - low.place) + abs(best.allowed));
            const bool is_done = abs(best.gap) <= best.precision || is_jump || !attempt.is_sure() || can_give_up();
            return is_done ? 0 : attempt.gap;
        };
        if (abs(best.gap) > best.precision && !can_give_up())
            find_root(gap_at, {low.place, low.gap}, {high.place, high.gap}, 0, 1e-15);
        // If the bracket is as narrow as a double allows, what is left of the gap is rounding.
        if (high.place - low.place <= 1e-14 * high.place) best.allowed *= 1e3;
        if (!best.is_hit() && can_give_up()) {
            // It is passed on as a root with a flaw, so that nobody takes it for a shot.
            best.flaw = max(best.flaw, min(abs(best.gap), 4 * abs(best.allowed)));
            best.gap = 0;
        }
        if (best.is_hit())
            offer(best);
        else
            is_settled_ = is_settled_ && low.is_sure() && high.is_sure();
    }

    void take_first(const Attempt& sample) {
        last_ = sample;
        is_falling_ = true;
        is_settled_ = is_settled_ && sample.is_sure();
        listener_.on_sample(sample);
    }

    /// Takes the samples in order. One that comes within the tolerance and leaves again is a graze.
    void take(const Attempt& sample) {
        const bool is_nearer = abs(sample.gap) < abs(last_.gap);
        const bool has_crossed = (sample.gap > 0) != (last_.gap > 0);
        if (is_falling_ && !is_nearer && !has_crossed) offer_graze();
        // Where any time would do, the gap has no one root.
        if (max(abs(last_.gap), abs(sample.gap)) <= sample.precision * 4 && sample.place > 1.1 * last_.place)
            offer(sample);
        take_first(sample);
        is_falling_ = is_nearer && !has_crossed;
    }

    void offer_graze() {
        if (last_.is_hit()) offer(last_);
    }
    void offer(const Attempt& root) {
        if (is_wanted_ && root.time != offered_time_ && root.time <= horizon_) is_wanted_ = listener_.on_root(root);
        offered_time_ = root.time;
    }

    Launcher& launcher_;
    const Problem& problem_;
    const TimeListener& listener_;
    Vec3 up_;
    Measure measure_ = Measure::flight_time;
    Attempt last_;
    double horizon_ = 0, offered_time_ = -1;
    bool is_falling_ = false;
    bool may_switch_ = true;  ///< From flight time to slowness.
    bool is_wanted_ = true, is_settled_ = true;
};

}  // namespace

TimeSpan whole_span(const Problem& problem, const Mount& mount) {
    const double scale = time_scale(problem, mount);
    double until = problem.horizon();
    // A parabola at a fixed speed has no horizon. By this time its gap has long had its last sign.
    if (problem.has_closed_form() && problem.goal.kind == GoalKind::fixed_speed && !problem.path) {
        const double bend = norm(problem.target.acceleration - problem.dynamics.gravity);
        const double speed = problem.speed + norm(problem.target.velocity - problem.inherited) +
                             norm(problem.target.acceleration) * mount.longest_swing();
        until = min(problem.max_time,
                    max(bend > 0 ? min(8 * speed / bend + 8 * scale, 1e6 * scale) : 1e6 * scale, default_horizon));
    }
    return {min(scale, until) * 0x1p-30, until, min(scale, until)};
}

bool search_times(Launcher& launcher, const TimeSpan& span, const TimeListener& listener) {
    return TimeSearch(launcher, listener).run(span);
}

}  // namespace deadeye::detail
