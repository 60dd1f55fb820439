#pragma once

#include "deadeye/aim.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

/// Walks a route on from the leg that it was last asked about. So a search pays only for the stretch of the route that
/// it looks at.
template <Vector V>
class RouteWalker {
public:
    explicit RouteWalker(const BasicRoute<V>& route) : route_(route) {}

    /// As `BasicRoute::operator()`.
    V operator()(double ahead) const {
        const std::span<const V> points = route_.points;
        const double distance = route_.travelled + route_.speed * ahead;
        if (points.empty() || !is_non_negative(route_.speed) || !is_finite(distance))
            return {std::numeric_limits<ScalarOf<V>>::quiet_NaN()};
        if (distance <= 0) return points.front();
        // Going back starts from where the walker is now, so that each leg always starts at the same bits.
        if (distance < leg_.start) leg_ = distance < present_.start ? Leg{} : present_;
        assert(leg_.index < points.size());
        for (; leg_.index + 1 < points.size(); ++leg_.index) {
            if (leg_.start <= route_.travelled) present_ = leg_;
            const Vec3 from = widen(points[leg_.index]);
            const Vec3 along = widen(points[leg_.index + 1]) - from;
            const double length = norm(along);
            if (!(distance >= leg_.start + length))
                return vec_cast<V>(from + along * ((distance - leg_.start) / length));
            leg_.start += length;
        }
        return points.back();
    }

private:
    struct Leg {
        std::size_t index = 0;
        double start = 0;  ///< How far along the route it begins.
    };

    const BasicRoute<V>& route_;
    mutable Leg leg_;      ///< That it was last asked about.
    mutable Leg present_;  ///< The latest leg that is known to start no further along than `travelled`.
};

}  // namespace deadeye::detail
