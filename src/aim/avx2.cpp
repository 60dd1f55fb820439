#include "aim/jobs.hpp"

#if defined(DEADEYE_HAS_AVX2)
// clang-format off
#include "math/simd/avx2_begin.inc"
#include "aim/arc_batch_kernel.hpp"
#include "aim/lead_batch_kernel.hpp"
#include "math/simd/avx2_end.inc"
// clang-format on

DEADEYE_AVX2_JOB(jobs::LeadJob<float>)
DEADEYE_AVX2_JOB(jobs::LeadJob<double>)
DEADEYE_AVX2_JOB(jobs::AimJob<float>)
DEADEYE_AVX2_JOB(jobs::AimJob<double>)
#endif
