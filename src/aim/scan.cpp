#include "aim/scan.hpp"

namespace deadeye::detail {
namespace {

// The walk strides as far as the gap cannot close, and never less than a small share of the time so far. Within such a
// least step it looks for a change of sign, and for a turn of the gap that could hide a pair of roots.
class Scan {
public:
    Scan(const Problem& problem, FunctionRef<Gap(double)> gap_at, MeetingSink sink)
        : problem_(problem), gap_at_(gap_at), sink_(sink), horizon_(problem.horizon()) {}

    Meeting run() {
        Gap from = visit(0);
        if (is_root(from)) report(from);
        for (int steps = 0; wanted_ && from.time < horizon_ && steps < 4096; ++steps) {
            if (from.certain_step == infinity && from.slope >= 0) break;
            const Gap to = visit(smaller(from.time + stride(from, steps), horizon_));
            if (!is_finite(to.value)) break;
            if (is_root(to)) {
                if (!is_root(from)) report(to);
            } else {
                search_between(from, to);
            }
            from = to;
        }
        if (wanted_ && from.time == horizon_ && !is_root(from) && from.value * from.slope < 0) report(from);
        return {closest_.time, closest_.direction, problem_.speed, abs(closest_.value)};
    }

private:
    static bool is_root(const Gap& gap) { return abs(gap.value) <= gap.precision; }
    /// Just past a root, the slope tells which side the target is on.
    static bool is_outside(const Gap& gap) { return is_root(gap) ? gap.slope > 0 : gap.value > 0; }

    Gap visit(double time) {
        const Gap gap = gap_at_(time);
        if (time == 0 || abs(gap.value) < abs(closest_.value)) closest_ = gap;
        return gap;
    }

    void report(const Gap& gap) {
        if (wanted_ && abs(gap.value) <= gap.allowed)
            wanted_ = sink_({gap.time, gap.direction, problem_.speed, abs(gap.value)});
    }

    [[nodiscard]] double stride(const Gap& gap, int steps) const {
        const double least = gap.time > 0 ? gap.time / 16 : horizon_ * 0x1p-40, room = abs(gap.value);
        // Certain steps towards a root are Newton's, so they find it by themselves.
        if (gap.certain_step > 0 && !is_root(gap)) {
            return smaller(gap.slope < 0 && steps < 32 ? gap.certain_step : larger(gap.certain_step, least),
                           gap.time > 0 ? 2 * gap.time : infinity);
        }
        const double pull = norm(problem_.dynamics.air_gravity);
        if (problem_.path) return stride_along_path(gap, pull);
        const Motion target = after(problem_.target, gap.time);
        const double pace = gap.front_speed + norm(target.velocity);
        return larger(2 * room / (pace + sqrt(pace * pace + 2 * room * (pull + norm(target.acceleration)))), least);
    }

    /// Nothing bounds a path's speed, so it is followed in small steps, which cost far less than the gap does.
    [[nodiscard]] double stride_along_path(const Gap& gap, double pull) const {
        const Vec3 start = problem_.target_position(gap.time);
        double safe = 0;
        while (gap.time + safe < horizon_) {
            const double next = safe + larger(gap.time + safe, 1.0) / 128;
            const double moved =
                norm(problem_.target_position(gap.time + next) - start) + (gap.front_speed + pull * next / 2) * next;
            if (!(moved < abs(gap.value))) return safe > 0 ? safe : next;
            safe = next;
        }
        return safe;
    }

    void search_between(const Gap& from, const Gap& to) {
        const bool outside = is_outside(from);
        if (outside != is_outside(to)) return report(root_between(from, to));
        const double side = outside ? 1 : -1;
        if (!(from.slope * side < 0 && to.slope * side > 0)) return;

        // The gap turned back. Find the turn, but stop at once at any point on the other side.
        Gap turn = abs(from.value) < abs(to.value) ? from : to;
        const auto slope = [&](double time) {
            const Gap gap = visit(time);
            if (gap.value * side < turn.value * side) turn = gap;
            const bool is_clear_miss = gap.value * side > 1e4 * abs(gap.slope) * (to.time - from.time) + gap.allowed;
            return gap.value * side < -gap.precision || is_clear_miss ? 0 : gap.slope;
        };
        // With ticks the slope jumps, and a certain miss does not need the very tick.
        find_root(slope, {from.time, from.slope}, {to.time, to.slope}, 0,
                  from.certain_step > 0 && turn.value > 1e-2 * turn.front_speed * turn.time ? 1e-2 : 1e-10);
        if (turn.value * side > turn.allowed) turn = deepest_tick(turn, side, from.time, to.time);
        if (turn.value * side >= -turn.precision) return report(turn);
        report(root_between(from, turn));
        if (wanted_) report(root_between(turn, to));
    }

    /// Straight ticks scallop the gap, so the ticks around a narrow miss may each have a turn of their own.
    Gap deepest_tick(Gap turn, double side, double earliest, double latest) {
        const double tick = problem_.dynamics.tick, middle = problem_.dynamics.ticks_before(turn.time);
        if (turn.value * side > (norm(problem_.dynamics.gravity) + turn.front_speed / turn.time) * tick * tick)
            return turn;
        const auto depth = [&](double time) {
            const Gap gap = visit(time);
            if (gap.value * side < turn.value * side) turn = gap;
            return gap.value * side;
        };
        for (int i = -2; i <= 2; ++i) {
            const double start = larger((middle + i) * tick, earliest), end = smaller((middle + i + 1) * tick, latest);
            if (start < end) find_minimum(depth, start, end, 1e-4);
        }
        return turn;
    }

    /// Newton's method, kept inside the bracket. Where a path jumps there is no root, and `report` turns the result
    /// down.
    Gap root_between(Gap low, Gap high) {
        const bool starts_outside = is_outside(low);
        Gap last = abs(low.value) < abs(high.value) && !is_root(low) ? low : high;
        double stride = 2 * (high.time - low.time);
        for (int steps = 0; steps < 100; ++steps) {
            double time = last.time - last.value / last.slope;
            if (!(time > low.time && time < high.time && abs(time - last.time) < stride / 2))
                time = low.time + (high.time - low.time) / 2;
            if (!(time > low.time && time < high.time)) break;
            stride = abs(time - last.time) * 1.5;
            last = visit(time);
            if (is_root(last)) return last;
            ((last.value > 0) == starts_outside ? low : high) = last;
        }
        // The bracket is as narrow as time allows, so what is left of the gap is rounding unless the path jumped.
        last.allowed = larger(last.allowed, smaller(1e-13 * abs(last.slope) * last.time, 1e3 * last.allowed));
        return last;
    }

    const Problem& problem_;
    FunctionRef<Gap(double)> gap_at_;
    MeetingSink sink_;
    double horizon_;
    Gap closest_;
    bool wanted_ = true;
};

}  // namespace

Meeting scan(const Problem& problem, FunctionRef<Gap(double)> gap_at, MeetingSink sink) {
    return Scan(problem, gap_at, sink).run();
}

}  // namespace deadeye::detail
