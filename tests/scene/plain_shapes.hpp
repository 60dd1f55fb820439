#pragma once

// The reference for casts. It knows only how far a point is from a shape, in long double. Every shape is convex, so
// along a line that distance has one minimum, and contacts are found by bisection on either side of it.

#include <Eigen/Geometry>
#include <functional>

#include "support/test.hpp"

namespace deadeye::testing::plain {

using Real = long double;
using Point = Eigen::Matrix<Real, 3, 1>;
using Distance = std::function<Real(const Point&)>;

inline Point point(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Eigen::Quaternion<Real> turn(const Quat& q) { return Eigen::Quaternion<Real>(q.w, q.x, q.y, q.z).normalized(); }

inline Real from_segment(const Point& p, const Point& a, const Point& b) {
    const Real squared = (b - a).squaredNorm();
    const Real share = squared > 0 ? std::clamp<Real>((p - a).dot(b - a) / squared, 0, 1) : 0;
    return (p - a - share * (b - a)).norm();
}

inline Distance from_triangle(const Point& a, const Point& b, const Point& c) {
    return [=](const Point& p) {
        const Point normal = (b - a).cross(c - a).normalized();
        const auto is_left = [&](const Point& from, const Point& to) {
            return (to - from).cross(p - from).dot(normal) > 0;
        };
        if (is_left(a, b) && is_left(b, c) && is_left(c, a)) return std::abs((p - a).dot(normal));
        return std::min({from_segment(p, a, b), from_segment(p, b, c), from_segment(p, c, a)});
    };
}

/// Negative inside.
inline Distance from_shape(Shape shape, const Point& centre, Real radius, const Point& extent,
                           const Eigen::Quaternion<Real>& rotation) {
    return [=](const Point& p) {
        const Point local = rotation.conjugate() * (p - centre);
        if (shape == Shape::sphere) return local.norm() - radius;
        if (shape == Shape::capsule) return from_segment(local, -extent, extent) - radius;
        if (shape == Shape::plane) return local.dot(extent.normalized());
        const Point beyond = local.cwiseAbs() - extent.cwiseAbs();
        return beyond.cwiseMax(0).norm() + std::min<Real>(beyond.maxCoeff(), 0);
    };
}

/// How a sphere fares against one shape on its way.
struct Passage {
    bool touches = false;
    bool is_doubtful = false;    ///< It grazes the shape, or starts or ends on it.
    double entry = 0, exit = 0;  ///< The exit is no more than 1.
};

inline Passage passage(const Distance& distance, const Point& from, const Point& to, Real radius, Real doubt) {
    const auto gap = [&](Real share) { return distance(from + share * (to - from)) - radius; };
    if (gap(0.5) > (to - from).norm() / 2 + doubt) return {};
    Real low = 0, high = 1;
    for (int i = 0; i < 80; ++i) {
        const Real third = (high - low) / 3;
        if (gap(low + third) < gap(high - third))
            high -= third;
        else
            low += third;
    }
    const auto edge = [&](Real outside, Real inside) {
        if (gap(outside) <= 0) return static_cast<double>(outside);
        for (int i = 0; i < 60; ++i) (gap((outside + inside) / 2) > 0 ? outside : inside) = (outside + inside) / 2;
        return static_cast<double>(inside);
    };
    // A ray that goes through a face only just reaches it.
    const bool pierces = radius == 0 && std::abs(gap(low)) < doubt * 1e-5;
    const bool is_doubtful =
        (!pierces && std::abs(gap(low)) < doubt) || std::abs(gap(0)) < doubt || std::abs(gap(1)) < doubt;
    if (!pierces && gap(low) > 0) return {false, is_doubtful};
    return {true, is_doubtful, edge(0, low), edge(1, low)};
}

}  // namespace deadeye::testing::plain
