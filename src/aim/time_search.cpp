// Finds the roots of the gap by adaptive sampling, with an estimate of its second derivative (its "bend") in place of a
// bound. The search doubles the flight time from stretch to stretch, and samples each at its ends and its middle. Those
// three show how much the gap bends. A stretch is done with when its gap is further from 0 than that bend could take
// it, or crosses 0 so steeply that it can do so only once. Any other is halved. So a miss costs two samples an octave,
// and each halving towards a graze leaves a quarter of the doubt.
//
// Its thresholds are heuristics, which were developed against the random shots of tests/aim/every_mix_test.cpp.

#include "aim/time_search.hpp"

namespace deadeye::detail {
namespace {

// The bend between three samples is trusted to within this factor.
constexpr double bend_safety = 2;
// If the barrel turns further than this between two samples, the target has passed close by, and the gap has a corner.
constexpr double least_cosine = 0.9;
// A gap within this share of the distance could cross 0 by a bend that three samples do not show.
constexpr double near_share = 0.1;
// Each halving quarters the doubt, so 28 take it below a double's precision. A corner or a jump never gets smoother, so
// those get only enough to be narrowed down.
constexpr int most_halvings_for_a_graze = 28;
constexpr int most_halvings_for_a_turn = 8;
constexpr int most_halvings_for_a_jump = 4;
// A stretch in which a rocket is lost is shortened, down to this share.
constexpr double least_share = 1. / 32;
// A path is looked at this often in its first second, and then this often in the time so far.
constexpr double path_looks = 128;

class TimeSearch {
public:
    TimeSearch(LaunchSolver& launch_solver, const TimeListener& listener)
        : launch_solver_(launch_solver),
          problem_(launch_solver.problem()),
          listener_(listener),
          up_(-unit_or(problem_.dynamics.gravity, {})) {}

    bool run(const TimeSpan& span) {
        horizon_ = span.until;
        take_first(at(span.from));
        const bool has_reached_end = sweep(span.until, span.scale);
        if (!has_reached_end && is_wanted()) follow_rocket(span);
        if (is_wanted() && is_falling_) offer_graze();
        return is_settled_;
    }

private:
    [[nodiscard]] bool is_wanted() const { return is_wanted_ && !launch_solver_.is_out_of_trials(); }
    Attempt at(double parameter) { return launch_solver_.at(parameter, LaunchSolver::Accuracy::for_the_gap, measure_); }

