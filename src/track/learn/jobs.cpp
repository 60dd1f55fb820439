#include "math/simd/dispatch.hpp"
#include "track/learn/kernels.hpp"

namespace deadeye::detail {

void run_job(jobs::MatrixProduct job) { run_on_widest(job, best_simd() == Simd::avx2); }
void run_job(jobs::AdamStep job) { run_on_widest(job, best_simd() == Simd::avx2); }
void run_job(jobs::KeySearch& job) { run_on_widest(job, best_simd() == Simd::avx2); }
void run_job(jobs::PointDensity job) { run_on_widest(job, best_simd() == Simd::avx2); }

}  // namespace deadeye::detail
