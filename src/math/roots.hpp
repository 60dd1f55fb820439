#pragma once

#include <functional>

#include "math/function_ref.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

using Curve = FunctionRef<double(double)>;

/// A few numbers without an allocation. What does not fit is dropped.
template <class T, std::size_t capacity>
struct Few {
    std::array<T, capacity> items{};
    std::size_t count = 0;

    void push(const T& item) {
        if (count < capacity) items[count++] = item;
    }
    [[nodiscard]] const T* begin() const { return items.data(); }
    [[nodiscard]] const T* end() const { return items.data() + count; }
};

struct CurvePoint {
    double x, y;
};

/// Where `f` changes sign between two points on it, with 0 <= low.x < high.x. It stops when |f| <= `enough`, or when
/// the bracket is `precision` of its own position. At most 200 calls.
double find_root(Curve f, CurvePoint low, CurvePoint high, double enough = 0, double precision = 4e-16);

/// A local minimum of `f` in [low, high], to `precision` of the interval.
CurvePoint find_minimum(Curve f, double low, double high, double precision);

/// The real roots of a x^2 + b x + c in ascending order; one when a = 0. A double root comes twice.
Few<double, 2> quadratic_roots(double a, double b, double c);

/// Where a polynomial of degree 6 or less (constant term first) changes sign in [0, high], in ascending order.
Few<double, 6> polynomial_roots(std::span<const double> coefficients, double high);

}  // namespace deadeye::detail
