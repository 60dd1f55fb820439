#pragma once

// The position on a Hermite segment, for one segment or for a register of them. It is written as an offset from an end,
// so that the ends are met exactly and large coordinates lose no more digits than they must.

#include "math/simd/xyz.hpp"
#include "motion/segment_job.hpp"

namespace deadeye::DEADEYE_ISA {

/// What the chord and the two velocities count for, a share `s` of the way along a Hermite cubic.
template <class N>
struct HermiteWeights {
    N chord, start, end;

    DEADEYE_INLINE HermiteWeights(const N& elapsed, const N& s)
        : chord(s * s * (N(3) - N(2) * s)),
          start(elapsed * (N(1) - s) * (N(1) - s)),
          end(-(elapsed * s * (N(1) - s))) {}

    /// The offset from `p0`. P is a number type, or a vector of one.
    template <class P>
    [[nodiscard]] DEADEYE_INLINE P offset(const P& p0, const P& v0, const P& p1, const P& v1) const {
        return (p1 - p0) * chord + v0 * start + v1 * end;
    }
};

/// The Hermite cubic from (p0, v0) to (p1, v1), continued along the end velocities. Each end is met exactly.
template <class N>
DEADEYE_INLINE Xyz<N> hermite_position(const Xyz<N>& p0, const Xyz<N>& v0, const Xyz<N>& p1, const Xyz<N>& v1,
                                       const N& elapsed, const N& duration) {
    auto past_end = elapsed >= duration;
    HermiteWeights<N> weights(elapsed, select(past_end, N(1), max(elapsed / duration, N(0))));
    weights.chord = select(past_end, N(0), weights.chord);
    weights.end = select(past_end, elapsed - duration, weights.end);
    return select(past_end, p1, p0) + weights.offset(p0, v0, p1, v1);
}

/// Clock times are subtracted in double, before they meet the lane type.
template <class N>
DEADEYE_INLINE N time_between(const jobs::Column<double>& from, const jobs::Column<double>& to, std::size_t i) {
    if constexpr (is_single_precision<N>) {
        using Wide = std::conditional_t<width_of<N> == 1, double, Twin<Pack<double>>>;
        double lanes[width_of<N>];
        store(lanes, load<Wide>(to, i) - load<Wide>(from, i));
        return load_as<N>(lanes);
    } else {
        return load<N>(to, i) - load<N>(from, i);
    }
}

/// Writes the positions of one register of items from i on. Returns whether any of them was bad input.
template <class N>
DEADEYE_INLINE bool evaluate_segments(const jobs::SegmentJob<LaneOf<N>>& job, std::size_t i) {
    const N duration = time_between<N>(job.start_time, job.end_time, i);
    const Xyz<N> position =
        hermite_position(load<N>(job.start_position, i), load<N>(job.start_velocity, i), load<N>(job.end_position, i),
                         load<N>(job.end_velocity, i), time_between<N>(job.start_time, job.time, i), duration);
    store(job.position, i, position);
    // Every input reaches this sum, so it is finite only if they all are.
    const N sum = position.x + position.y + position.z + duration;
    return any(!(duration > N(0) && sum - sum == N(0)));
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::SegmentJob<LaneOf<N>>& shared) {
    const auto job = shared;  // A copy stays in registers across the stores.
    bool doubtful = false;
    std::size_t i = 0;
    for (; i + width_of<N> <= job.count; i += width_of<N>) doubtful |= evaluate_segments<N>(job, i);
    for (; i < job.count; ++i) doubtful |= evaluate_segments<LaneOf<N>>(job, i);
    shared.doubtful = doubtful;
}

}  // namespace deadeye::DEADEYE_ISA
