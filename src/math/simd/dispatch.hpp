#pragma once

// Runs a batch on the chosen instructions. A job is a plain struct with a Lane type, and its kernel header supplies
// `template <class N> void run_lanes(On<N>, Job&)`. The module's avx2.cpp compiles that header again in namespace avx2.

#include "math/base.hpp"

namespace deadeye::avx2 {
template <class Job>
void run(Job& job);
}  // namespace deadeye::avx2

#include "math/simd/pack.hpp"

namespace deadeye::detail {

/// Runs the job, or gives `unsupported_simd` and does nothing.
template <class Job>
Status dispatch(Simd simd, Job& job) {
    using Lane = typename Job::Lane;
    if (simd == Simd::automatic) simd = best_simd();
    if (!is_supported(simd)) return Status::unsupported_simd;
#if defined(DEADEYE_HAS_AVX2)
    if (simd == Simd::avx2) {
        avx2::run(job);
        return Status::ok;
    }
#endif
    // Every choice gives the same bits, so the npm package leaves this one's code out.
    if (simd == Simd::scalar && !favours_small_code)
        run_lanes(On<Lane>{}, job);
    else
        run_lanes(On<Pack<Lane>>{}, job);
    return Status::ok;
}

/// For a job that is too short to ask each time which path to take.
template <class Job>
DEADEYE_INLINE void run_on_widest(Job& job, [[maybe_unused]] bool has_avx2) {
#if defined(DEADEYE_HAS_AVX2)
    if (has_avx2) return avx2::run(job);
#endif
    run_lanes(On<Pack<typename Job::Lane>>{}, job);
}

}  // namespace deadeye::detail
