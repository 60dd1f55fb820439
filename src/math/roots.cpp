#include "math/roots.hpp"

namespace deadeye::detail {

// Chandrupatla's method: inverse quadratic interpolation where the last three points allow it, else bisection.
double find_root(Curve f, CurvePoint low, CurvePoint high, double enough, double precision) {
    CurvePoint newest = low, across = high, oldest = high;
    double share = std::clamp(low.y / (low.y - high.y), 0.01, 0.99);
    for (int calls = 0;; ++calls) {
        const CurvePoint best = abs(newest.y) < abs(across.y) ? newest : across;
        const double near = min(newest.x, across.x), far = max(newest.x, across.x);
        const double least_share = 0.5 * precision * max(best.x, DBL_MIN) / (far - near);
        if (abs(best.y) <= enough || !(least_share < 0.5) || calls == 200) return best.x;
        double x = newest.x + min(1 - least_share, max(share, least_share)) * (across.x - newest.x);
        // A bracket over many orders of magnitude is halved in its logarithm.
        if (calls > 2 && share == 0.5 && far > 64 * near) x = near > 0 ? sqrt(near) * sqrt(far) : far * 0x1p-12;
        if (!(x > near && x < far)) x = near + (far - near) / 2;

        const CurvePoint next{x, f(x)};
        if ((next.y > 0) == (newest.y > 0)) {
            oldest = newest;
        } else {
            oldest = across;
            across = newest;
        }
        newest = next;

        const double xi = (newest.x - across.x) / (oldest.x - across.x),
                     phi = (newest.y - across.y) / (oldest.y - across.y);
        share = 0.5;
        if (phi * phi < xi && square(1 - phi) < 1 - xi) {
            share = newest.y / (across.y - newest.y) * oldest.y / (across.y - oldest.y) +
                    (oldest.x - newest.x) / (across.x - newest.x) * newest.y / (oldest.y - newest.y) * across.y /
                        (oldest.y - across.y);
        }
    }
}

CurvePoint find_minimum(Curve f, double low, double high, double precision) {
    constexpr double golden = 2 - std::numbers::phi;
    const double narrow = (high - low) * precision;
    CurvePoint best{low + golden * (high - low), 0};
    best.y = f(best.x);
    for (int calls = 0; calls < 100 && high - low > narrow; ++calls) {
        const bool probe_above = high - best.x > best.x - low;
        const double x = best.x + golden * ((probe_above ? high : low) - best.x), y = f(x);
        if (y < best.y) {
            (probe_above ? low : high) = best.x;
            best = {x, y};
        } else {
            (probe_above ? high : low) = x;
        }
    }
    return best;
}

Few<double, 2> quadratic_roots(double a, double b, double c) {
    if (a == 0) return b == 0 ? Few<double, 2>{} : Few<double, 2>{{-c / b, 0}, 1};
    const double discriminant = b * b - 4 * a * c;
    if (!(discriminant >= 0)) return {};
    // The two roots multiply to c / a, so the small one comes from the large one without cancellation.
    const double q = -(b + (b < 0 ? -sqrt(discriminant) : sqrt(discriminant))) / 2;
    const double large = q / a, small = q == 0 ? 0 : c / q;
    return {{min(large, small), max(large, small)}, 2};
}

// A polynomial is monotonic between the roots of its derivative, so each piece holds one root at most.
Few<double, 6> polynomial_roots(std::span<const double> coefficients, double high) {
    Few<double, 6> roots;
    if (coefficients.size() <= 3) {
        const auto term = [&](std::size_t i) { return i < coefficients.size() ? coefficients[i] : 0; };
        for (const double root : quadratic_roots(term(2), term(1), term(0))) {
            if (within(root, 0, high)) roots.push(root);
        }
        return roots;
    }
    std::array<double, 6> derivative{};
    for (std::size_t i = 1; i < coefficients.size(); ++i) derivative[i - 1] = static_cast<double>(i) * coefficients[i];
    Few<double, 6> ends = polynomial_roots(std::span(derivative).first(coefficients.size() - 1), high);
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
