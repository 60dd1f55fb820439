#pragma once

// From random numbers to a direction in the muzzle's frame: x right, y up, z forward.
//
// A pellet is drawn as a point in a plane, by inverse transform sampling, and the plane is then mapped onto the sphere.
// Nothing is rejected and drawn again, so every pellet takes exactly two numbers and every lane does the same work.

#include "math/elementary.hpp"
#include "math/simd/xyz.hpp"
#include "spread/spread_job.hpp"

namespace deadeye::DEADEYE_ISA {

/// A cone's half-widths, in the plane that its pattern is drawn in. Each pattern has the map that makes it simplest:
/// Lambert's, which keeps areas, for `uniform`; the flat disc for `centered`; and plain angles for the rest.
template <class N>
DEADEYE_INLINE N cone_extent(Pattern pattern, bool flat, const N& half_angle) {
    if (pattern == Pattern::centered) {
        // With this floor, the tangent's square still fits a float.
        constexpr float least_cosine = 1e-18F;
        SinCos<N> edge = sincos(half_angle);
        return abs(edge.sin / max(edge.cos, N(least_cosine)));
    }
    if (pattern != Pattern::uniform || flat) return half_angle;
    return quarter_sine(half_angle * N(static_cast<LaneOf<N>>(1 / detail::pi)));
}

/// The distance from the centre, as a share of the cone, below which a share `chance` of pellets fall.
template <class N>
DEADEYE_INLINE N radius_at(Pattern pattern, bool flat, const N& chance) {
    if (pattern == Pattern::uniform && !flat) return sqrt(chance);
    if (pattern == Pattern::ring) return N(1);
    if (pattern != Pattern::gaussian) return chance;
    // The edge is at 3 deviations.
    using T = LaneOf<N>;
    if (!flat) {
        // In a plane the distance has Rayleigh's distribution, and the edge holds 1 - e^-4.5 of it.
        constexpr double share_inside = 1 - 0.011108996538242306;
        N logarithm = log_of_fraction(N(1) - chance * N(static_cast<T>(share_inside)));
        return min(sqrt(abs(logarithm) * N(static_cast<T>(2. / 9))), N(1));
    }
    // On a line the edge holds erf(3 / sqrt 2). The inverse of erf, over y, is smooth in -log(1 - y^2), and this
    // polynomial fits it to within 1e-6.
    constexpr double share_inside = 0.9973002039367398;
    N y = chance * N(static_cast<T>(share_inside));
    N ratio = horner(-log_of_fraction(N(1) - y * y), 0.4177711688, 0.1093781086, 0.005417914387, -0.001054087196,
                     -0.0001014835764, 4.193859424e-05, -4.380166963e-06, 1.650401452e-07);
    return min(y * ratio, N(1));
}

/// The direction for the point (x, y) of the pattern's plane.
template <class N>
DEADEYE_INLINE Xyz<N> cone_direction(Pattern pattern, bool flat, const N& x, const N& y) {
    N squared = x * x + y * y;
    if (pattern == Pattern::centered) {
        N forward = N(1) / sqrt(N(1) + squared);
        return {x * forward, y * forward, forward};
    }
    if (pattern == Pattern::uniform && !flat) {
        N stretch = N(2) * sqrt(abs(N(1) - squared));
        return {x * stretch, y * stretch, N(1) - N(2) * squared};
    }
    N angle = sqrt(squared);
    SinCos<N> tilt = sincos(angle);
    N stretch = select(angle > N(0), tilt.sin / angle, N(1));
    return {x * stretch, y * stretch, tilt.cos};
}

/// The direction that two numbers in (0, 1) stand for: how far out, and which way round.
template <class N>
DEADEYE_INLINE Xyz<N> random_direction(Pattern pattern, bool flat, const N& wide, const N& tall, const N& outwards,
                                       const N& around) {
    N radius = radius_at(pattern, flat, outwards);
    if (flat) return cone_direction(pattern, flat, select(around < N(0.5), radius, -radius) * wide, N(0));
    SinCos<N> side = sincos_turns(around);
    return cone_direction(pattern, flat, radius * wide * side.cos, radius * tall * side.sin);
}

DEADEYE_INLINE bool is_random_pattern(Pattern pattern) { return pattern != Pattern::fan && pattern != Pattern::fixed; }

/// Where a `fan` or `fixed` pellet lies in the unit circle.
inline Vec2 pattern_point(const Spread& spread, std::uint32_t index, std::uint32_t count) {
    assert(spread.pattern == Pattern::fan || (spread.pattern == Pattern::fixed && !spread.points.empty()));
    if (spread.pattern == Pattern::fixed) return spread.points[index % spread.points.size()];
    return {count < 2 ? 0 : (2.0 * index - (count - 1)) / (count - 1), 0};
}

}  // namespace deadeye::DEADEYE_ISA
