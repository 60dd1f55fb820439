#include "aim/problem.hpp"
#include "deadeye/lead.hpp"

namespace deadeye::detail {
namespace {

/// In the frame that falls with the shot, the target is at D(t) = r + v t + h t^2.
struct Parabola {
    Vec3 r, v, h;
    double speed, barrel;

    [[nodiscard]] Vec3 at(double t) const { return r + (v + h * t) * t; }
    [[nodiscard]] double gap(double t) const { return length(at(t)) - barrel - speed * t; }
    [[nodiscard]] Meeting meeting(double t) const { return {t, unit_or(at(t), unit_or(v, {1})), speed, abs(gap(t))}; }

    /// A time after which the gap keeps its sign and its trend.
    [[nodiscard]] double settled() const {
        const double size = length(r) + barrel, pace = length(v) + speed, bend = length(h);
        if (bend > 0) return min(4 * (pace / bend + sqrt(size / bend)), 1e50 * size / pace);
        return pace > 0 ? 1e9 * size / pace : 0;
    }
};

// The gap is least at an end, or where D . D' = speed |D|. Squared, that is of degree six.
Meeting closest(const Parabola& p, const FixedVector<double, 6>& turns, double end) {
    const std::array squared{dot(p.r, p.r), 2 * dot(p.r, p.v), dot(p.v, p.v) + 2 * dot(p.r, p.h), 2 * dot(p.v, p.h),
                             dot(p.h, p.h)};
    const std::array along{squared[1] / 2, squared[2], 1.5 * squared[3], 2 * squared[4]};
    std::array<double, 7> stationary{};
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = 0; j < 4; ++j) stationary[i + j] += along[i] * along[j];
    }
    for (std::size_t i = 0; i < 5; ++i) stationary[i] -= square(p.speed) * squared[i];

    Meeting best = p.meeting(0);
    for (const auto& times : {polynomial_roots(std::span(stationary).first(p.h == Vec3{} ? 3 : 7), end), turns}) {
        for (const double time : times) {
            if (abs(p.gap(time)) < best.miss) best = p.meeting(time);
        }
    }
    return best;
}

Meeting solve_straight(const Parabola& p, const Problem& problem, MeetingSink sink) {
    const double first = intercept_time(Vec3{}, p.speed, p.r, p.v);
    if (first <= problem.max_time && is_finite(first)) {
        const double excess = (length(p.v) - p.speed) * (length(p.v) + p.speed),
                     second = dot(p.r, p.r) / (excess * first);
        if (sink(p.meeting(first)) && second > first && second <= problem.max_time && is_finite(second))
            sink(p.meeting(second));
        return {};
    }
    // A faster target is nearest when it recedes at the shot's speed. One that is no faster keeps getting nearer.
    const double pace = length(p.v), along = dot(p.r, unit_or(p.v, {})), across = length(cross(p.r, unit_or(p.v, {})));
    double time = problem.max_time < infinity ? problem.max_time : default_horizon;
    if (pace > p.speed)
        time = std::clamp((across * p.speed / sqrt((pace - p.speed) * (pace + p.speed)) - along) / pace, 0.0,
                          problem.max_time);
    const Meeting best = p.meeting(pace + p.speed > 0 && is_finite(time) ? time : 0);
    if (problem.tolerance > 0 && best.miss <= problem.tolerance) sink(best);
    return best;
}

}  // namespace

// |D|^2 - (barrel + speed t)^2 is a quartic with the gap's sign, so each stretch between its turns has one root at
// most.
Meeting solve_parabola(const Problem& problem, MeetingSink sink) {
    const Parabola p{problem.target.position, problem.target.velocity - problem.inherited,
                     (problem.target.acceleration - problem.dynamics.gravity) / 2, problem.speed, problem.barrel};
    if (p.h == Vec3{} && p.barrel == 0) return solve_straight(p, problem, sink);

    const double end = min(problem.max_time, p.settled());
    const std::array slope{2 * (dot(p.r, p.v) - p.barrel * p.speed),
                           2 * (dot(p.v, p.v) - square(p.speed) + 2 * dot(p.r, p.h)), 6 * dot(p.v, p.h),
                           4 * dot(p.h, p.h)};
    FixedVector<double, 6> turns = polynomial_roots(slope, end);
    turns.push(end);

    const auto gap = [&](double t) { return p.gap(t); };
    CurvePoint from{0, gap(0)};
    bool met = from.y == 0;
    if (met && !sink(p.meeting(0))) return {};
    for (const double time : turns) {
        const CurvePoint to{time, gap(time)};
        const bool crosses = (from.y > 0 && to.y <= 0) || (from.y < 0 && to.y >= 0);
        const bool grazes = to.y > 0 && to.y < from.y && to.y <= problem.allowed_miss(length(p.r) + p.speed * time);
        if (crosses || grazes) {
            met = true;
            if (!sink(p.meeting(crosses ? find_root(gap, from, to) : time))) return {};
        }
        from = to;
    }
    if (met) return {};
    const Meeting best = closest(p, turns, end);
    if (best.miss <= problem.allowed_miss(length(p.r) + p.speed * best.time)) sink(best);
    return best;
}

}  // namespace deadeye::detail
