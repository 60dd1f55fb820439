#pragma once

#include "aim/jobs.hpp"
#include "math/simd/xyz.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
struct Lead {
    N time;
    MaskOf<N> trusted;
};

/// Solves a t^2 + 2 b t + c = 0, where a = V.V - s^2, b = R.V and c = R.R, and bounds its own error.
///
/// With w = |b| + sqrt(b^2 - a c), the earlier root is c / w while the target approaches and w / -a while it recedes,
/// and neither cancels. With unit roundoff u and m = V.V + s^2, rounding moves a by at most 4 u m and the discriminant
/// by at most 20 u c m. So the time is off by at most 10 u c m / (w sqrt|discriminant|), plus 4 u m / |a| if receding.
/// The two margins keep that under 1e-9 (float: 1e-4), and leave no doubt about the signs that give the verdict.
template <class N>
DEADEYE_INLINE Lead<N> lead_from(const N& vv, const N& b, const N& c, const N& speed) {
    constexpr bool single = is_single_precision<N>;
    N root_margin(single ? 0x1p-6 : 0x1p-18), speed_margin(single ? 0x1p-8 : 0x1p-20),
        smallest(single ? 0x1p-50 : 0x1p-400);
    N ss = speed * speed, minus_a = ss - vv, m = ss + vv, discriminant = b * b + minus_a * c;
    N root = sqrt(abs(discriminant)), w = abs(b) + root;
    auto approaching = b < N(0);
    N time = select(approaching, c, w) / select(approaching, w, minus_a);
    // Overflow, NaN and a negative speed all fail one of these comparisons.
    auto trusted = root * w > c * m * root_margin && (approaching || abs(minus_a) > m * speed_margin) && c > smallest &&
                   speed * abs(speed) > smallest;
    return {select(discriminant >= N(0) && time > N(0), time, N(std::numeric_limits<LaneOf<N>>::quiet_NaN())), trusted};
}

template <class N>
DEADEYE_INLINE Lead<N> lead(const Xyz<N>& offset, const Xyz<N>& velocity, const N& speed) {
    return lead_from(dot(velocity, velocity), dot(offset, velocity), dot(offset, offset), speed);
}

template <class T>
DEADEYE_INLINE void prefetch_inputs(const jobs::LeadJob<T>& job, std::size_t i) {
    using detail::prefetch;
    prefetch(job.shooter.x.values + i), prefetch(job.shooter.y.values + i), prefetch(job.shooter.z.values + i);
    prefetch(job.target.x.values + i), prefetch(job.target.y.values + i), prefetch(job.target.z.values + i);
    prefetch(job.velocity.x.values + i), prefetch(job.velocity.y.values + i), prefetch(job.velocity.z.values + i);
    prefetch(job.speed.values + i);
}

/// Solves items from `i` on in steps of N's width, and returns where it stopped. In a `dense` job no column is shared.
template <class N, bool dense>
std::size_t lead_run(const jobs::LeadJob<LaneOf<N>>& shared, std::size_t i) {
    auto job = shared;  // A copy stays in registers across the stores.
    const std::size_t end = i + (job.time.size() - i) / width_of<N> * width_of<N>;
    while (i < end) {
        // Doubtful lanes are noted without a branch and redone after each stretch, while their inputs are in cache.
        const std::size_t first = i, stop = end - i < 64 ? end : i + 64;
        std::uint64_t doubtful = 0;
        for (; i < stop; i += width_of<N>) {
            if constexpr (dense) {
                // Ten streams at once are more than the processor's own prefetching keeps up with.
                const std::size_t ahead = end - i > 512 / sizeof(LaneOf<N>) ? i + 512 / sizeof(LaneOf<N>) : i;
                prefetch_inputs(job, ahead);
            }
            Lead<N> found = lead(load<N, dense>(job.target, i) - load<N, dense>(job.shooter, i),
                                 load<N, dense>(job.velocity, i), load<N, dense>(job.speed, i));
            store(job.time.data() + i, found.time);
            doubtful |= std::uint64_t{bits(found.trusted) ^ ((1U << width_of<N>)-1)} << (i - first);
        }
        for (; doubtful != 0; doubtful &= doubtful - 1)
            shared.redo(first + static_cast<std::size_t>(std::countr_zero(doubtful)));
    }
    return i;
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::LeadJob<LaneOf<N>>& job) {
    auto is_dense = [](const auto& columns) { return columns.x.values && columns.y.values && columns.z.values; };
    const bool dense = is_dense(job.shooter) && is_dense(job.target) && is_dense(job.velocity) && job.speed.values;
    lead_run<LaneOf<N>, false>(job, dense ? lead_run<Twin<N>, true>(job, 0) : lead_run<N, false>(job, 0));
}

}  // namespace deadeye::DEADEYE_ISA