    /// Goes on from the last sample. It returns false if it has lost a rocket, or that is better followed by its launch
    /// speed.
    bool sweep(double until, double scale) {
        // The middle sample is a little early, since the gap changes fastest at short times.
        constexpr double middle_share = 0.45;
        double bend = 0;
        double share = 1;
        while (is_wanted() && last_.parameter < until) {
            const Attempt from = last_;
            if (measure_ == CurveParameter::flight_time && problem_.dynamics.thrust > 0 && has_outrun(from))
                return true;
            // A last stretch is not left much shorter than the rest.
            const double next = from.parameter + (from.parameter + scale) * share;
            const double end = next * (1 + share / 4) < until ? next : until;
            if (is_past_launch(from, end)) return false;
            const Attempt middle = at(from.parameter + (end - from.parameter) * middle_share);
            const Attempt to = is_lost(middle) ? middle : at(end);
            if (is_lost(to)) {
                if (!is_lost(middle)) examine(from, middle, 0, 0);
                share /= 4;
                if (may_switch_ || share < least_share) return false;
                launch_solver_.start_from(last_);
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
        return attempt.speed < launch_solver_.least_speed() &&
               target_speed * attempt.time < launch_solver_.least_speed() * attempt.length_per_speed;
    }
    /// Whether thrust will count for more than a free launch speed by the end of the next stretch.
    [[nodiscard]] bool is_past_launch(const Attempt& from, double end) const {
        return may_switch_ && problem_.goal.kind != GoalKind::fixed_speed && from.speed > 0 &&
               from.speed < min(problem_.dynamics.thrust * end, 2 * launch_solver_.most_speed());
    }
    /// Whether a rocket's attempt is of no use, so that the sweep cannot go on.
    [[nodiscard]] bool is_lost(const Attempt& attempt) const {
        constexpr double rounding = 1e-9;
        const bool is_too_slow = problem_.goal.kind != GoalKind::fixed_speed &&
                                 attempt.speed < launch_solver_.least_speed() * (1 - rounding) && last_.speed > 0;
        return problem_.dynamics.thrust > 0 && (!attempt.has_converged() || is_too_slow);
    }

    /// Goes on by launch speed. If that stops falling before the slowest launch, it goes on by flight time again.
    void follow_rocket(const TimeSpan& span) {
        may_switch_ = false;
        const double fastest = min(last_.speed, launch_solver_.most_speed());
        if (fastest < launch_solver_.least_speed()) return;
        const bool is_fixed = problem_.goal.kind == GoalKind::fixed_speed;
        launch_solver_.start_from(last_);
        const LaunchSolver::Accuracy accuracy =
            is_fixed ? LaunchSolver::Accuracy::exact : LaunchSolver::Accuracy::for_the_gap;
        const Attempt first = launch_solver_.at(1 / fastest, accuracy, CurveParameter::inverse_speed);
        if (first.has_converged()) {
            measure_ = CurveParameter::inverse_speed;
            take_first(first);
            if (is_fixed) return;
            const bool has_reached_slowest = sweep(1 / launch_solver_.least_speed(), 0);
            if (has_reached_slowest) return;
            measure_ = CurveParameter::flight_time;
            const Attempt again = at(last_.time);
            if (again.has_converged()) take_first(again);
        }
        const bool has_reached_end = last_.measure == measure_ && sweep(span.until, span.scale);
        is_settled_ = is_settled_ && has_reached_end;
    }

    /// The size of the gap's second derivative.
    static double bend_of(const Attempt& a, const Attempt& b, const Attempt& c) {
        return 2 * abs((c.gap - b.gap) / (c.parameter - b.parameter) - (b.gap - a.gap) / (b.parameter - a.parameter)) /
               (c.parameter - a.parameter);
    }

    /// Whether the target has passed close to the shots' centre, or to its vertical, which puts a corner in the gap.
    [[nodiscard]] bool has_turned(const Attempt& a, const Attempt& b) const {
        const double nearest = min(abs(a.gap), abs(b.gap));
        const auto differ = [&](const Vec3& from, const Vec3& to) {
            const double from_length = norm(from);
            const double to_length = norm(to);
            return dot(from, to) < least_cosine * from_length * to_length && nearest < from_length + to_length;
        };
        const Vec3 from = a.direction * a.distance;
        const Vec3 to = b.direction * b.distance;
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

    /// Whether every shot between two attempts breaks a constraint, so that its gap does not matter.
    [[nodiscard]] static bool is_useless(const Attempt& a, const Attempt& b) {
        // Gravity alone can sag a violation by about this share of the distance between samples.
        constexpr double sag_share = 0.12;
        const double spacing = (b.parameter - a.parameter) / b.parameter;
        const double room =
            (norm(b.direction - a.direction) + sag_share * min(2 * spacing, 1.0)) * max(a.distance, b.distance);
        return min(a.violation, b.violation) > room / 2 + abs(b.violation - a.violation) / 8 + abs(a.allowed);
    }

    /// How far the target's path strays from a straight line between two attempts.
    [[nodiscard]] double path_sag(const Attempt& a, const Attempt& b) const {
        const double start = a.time + a.wait;
        const double length = b.time + b.wait - start;
        constexpr double most_looks = 4 * path_looks;
        const double count = min(round_down(abs(length) * path_looks / max(a.time, 1.0)), most_looks);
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
        // A sample that was put on a tick's end must not count as either side of it.
        constexpr double rounding = 1e-12;
        return dynamics.stepped && measure_ == CurveParameter::flight_time &&
               dynamics.ticks_before(a.time * (1 + rounding)) != dynamics.ticks_before(b.time * (1 - rounding));
    }

    /// A shot flies straight within a tick, so there the gap does not bend as it does from one tick to the next.
    [[nodiscard]] double ripple_between(const Attempt& a, const Attempt& b) const {
        if (measure_ != CurveParameter::flight_time) return 0;
        const double share_of_tick = has_tick_between(a, b) ? 1 : (b.time - a.time) * problem_.dynamics.tick_rate;
        return max(a.ripple, b.ripple) * square(share_of_tick);
    }

    /// Whether the gap may have a root between two attempts that their signs do not show.
    [[nodiscard]] bool needs_halving(const Attempt& a, const Attempt& b, double bend, int halvings) const {
        // A path or a turn that is seen only at samples is taken to be this much larger.
        constexpr double sampling_safety = 1.5;
        // A gap that crosses 0 by more than this many times its sag is taken to do so once.
        constexpr double steep_crossing = 3;

        // A rocket's gap and a swing's may jump, which no halving would smooth. A descent settles what is left.
        const bool may_jump = problem_.dynamics.thrust > 0 || a.wait != b.wait;
        if (halvings >= (may_jump ? most_halvings_for_a_jump : most_halvings_for_a_graze) || !is_finite(a.gap + b.gap))
            return false;
        // Where the flight cannot be solved, more samples would only fail more slowly.
        if (!a.has_converged() || !b.has_converged() || is_useless(a, b)) return false;
        if (halvings < most_halvings_for_a_turn ? has_turned(a, b) : dips_between(a, b)) return true;
        const double nearest = min(abs(a.gap), abs(b.gap));
        if (halvings == 0 && nearest < near_share * min(a.distance, b.distance) && (a.gap > 0) == (b.gap > 0))
            return true;

        // Between a turret's limits there may be only a narrow way, which the direction cannot cross without turning.
        const bool is_outside_limits = problem_.goal.kind == GoalKind::least_speed && a.gap > 0 && b.gap > 0;
        if (is_outside_limits && halvings < most_halvings_for_a_turn &&
            a.gap / a.distance + b.gap / b.distance < sampling_safety * norm(b.direction - a.direction))
            return true;

        const double sag = bend_safety * bend * square(b.parameter - a.parameter) / 8 +
                           sampling_safety * path_sag(a, b) + ripple_between(a, b);
        if (sag <= a.precision) return false;
        if ((a.gap > 0) != (b.gap > 0)) return abs(b.gap - a.gap) < steep_crossing * sag;
        // A parabola that sags so far below its chord comes no nearer to 0 than this.
        const double rise = abs(b.gap - a.gap);
        const double least = rise < 4 * sag ? nearest - square(4 * sag - rise) / (16 * sag) : nearest;
        return least <= (nearest > a.allowed ? a.allowed : 0);
    }

    /// Takes everything after `a`, up to and including `b`.
    void examine(const Attempt& a, const Attempt& b, double bend, int halvings) {
        assert(halvings <= most_halvings_for_a_graze);
        if (!is_wanted()) return;
        if (!needs_halving(a, b, bend, halvings)) {
            if ((a.gap > 0) != (b.gap > 0) && is_finite(a.gap + b.gap)) close_in(a, b);
            return take(b);
        }
        // Ticks put corners in the gap, so a sample goes on one if there is one.
        double parameter = (a.parameter + b.parameter) / 2;
        if (has_tick_between(a, b)) {
            const double corner = round_to_nearest(parameter * problem_.dynamics.tick_rate) * problem_.dynamics.tick;
            if (corner > a.time && corner < b.time) parameter = corner;
        }
        const Attempt middle = at(parameter);
        // Three samples may happen to lie in line, so the outer bend fades by only this factor.
        constexpr double fading = 3;
        const double inner_bend = max(bend_of(a, middle, b), bend / fading);
        examine(a, middle, inner_bend, halvings + 1);
        examine(middle, b, inner_bend, halvings + 1);
    }

    /// Finds the root between two attempts whose gaps differ in sign.
    void close_in(Attempt low, Attempt high) {
        // A bracket whose gaps are this many times what its first slope explains holds a jump.
        constexpr double jump_ratio = 256;
        // Shares of the parameter: the root is sought to a few ulp, and a bracket under the second is as narrow as it
        // gets.
        constexpr double root_precision = 1e-15;
        constexpr double narrowest = 1e-14;
        // What is left of the gap in such a bracket is rounding, and may be this many times the tolerance.
        constexpr double rounding_allowance = 1e3;
        assert((low.gap > 0) != (high.gap > 0));

        const double steepness = abs(high.gap - low.gap) / (high.parameter - low.parameter);
        Attempt best = abs(low.gap) < abs(high.gap) ? low : high;
        // A root that the gun cannot fire only serves to say how near it came.
        const auto can_give_up = [&] {
            return (!launch_solver_.has_formula() || launch_solver_.is_swing_due()) && is_useless(low, high);
        };
        const auto gap_at = [&](double parameter) {
            const Attempt attempt = at(parameter);
            Attempt& same_side = (attempt.gap > 0) == (low.gap > 0) ? low : high;
            same_side = attempt;
            if (abs(attempt.gap) < abs(best.gap) || !best.has_converged()) best = attempt;
            // Where a path or a swing jumps, the sign changes with no root.
            const bool is_jump = min(abs(low.gap), abs(high.gap)) >
                                 jump_ratio * (steepness * (high.parameter - low.parameter) + abs(best.allowed));
            const bool is_done =
                abs(best.gap) <= best.precision || is_jump || !attempt.has_converged() || can_give_up();
            return is_done ? 0 : attempt.gap;
        };
        if (abs(best.gap) > best.precision && !can_give_up())
            find_root(gap_at, {low.parameter, low.gap}, {high.parameter, high.gap}, 0, root_precision);
        if (high.parameter - low.parameter <= narrowest * high.parameter) best.allowed *= rounding_allowance;
        if (!best.is_hit() && can_give_up()) {
            // It is passed on as a root with a violation, so that nobody takes it for a shot.
            best.violation = max(best.violation, min(abs(best.gap), 4 * abs(best.allowed)));
            best.gap = 0;
        }
        if (best.is_hit())
            offer(best);
        else
            is_settled_ = is_settled_ && low.has_converged() && high.has_converged();
    }

    void take_first(const Attempt& sample) {
        last_ = sample;
        is_falling_ = true;
        is_settled_ = is_settled_ && sample.has_converged();
        listener_.on_sample(sample);
    }

    /// Takes the samples in order. One that comes within the tolerance and leaves again is a graze.
    void take(const Attempt& sample) {
        const bool is_nearer = abs(sample.gap) < abs(last_.gap);
        const bool has_crossed = (sample.gap > 0) != (last_.gap > 0);
        if (is_falling_ && !is_nearer && !has_crossed) offer_graze();
        // Where any time would do, the gap has no one root, so samples that are this far apart each count as one.
        constexpr double distinct_ratio = 1.1;
        const bool is_flat = max(abs(last_.gap), abs(sample.gap)) <= sample.precision * 4;
        if (is_flat && sample.parameter > distinct_ratio * last_.parameter) offer(sample);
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

    LaunchSolver& launch_solver_;
    const Problem& problem_;
    const TimeListener& listener_;
    Vec3 up_;  ///< Against gravity, or zero without it.
    CurveParameter measure_ = CurveParameter::flight_time;
    Attempt last_;              ///< The latest sample that has been taken.
    double horizon_ = 0;        ///< Seconds. No later root is offered.
    double offered_time_ = -1;  ///< Of the last root, so that none is offered twice.
    bool is_falling_ = false;   ///< Whether the gap came nearer to 0 at the last sample.
    bool may_switch_ = true;    ///< From flight time to `inverse_speed`.
    bool is_wanted_ = true;     ///< Whether the listener wants more roots.
    bool is_settled_ = true;    ///< Whether every attempt that mattered has converged.
};

}  // namespace

bool search_times(LaunchSolver& launch_solver, const TimeSpan& span, const TimeListener& listener) {
    return TimeSearch(launch_solver, listener).run(span);
}

}  // namespace deadeye::detail
