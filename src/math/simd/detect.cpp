#include "math/base.hpp"

#if defined(DEADEYE_HAS_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(DEADEYE_HAS_AVX2)
#include <cpuid.h>
#endif

namespace deadeye {
namespace {

#if defined(DEADEYE_HAS_AVX2)
/// The processor must have the instructions, and the system must save their registers when it switches threads.
bool processor_runs_avx2() {
    constexpr unsigned avx_and_xsave = 3U << 27U;  // In ECX of CPUID leaf 1.
    constexpr unsigned avx2_bit = 1U << 5U;        // In EBX of leaf 7.
    constexpr unsigned saves_wide_registers = 6;   // The SSE and AVX bits of XCR0.
#if defined(_MSC_VER)
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    if ((basic[2] & avx_and_xsave) != avx_and_xsave || !(extended[1] & avx2_bit)) return false;
    return (_xgetbv(0) & saves_wide_registers) == saves_wide_registers;
#else
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & avx_and_xsave) != avx_and_xsave) return false;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & avx2_bit)) return false;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & saves_wide_registers) == saves_wide_registers;
#endif
}
#endif

#if defined(DEADEYE_X86)
constexpr Simd baseline_simd = Simd::sse2;
#elif defined(DEADEYE_NEON)
constexpr Simd baseline_simd = Simd::neon;
#elif defined(DEADEYE_WASM)
constexpr Simd baseline_simd = Simd::wasm;
#else
constexpr Simd baseline_simd = Simd::scalar;
#endif

}  // namespace

Simd best_simd() {
#if defined(DEADEYE_HAS_AVX2)
    static const bool has_avx2 = processor_runs_avx2();
    if (has_avx2) return Simd::avx2;
#endif
    return baseline_simd;
}

bool is_supported(Simd simd) {
    return simd == Simd::automatic || simd == Simd::scalar || simd == baseline_simd || simd == best_simd();
}

const char* to_string(Simd simd) {
    constexpr std::array names{"auto", "scalar", "sse2", "avx2", "neon", "wasm"};
    return detail::is_up_to(simd, Simd::wasm) ? names[static_cast<std::size_t>(simd)] : "unknown";
}

}  // namespace deadeye
