#pragma once

// Roots and minima of functions of one number. Each search is bracketed and has a limit on its calls, so it ends
// whatever the function does.

#include <functional>

#include "math/fixed_vector.hpp"
#include "math/function_ref.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

using ScalarFunction = FunctionRef<double(double)>;

/// A point on a function's graph.
struct CurvePoint {
    double x, y;
};

/// Where `f` changes sign between two points on it, with 0 <= low.x < high.x. It stops when |f| <= `enough`, or when
/// the bracket's width is `precision` times its position, which by default is about two ulp. It makes 200 calls at
/// most.
double find_root(ScalarFunction f, CurvePoint low, CurvePoint high, double enough = 0, double precision = 4e-16);

/// A local minimum of `f` in [low, high], located to a share `precision` of that interval.
CurvePoint find_minimum(ScalarFunction f, double low, double high, double precision);

/// The real roots of a x^2 + b x + c in ascending order; one when a = 0. A double root comes twice.
FixedVector<double, 2> quadratic_roots(double a, double b, double c);

/// Where a polynomial of degree 6 or less (constant term first) changes sign in [0, high], in ascending order.
FixedVector<double, 6> polynomial_roots(std::span<const double> coefficients, double high);

}  // namespace deadeye::detail
