#include "track/learn/jobs.hpp"

#if defined(DEADEYE_HAS_AVX2)
// clang-format off
#include "math/simd/avx2_begin.inc"
#include "track/learn/kernels.hpp"
#include "math/simd/avx2_end.inc"
// clang-format on

DEADEYE_AVX2_JOB(jobs::MatrixProduct)
DEADEYE_AVX2_JOB(jobs::AdamStep)
DEADEYE_AVX2_JOB(jobs::KeySearch)
DEADEYE_AVX2_JOB(jobs::PointDensity)
#endif
