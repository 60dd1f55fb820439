#include "scene/tree_jobs.hpp"

#if defined(DEADEYE_HAS_AVX2)
// clang-format off
#include "math/simd/avx2_begin.inc"
#include "scene/mesh_kernel.hpp"
#include "math/simd/avx2_end.inc"
// clang-format on

DEADEYE_AVX2_JOB(jobs::LeafSearch)
DEADEYE_AVX2_JOB(jobs::MeshWalk)
DEADEYE_AVX2_JOB(jobs::NodeScan)
#endif
