#pragma once

// From chance to a direction in the muzzle's frame: x right, y up, z forward.

#include "math/elementary.hpp"
#include "math/simd/xyz.hpp"
#include "spread/spread_job.hpp"

namespace deadeye::DEADEYE_ISA {

/// A cone's half-widths, in the plane that its pattern is drawn in. Each pattern has the map that makes it simplest:
/// Lambert's, which keeps areas, for `uniform`; the flat disc for `centered`; and plain angles for the rest.
template <class N>
DEADEYE_INLINE N cone_extent(Pattern pattern, bool flat, const N& half_angle) {
    if (pattern == Pattern::centered) {
        SinCos<N> edge = sincos(half_angle);
        return abs(edge.sin / max(edge.cos, N(1e-18F)));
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
    // The edge is at 3 deviations. In a plane that holds 1 - e^-4.5 of the pellets, and the inverse is Rayleigh's.
    if (!flat)
        return min(sqrt(abs(log_of_fraction(N(1) - chance * N(static_cast<LaneOf<N>>(1 - 0.011108996538242306)))) *
                        N(static_cast<LaneOf<N>>(2. / 9))),
                   N(1));
    // On a line it holds erf(3 / sqrt 2). The inverse over y is smooth in -log(1 - y^2); this fit is within 1e-6.
    N y = chance * N(static_cast<LaneOf<N>>(0.9973002039367398));
    return min(y * horner(-log_of_fraction(N(1) - y * y), 0.4177711688, 0.1093781086, 0.005417914387, -0.001054087196,
                          -0.0001014835764, 4.193859424e-05, -4.380166963e-06, 1.650401452e-07),
               N(1));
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
DEADEYE_INLINE Xyz<N> chance_direction(Pattern pattern, bool flat, const N& wide, const N& tall, const N& outwards,
                                       const N& around) {
    N radius = radius_at(pattern, flat, outwards);
    if (flat) return cone_direction(pattern, flat, select(around < N(0.5), radius, -radius) * wide, N(0));
    SinCos<N> side = sincos_turns(around);
    return cone_direction(pattern, flat, radius * wide * side.cos, radius * tall * side.sin);
}

DEADEYE_INLINE bool is_by_chance(Pattern pattern) { return pattern != Pattern::fan && pattern != Pattern::fixed; }

/// Where a `fan` or `fixed` pellet lies in the unit circle.
inline Vec2 placed_point(const Spread& spread, std::uint32_t index, std::uint32_t count) {
    if (spread.pattern == Pattern::fixed) return spread.points[index % spread.points.size()];
    return {count < 2 ? 0 : (2.0 * index - (count - 1)) / (count - 1), 0};
}

}  // namespace deadeye::DEADEYE_ISA
