// Each function reduces its argument to a short interval, where a Taylor series is accurate to the last bit or two.

#include "math/scalar.hpp"

namespace deadeye::detail {
namespace {

// ln 2 is their sum. The head has so few bits that its multiples are exact.
constexpr double ln2_head = 0x1.62e42feep-1;
constexpr double ln2_tail = 1.90821492927058770002e-10;

/// (e^x - 1 - x) / x^2 for |x| <= 1/2. Terms are summed in fours, which shortens the chain of operations.
double exp_remainder(double x) {
    const double xx = x * x;
    const double x4 = xx * xx;
    const auto four = [&](double a, double b, double c, double d) { return (a + b * x) + xx * (c + d * x); };
    return (four(1. / 2, 1. / 6, 1. / 24, 1. / 120) + x4 * four(1. / 720, 1. / 5040, 1. / 40320, 1. / 362880)) +
           (x4 * x4) * (four(1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800) +
                        x4 * (1. / 87178291200 + x * (1. / 1307674368000)));
}

/// Built from its bits, for the exponents of normal doubles.
double power_of_two(int exponent) {
    constexpr int exponent_bias = 1023;
    constexpr unsigned fraction_bits = 52;
    return bits_as<double>(static_cast<std::uint64_t>(exponent + exponent_bias) << fraction_bits);
}

/// Arc tangent for x in [0, 1], from the nearest quarter c: atan x = atan c + atan((x - c) / (1 + x c)).
double atan_of_fraction(double x) {
    constexpr std::array at_quarters{0.0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, pi / 4};
    const double quarters = round_to_nearest(4 * x);
    const double c = quarters / 4;
    const double r = (x - c) / (1 + x * c);
    return at_quarters[static_cast<std::size_t>(quarters)] +
           r * horner(r * r, 1, -1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13, -1. / 15, 1. / 17);
}

}  // namespace

double exp(double x) {
    // Between these, the result is a normal double.
    constexpr double lowest = -708;
    constexpr double highest = 709;
    if (!(x > lowest)) return x < 0 ? 0 : not_a_number;
    if (x > highest) return infinity;
    const double doublings = round_to_nearest(x * std::numbers::log2e);
    const double r = (x - doublings * ln2_head) - doublings * ln2_tail;
    return (1 + (r + r * r * exp_remainder(r))) * power_of_two(static_cast<int>(doublings));
}

double log(double x) {
    if (!is_positive(x)) {
        if (x == 0) return -infinity;
        return x > 0 ? x : not_a_number;
    }
    int exponent = 0;
    double mantissa = std::frexp(x, &exponent);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --exponent;
    }
    return exponent * ln2_head + (log_near_one(mantissa) + exponent * ln2_tail);
}

double atan2(double y, double x) {
    if (!is_finite(x) || !is_finite(y)) return not_a_number;
    if (x == 0 && y == 0) return 0;
    double angle = abs(y) > abs(x) ? pi / 2 - atan_of_fraction(abs(x / y)) : atan_of_fraction(abs(y / x));
    if (x < 0) angle = pi - angle;
    return y < 0 ? -angle : angle;
}

double decay_excess(double x) { return x <= 0.5 ? exp_remainder(-x) : (x - 1 + exp(-x)) / (x * x); }

Vec3 unit_or(const Vec3& v, const Vec3& fallback) {
    const double squared = dot(v, v);
    // Outside these a square may have underflowed or overflowed, so the vector is scaled first.
    constexpr double least_square = 1e-280;
    constexpr double most_square = 1e280;
    if (within(squared, least_square, most_square)) return v / sqrt(squared);
    if (!is_finite(v) || v == Vec3{}) return fallback;
    const Vec3 scaled = v / max_norm(v);
    return scaled / norm(scaled);
}

Vec3 perpendicular(const Vec3& v) {
    // It lies in the xy plane, so that 2D work stays there.
    return unit_or({v.y, -v.x, 0}, {1, 0, 0});
}

Vec3 turn_unit_towards(const Vec3& from, const Vec3& to, double max_angle) {
    if (angle_between(from, to) <= max_angle) return to;
    const Vec3 side = unit_or(cross(cross(from, to), from), perpendicular(from));
    const auto [sin, cos] = sincos(max_angle);
    return from * cos + side * sin;
}

}  // namespace deadeye::detail
