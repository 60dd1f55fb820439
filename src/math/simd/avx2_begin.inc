// From here to avx2_end.inc, code is compiled for AVX2 and kernels land in namespace avx2.
// Include every header that does not use DEADEYE_ISA before this one.
#undef DEADEYE_ISA
#define DEADEYE_ISA avx2
#define DEADEYE_IN_AVX2 1
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("avx2")
#endif
