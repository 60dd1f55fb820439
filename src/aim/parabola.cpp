// Every meeting of a parabola, or a straight shot, with a target of constant acceleration. The meetings are the roots
// of a quartic. They are bracketed between its turning points, and then found on the gap itself, which keeps the digits
// that squaring would lose. So no meeting is missed, and `unreachable` is a proof.

#include "aim/problem.hpp"
#include "deadeye/lead.hpp"

namespace deadeye::detail {
namespace {

/// In the frame that falls with the shot, the target is at D(t) = r + v t + h t^2.
struct Parabola {
    Vec3 r, v, h;
    double speed, barrel;

    [[nodiscard]] Vec3 at(double t) const { return r + (v + h * t) * t; }
    /// How far the target is beyond all shots.
    [[nodiscard]] double gap(double t) const { return length(at(t)) - barrel - speed * t; }
    [[nodiscard]] Meeting meeting(double t) const { return {t, unit_or(at(t), unit_or(v, {1})), speed, abs(gap(t))}; }

    /// A time after which the gap keeps its sign and its trend.
    [[nodiscard]] double settled() const {
        const double size = length(r) + barrel;
        const double relative_speed = length(v) + speed;
        const double bend = length(h);
        // A bend that is next to nothing would give a time at which powers overflow. Without any, the target is
        // followed until its start is lost in its travel. Both are multiples of the time that it takes to cover the
        // distance.
        constexpr double longest_curved = 1e50;
        constexpr double longest_straight = 1e9;
        if (bend > 0)
            return min(4 * (relative_speed / bend + sqrt(size / bend)), longest_curved * size / relative_speed);
        return relative_speed > 0 ? longest_straight * size / relative_speed : 0;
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
    const std::size_t terms = p.h == Vec3{} ? 3 : stationary.size();
    for (const auto& times : {polynomial_roots(std::span(stationary).first(terms), end), turns}) {
        for (const double time : times) {
            if (abs(p.gap(time)) < best.miss) best = p.meeting(time);
        }
    }
    return best;
}

Meeting solve_straight(const Parabola& p, const Problem& problem, MeetingSink sink) {
    const double first = intercept_time(Vec3{}, p.speed, p.r, p.v);
    if (first <= problem.max_time && is_finite(first)) {
        // The product of the quadratic's two roots gives the second.
        const double excess = (length(p.v) - p.speed) * (length(p.v) + p.speed);
        const double second = dot(p.r, p.r) / (excess * first);
        const bool wants_more = sink(p.meeting(first));
        if (wants_more && second > first && second <= problem.max_time && is_finite(second)) sink(p.meeting(second));
        return {};
    }
    // A faster target is nearest when it recedes at the shot's speed. One that is no faster keeps getting nearer.
    const double relative_speed = length(p.v);
    const double along = dot(p.r, unit_or(p.v, {}));
    const double across = length(cross(p.r, unit_or(p.v, {})));
    double time = problem.max_time < infinity ? problem.max_time : default_horizon;
    if (relative_speed > p.speed)
        time = std::clamp(
            (across * p.speed / sqrt((relative_speed - p.speed) * (relative_speed + p.speed)) - along) / relative_speed,
            0.0, problem.max_time);
    const Meeting best = p.meeting(relative_speed + p.speed > 0 && is_finite(time) ? time : 0);
    if (problem.tolerance > 0 && best.miss <= problem.tolerance) sink(best);
    return best;
}

}  // namespace

// |D|^2 - (barrel + speed t)^2 is a quartic with the gap's sign, so between two of its turning points the gap has one
// root at most.
Meeting solve_parabola(const Problem& problem, MeetingSink sink) {
    assert(problem.has_closed_form() && !problem.path);
    const Parabola p{.r = problem.target.position,
                     .v = problem.target.velocity - problem.inherited,
                     .h = (problem.target.acceleration - problem.dynamics.gravity) / 2,
                     .speed = problem.speed,
                     .barrel = problem.barrel};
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
            const double meeting_time = crosses ? find_root(gap, from, to) : time;
            if (!sink(p.meeting(meeting_time))) return {};
        }
        from = to;
    }
    if (met) return {};
    const Meeting best = closest(p, turns, end);
    if (best.miss <= problem.allowed_miss(length(p.r) + p.speed * best.time)) sink(best);
    return best;
}

}  // namespace deadeye::detail
