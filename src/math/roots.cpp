// Roots are found by Chandrupatla's method (1997): inverse quadratic interpolation where the last three points make it
// safe, and bisection elsewhere. It needs no derivative, and is simpler than Brent's. Minima are found by
// golden-section search, which does not mind a corner. A polynomial's roots are isolated by those of its derivative.

#include "math/roots.hpp"

namespace deadeye::detail {

double find_root(ScalarFunction f, CurvePoint low, CurvePoint high, double enough, double precision) {
    // Bisection alone narrows a bracket to one ulp in about 60 calls, so this only ends a search that has gone wrong.
    constexpr int most_calls = 200;
    // The first step is the secant's, but kept off the ends, where it would hardly narrow the bracket.
    constexpr double least_first_share = 0.01;
    constexpr double most_first_share = 0.99;
    // A bracket whose ends differ by more than this factor is bisected in its logarithm, once interpolation has had a
    // few tries. An end at 0 has no logarithm, so the other end is shrunk by a fixed factor.
    constexpr double wide_ratio = 64;
    constexpr double shrink_towards_zero = 0x1p-12;

    // The root lies between `newest` and `across`. The next point is a `share` of the way from one to the other.
    CurvePoint newest = low;
    CurvePoint across = high;
    CurvePoint oldest = high;
    double share = std::clamp(low.y / (low.y - high.y), least_first_share, most_first_share);
    for (int calls = 0;; ++calls) {
        const CurvePoint best = abs(newest.y) < abs(across.y) ? newest : across;
        const double near = min(newest.x, across.x);
        const double far = max(newest.x, across.x);
        const double least_share = 0.5 * precision * max(best.x, DBL_MIN) / (far - near);
        if (abs(best.y) <= enough || !(least_share < 0.5) || calls == most_calls) return best.x;
        double x = newest.x + min(1 - least_share, max(share, least_share)) * (across.x - newest.x);
        if (calls > 2 && share == 0.5 && far > wide_ratio * near)
            x = near > 0 ? sqrt(near) * sqrt(far) : far * shrink_towards_zero;
        if (!(x > near && x < far)) x = near + (far - near) / 2;

        const CurvePoint next{x, f(x)};
        if ((next.y > 0) == (newest.y > 0)) {
            oldest = newest;
        } else {
            oldest = across;
            across = newest;
        }
        newest = next;

        // This is Chandrupatla's test that the inverse quadratic is monotonic within the bracket.
        const double xi = (newest.x - across.x) / (oldest.x - across.x);
        const double phi = (newest.y - across.y) / (oldest.y - across.y);
        share = 0.5;
        if (phi * phi < xi && square(1 - phi) < 1 - xi) {
            share = newest.y / (across.y - newest.y) * oldest.y / (across.y - oldest.y) +
                    (oldest.x - newest.x) / (across.x - newest.x) * newest.y / (oldest.y - newest.y) * across.y /
                        (oldest.y - across.y);
        }
    }
}

CurvePoint find_minimum(ScalarFunction f, double low, double high, double precision) {
    // Each call leaves 0.62 of the interval, so this many leave less than a double resolves.
    constexpr int most_calls = 100;
    constexpr double golden = 2 - std::numbers::phi;
    const double narrow = (high - low) * precision;
    CurvePoint best{low + golden * (high - low), 0};
    best.y = f(best.x);
    for (int calls = 0; calls < most_calls && high - low > narrow; ++calls) {
        const bool probe_above = high - best.x > best.x - low;
        const double x = best.x + golden * ((probe_above ? high : low) - best.x);
        const double y = f(x);
        double& probed_end = probe_above ? high : low;
        double& other_end = probe_above ? low : high;
        if (y < best.y) {
            other_end = best.x;
            best = {x, y};
        } else {
            probed_end = x;
        }
    }
    return best;
}

FixedVector<double, 2> quadratic_roots(double a, double b, double c) {
    if (a == 0) return b == 0 ? FixedVector<double, 2>{} : FixedVector<double, 2>{{-c / b, 0}, 1};
    const double discriminant = b * b - 4 * a * c;
    if (!(discriminant >= 0)) return {};
    // The two roots multiply to c / a, so the small one comes from the large one without cancellation.
    const double q = -(b + (b < 0 ? -sqrt(discriminant) : sqrt(discriminant))) / 2;
    const double large = q / a;
    const double small = q == 0 ? 0 : c / q;
    return {{min(large, small), max(large, small)}, 2};
}

// A polynomial is monotonic between the roots of its derivative, so each piece holds one root at most.
FixedVector<double, 6> polynomial_roots(std::span<const double> coefficients, double high) {
    assert(coefficients.size() <= 7);
    FixedVector<double, 6> roots;
    if (coefficients.size() <= 3) {
        const auto term = [&](std::size_t i) { return i < coefficients.size() ? coefficients[i] : 0; };
        for (const double root : quadratic_roots(term(2), term(1), term(0))) {
            if (within(root, 0, high)) roots.push(root);
        }
        return roots;
    }
    std::array<double, 6> derivative{};
    for (std::size_t i = 1; i < coefficients.size(); ++i) derivative[i - 1] = static_cast<double>(i) * coefficients[i];
    FixedVector<double, 6> ends = polynomial_roots(std::span(derivative).first(coefficients.size() - 1), high);
    ends.push(high);

    const auto value = [&](double x) {
        double sum = 0;
        for (std::size_t i = coefficients.size(); i-- > 0;) sum = sum * x + coefficients[i];
        return sum;
    };
    CurvePoint from{0, coefficients[0]};
    for (const double end : ends) {
        const CurvePoint to{end, value(end)};
        if ((from.y > 0) != (to.y > 0)) roots.push(find_root(value, from, to));
        from = to;
    }
    return roots;
}

}  // namespace deadeye::detail
