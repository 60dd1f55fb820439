#include "world/flight_job.hpp"
#include "world/probe_job.hpp"

#if defined(DEADEYE_HAS_AVX2)
// clang-format off
#include "math/simd/avx2_begin.inc"
#include "world/probe_kernel.hpp"
#include "world/step_kernel.hpp"
#include "math/simd/avx2_end.inc"
// clang-format on

DEADEYE_AVX2_JOB(jobs::Flights)
DEADEYE_AVX2_JOB(jobs::Probes)
#endif
