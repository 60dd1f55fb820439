#pragma once

// The instructions behind Pack, for whichever set this file is being compiled for. Only operations that IEEE 754
// defines exactly appear here: no reciprocal or fused multiply-add. `min` is `a < b ? a : b` and `max` is
// `a > b ? a : b`, for NaN and signed zeros too, which on x86 is just what the native min and max do.

#include "math/base.hpp"

namespace deadeye::DEADEYE_ISA {

/// `Reg` is a register of T, and `Flags` is what comparing two gives: all bits set in each lane where it is true.
template <class T>
struct Registers;

#define DEADEYE_OP(result, name, parameters, ...) \
    static DEADEYE_INLINE result name parameters { return __VA_ARGS__; }

// Defines the operations on two registers from the platform's names for them.
#define DEADEYE_BINARY_OPS(add_, sub_, mul_, div_, both_, either_) \
    DEADEYE_OP(Reg, add, (Reg a, Reg b), add_(a, b))               \
    DEADEYE_OP(Reg, sub, (Reg a, Reg b), sub_(a, b))               \
    DEADEYE_OP(Reg, mul, (Reg a, Reg b), mul_(a, b))               \
    DEADEYE_OP(Reg, div, (Reg a, Reg b), div_(a, b))               \
    DEADEYE_OP(Flags, both, (Flags a, Flags b), both_(a, b))       \
    DEADEYE_OP(Flags, either, (Flags a, Flags b), either_(a, b))

#if defined(DEADEYE_X86)

#define DEADEYE_X86_OPS(T, R, mm, p)                                                                      \
    using Reg = R;                                                                                        \
    using Flags = R;                                                                                      \
    DEADEYE_BINARY_OPS(mm##_add_##p, mm##_sub_##p, mm##_mul_##p, mm##_div_##p, mm##_and_##p, mm##_or_##p) \
    DEADEYE_OP(Reg, splat, (T x), mm##_set1_##p(x))                                                       \
    DEADEYE_OP(Reg, load, (const T* from), mm##_loadu_##p(from))                                          \
    DEADEYE_OP(void, store, (T * to, Reg a), mm##_storeu_##p(to, a))                                      \
    DEADEYE_OP(Reg, sqrt, (Reg a), mm##_sqrt_##p(a))                                                      \
    DEADEYE_OP(Reg, min, (Reg a, Reg b), mm##_min_##p(a, b))                                              \
    DEADEYE_OP(Reg, max, (Reg a, Reg b), mm##_max_##p(a, b))                                              \
    DEADEYE_OP(Reg, abs, (Reg a), mm##_andnot_##p(splat(-T(0)), a))                                       \
    DEADEYE_OP(Reg, negate, (Reg a), mm##_xor_##p(splat(-T(0)), a))                                       \
    DEADEYE_OP(unsigned, bits, (Flags m), static_cast<unsigned>(mm##_movemask_##p(m)))                    \
    DEADEYE_OP(Flags, invert, (Flags m), mm##_xor_##p(m, equal(splat(0), splat(0))))

#define DEADEYE_X86_WORDS(R, mm, si)                                                                      \
    using Reg = R;                                                                                        \
    DEADEYE_OP(Reg, splat, (std::uint32_t x), mm##_set1_epi32(static_cast<int>(x)))                       \
    DEADEYE_OP(Reg, load, (const std::uint32_t* from), mm##_loadu_##si(reinterpret_cast<const R*>(from))) \
    DEADEYE_OP(void, store, (std::uint32_t* to, Reg a), mm##_storeu_##si(reinterpret_cast<R*>(to), a))    \
    DEADEYE_OP(Reg, add, (Reg a, Reg b), mm##_add_epi32(a, b))                                            \
    DEADEYE_OP(Reg, bit_xor, (Reg a, Reg b), mm##_xor_##si(a, b))                                         \
    template <int n>                                                                                      \
    DEADEYE_OP(Reg, rotate, (Reg a), mm##_or_##si(mm##_slli_epi32(a, n), mm##_srli_epi32(a, 32 - n)))

#if defined(DEADEYE_IN_AVX2)

#define DEADEYE_AVX_OPS(T, R, p)                                                 \
    DEADEYE_X86_OPS(T, R, _mm256, p)                                             \
    DEADEYE_OP(Flags, less, (Reg a, Reg b), _mm256_cmp_##p(a, b, _CMP_LT_OQ))    \
    DEADEYE_OP(Flags, at_most, (Reg a, Reg b), _mm256_cmp_##p(a, b, _CMP_LE_OQ)) \
    DEADEYE_OP(Flags, equal, (Reg a, Reg b), _mm256_cmp_##p(a, b, _CMP_EQ_OQ))   \
    DEADEYE_OP(Reg, select, (Flags m, Reg a, Reg b), _mm256_blendv_##p(b, a, m))

template <>
struct Registers<float> {
    DEADEYE_AVX_OPS(float, __m256, ps)
};
template <>
struct Registers<double> {
    DEADEYE_AVX_OPS(double, __m256d, pd)
};
template <>
struct Registers<std::uint32_t> {
    DEADEYE_X86_WORDS(__m256i, _mm256, si256)
};

#else

#define DEADEYE_SSE_OPS(T, R, p)                                    \
    DEADEYE_X86_OPS(T, R, _mm, p)                                   \
    DEADEYE_OP(Flags, less, (Reg a, Reg b), _mm_cmplt_##p(a, b))    \
    DEADEYE_OP(Flags, at_most, (Reg a, Reg b), _mm_cmple_##p(a, b)) \
    DEADEYE_OP(Flags, equal, (Reg a, Reg b), _mm_cmpeq_##p(a, b))   \
    DEADEYE_OP(Reg, select, (Flags m, Reg a, Reg b), either(both(m, a), _mm_andnot_##p(m, b)))

template <>
struct Registers<float> {
    DEADEYE_SSE_OPS(float, __m128, ps)
};
template <>
struct Registers<double> {
    DEADEYE_SSE_OPS(double, __m128d, pd)
    DEADEYE_OP(void, store_narrowed, (float* to, Reg a), _mm_storeu_si64(to, _mm_castps_si128(_mm_cvtpd_ps(a))))
};
template <>
struct Registers<std::uint32_t> {
    DEADEYE_X86_WORDS(__m128i, _mm, si128)
};

#endif
#elif defined(DEADEYE_NEON)

#define DEADEYE_NEON_OPS(T, R, F, f, u)                                                  \
    using Reg = R;                                                                       \
    using Flags = F;                                                                     \
    DEADEYE_BINARY_OPS(vaddq_##f, vsubq_##f, vmulq_##f, vdivq_##f, vandq_##u, vorrq_##u) \
    DEADEYE_OP(Reg, splat, (T x), vdupq_n_##f(x))                                        \
    DEADEYE_OP(Reg, load, (const T* from), vld1q_##f(from))                              \
    DEADEYE_OP(void, store, (T * to, Reg a), vst1q_##f(to, a))                           \
    DEADEYE_OP(Reg, sqrt, (Reg a), vsqrtq_##f(a))                                        \
    DEADEYE_OP(Reg, abs, (Reg a), vabsq_##f(a))                                          \
    DEADEYE_OP(Reg, negate, (Reg a), vnegq_##f(a))                                       \
    DEADEYE_OP(Flags, less, (Reg a, Reg b), vcltq_##f(a, b))                             \
    DEADEYE_OP(Flags, at_most, (Reg a, Reg b), vcleq_##f(a, b))                          \
    DEADEYE_OP(Flags, equal, (Reg a, Reg b), vceqq_##f(a, b))                            \
    DEADEYE_OP(Reg, select, (Flags m, Reg a, Reg b), vbslq_##f(m, a, b))                 \
    DEADEYE_OP(Reg, min, (Reg a, Reg b), select(less(a, b), a, b))                       \
    DEADEYE_OP(Reg, max, (Reg a, Reg b), select(less(b, a), a, b))                       \
    DEADEYE_OP(Flags, invert, (Flags m), vceqzq_##u(m))                                  \
    DEADEYE_OP(unsigned, bits, (Flags m), static_cast<unsigned>(vaddvq_##u(both(m, vld1q_##u(lane_bits)))))

template <>
struct Registers<float> {
    static constexpr std::uint32_t lane_bits[] = {1, 2, 4, 8};
    DEADEYE_NEON_OPS(float, float32x4_t, uint32x4_t, f32, u32)
};
template <>
struct Registers<double> {
    static constexpr std::uint64_t lane_bits[] = {1, 2};
    DEADEYE_NEON_OPS(double, float64x2_t, uint64x2_t, f64, u64)
};
template <>
struct Registers<std::uint32_t> {
    using Reg = uint32x4_t;
    DEADEYE_OP(Reg, splat, (std::uint32_t x), vdupq_n_u32(x))
    DEADEYE_OP(Reg, load, (const std::uint32_t* from), vld1q_u32(from))
    DEADEYE_OP(void, store, (std::uint32_t* to, Reg a), vst1q_u32(to, a))
    DEADEYE_OP(Reg, add, (Reg a, Reg b), vaddq_u32(a, b))
    DEADEYE_OP(Reg, bit_xor, (Reg a, Reg b), veorq_u32(a, b))
    template <int n>
    DEADEYE_OP(Reg, rotate, (Reg a), vorrq_u32(vshlq_n_u32(a, n), vshrq_n_u32(a, 32 - n)))
};

#elif defined(DEADEYE_WASM)

#define DEADEYE_WASM_OPS(T, f, i)                                                       \
    using Reg = v128_t;                                                                 \
    using Flags = v128_t;                                                               \
    DEADEYE_BINARY_OPS(f##_add, f##_sub, f##_mul, f##_div, wasm_v128_and, wasm_v128_or) \
    DEADEYE_OP(Reg, splat, (T x), f##_splat(x))                                         \
    DEADEYE_OP(Reg, load, (const T* from), wasm_v128_load(from))                        \
    DEADEYE_OP(void, store, (T * to, Reg a), wasm_v128_store(to, a))                    \
    DEADEYE_OP(Reg, sqrt, (Reg a), f##_sqrt(a))                                         \
    DEADEYE_OP(Reg, abs, (Reg a), f##_abs(a))                                           \
    DEADEYE_OP(Reg, negate, (Reg a), f##_neg(a))                                        \
    DEADEYE_OP(Flags, less, (Reg a, Reg b), f##_lt(a, b))                               \
    DEADEYE_OP(Flags, at_most, (Reg a, Reg b), f##_le(a, b))                            \
    DEADEYE_OP(Flags, equal, (Reg a, Reg b), f##_eq(a, b))                              \
    DEADEYE_OP(Reg, select, (Flags m, Reg a, Reg b), wasm_v128_bitselect(a, b, m))      \
    DEADEYE_OP(Reg, min, (Reg a, Reg b), f##_pmin(b, a))                                \
    DEADEYE_OP(Reg, max, (Reg a, Reg b), f##_pmax(b, a))                                \
    DEADEYE_OP(Flags, invert, (Flags m), wasm_v128_not(m))                              \
    DEADEYE_OP(unsigned, bits, (Flags m), i##_bitmask(m))

template <>
struct Registers<float> {
    DEADEYE_WASM_OPS(float, wasm_f32x4, wasm_i32x4)
};
template <>
struct Registers<double> {
    DEADEYE_WASM_OPS(double, wasm_f64x2, wasm_i64x2)
};
template <>
struct Registers<std::uint32_t> {
    using Reg = v128_t;
    DEADEYE_OP(Reg, splat, (std::uint32_t x), wasm_u32x4_splat(x))
    DEADEYE_OP(Reg, load, (const std::uint32_t* from), wasm_v128_load(from))
    DEADEYE_OP(void, store, (std::uint32_t* to, Reg a), wasm_v128_store(to, a))
    DEADEYE_OP(Reg, add, (Reg a, Reg b), wasm_i32x4_add(a, b))
    DEADEYE_OP(Reg, bit_xor, (Reg a, Reg b), wasm_v128_xor(a, b))
    template <int n>
    DEADEYE_OP(Reg, rotate, (Reg a), wasm_v128_or(wasm_i32x4_shl(a, n), wasm_u32x4_shr(a, 32 - n)))
};

#else
#define DEADEYE_NO_SIMD 1
#endif

}  // namespace deadeye::DEADEYE_ISA
