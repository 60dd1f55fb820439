// The distance along a trajectory is the integral of its speed, which has no formula. It is found piece by piece with
// adaptive Gauss-Legendre quadrature, which needs few samples where the speed is smooth. The time at a distance is a
// root of that integral.

#include "math/roots.hpp"
#include "motion/waypoints.hpp"

namespace deadeye::detail {
namespace {

/// A stretch of a trajectory, ending at clock time `end`, on which velocity is one polynomial in the time since
/// `origin`.
struct Piece {
    double origin, end;            ///< Seconds.
    std::array<Vec3, 3> velocity;  ///< The coefficients, constant term first.

    [[nodiscard]] double speed(double t) const { return length(velocity[0] + (velocity[1] + velocity[2] * t) * t); }

    /// The five-point Gauss-Legendre rule.
    [[nodiscard]] double estimate(double from, double to) const {
        constexpr double middle_weight = 128. / 225;
        constexpr double inner_node = 0.5384693101056831;
        constexpr double inner_weight = 0.47862867049936647;
        constexpr double outer_node = 0.906179845938664;
        constexpr double outer_weight = 0.23692688505618908;
        const double half = (to - from) / 2;
        const double middle = from + half;
        const auto pair = [&](double node) { return speed(middle - half * node) + speed(middle + half * node); };
        return half *
               (middle_weight * speed(middle) + inner_weight * pair(inner_node) + outer_weight * pair(outer_node));
    }

    /// Halves the interval until that changes its `coarse` estimate by no more than `allowed`, or `depth` runs out.
    [[nodiscard]] double refine(double from, double to, double coarse, double allowed, int depth) const {
        // A difference of a few ulp is only rounding, which no halving removes.
        constexpr double rounding = 1e-15;
        assert(depth >= 0);
        const double middle = from + (to - from) / 2;
        const double left = estimate(from, middle);
        const double right = estimate(middle, to);
        if (!(abs(left + right - coarse) > max(allowed, rounding * coarse)) || depth == 0) return left + right;
        return refine(from, middle, left, allowed / 2, depth - 1) + refine(middle, to, right, allowed / 2, depth - 1);
    }

    /// Speed has a corner where the body turns back, which quadrature can overlook, so split wherever v . a = 0.
    [[nodiscard]] double distance(double from, double to, double tolerance) const {
        // The tolerance is shared among up to four stretches, with room for the error of the estimate that scales it.
        constexpr double tolerance_shares = 16;
        // This bounds the work for a tolerance that cannot be met.
        constexpr int most_halvings = 18;
        const Vec3 a = velocity[0] + (velocity[1] + velocity[2] * from) * from;
        const Vec3 b = velocity[1] + velocity[2] * (2 * from);
        const Vec3 c = velocity[2];
        const std::array turning{dot(a, b), dot(b, b) + 2 * dot(a, c), 3 * dot(b, c), 2 * dot(c, c)};
        FixedVector<double, 6> ends = polynomial_roots(turning, to - from);
        ends.push(to - from);
        const Piece shifted{0, 0, {a, b, c}};
        const double allowed = tolerance * shifted.estimate(0, to - from) / tolerance_shares;
        double sum = 0;
        double start = 0;
        for (const double stop : ends) {
            sum += shifted.refine(start, stop, shifted.estimate(start, stop), allowed, most_halvings);
            start = stop;
        }
        return sum;
    }
};

/// The piece that continues from `time`.
Piece piece_after(const Waypoints& path, double time, Cursor& cursor) {
    assert(path.size > 0);
    const double first = path.times[0];
    const double last = path.times[path.size - 1];
    const double most = path.options.max_extrapolation;
    if (time < first - most) return {time, first - most, {}};
    if (time < first) return {first, first, {path.bodies[0].velocity, path.extras[0].acceleration}};
    if (time >= last + most) return {time, infinity, {}};
    if (time >= last)
        return {last, last + most, {path.bodies[path.size - 1].velocity, path.extras[path.size - 1].acceleration}};
    const std::size_t i = path.segment_at(time, &cursor);
    return {path.times[i], path.times[i + 1], path.segment(i).velocity_terms()};
}

}  // namespace

double Waypoints::distance(double from, double to, double tolerance) const {
    Cursor cursor;
    double sum = 0;
    while (from < to) {
        const Piece piece = piece_after(*this, from, cursor);
        sum += piece.distance(from - piece.origin, min(piece.end, to) - piece.origin, tolerance);
        from = piece.end;
    }
    return sum;
}

Result<double> Waypoints::time_at_distance(double from, double distance, double tolerance) const {
    Cursor cursor;
    while (distance > 0) {
        const Piece piece = piece_after(*this, from, cursor);
        const double start = from - piece.origin;
        double span = piece.end - from;
        if (piece.end == infinity) {
            // Even with a stop on the way, acceleration a covers a t^2 / 4 in time t.
            const double acceleration = length(piece.velocity[1]);
            span = 2 * (acceleration > 0 ? sqrt(4 * distance / acceleration) : distance / piece.speed(start));
            if (!is_finite(span)) return {Status::unreachable};
        }
        const auto excess = [&](double time) { return piece.distance(start, start + time, tolerance / 2) - distance; };
        const double beyond = excess(span);
        const double allowed = distance * tolerance / 2;
        if (beyond > 0) return {Status::ok, from + find_root(excess, {0, -distance}, {span, beyond}, allowed)};
        if (beyond >= -allowed) return {Status::ok, from + span};
        if (piece.end == infinity) return {Status::unreachable};
        distance = -beyond;
        from = piece.end;
    }
    return {Status::ok, from};
}

}  // namespace deadeye::detail
