#pragma once

#include <cstdint>

namespace deadeye {

/// The instructions that a batch call runs on. Every choice gives the same bits.
enum class Simd : std::int32_t {
    automatic,  ///< The best that this processor has.
    scalar,     ///< One item at a time, on any processor.
    sse2,       ///< Every x86-64 processor has it.
    avx2,       ///< Most x86-64 processors have it.
    neon,       ///< On 64-bit ARM.
    wasm,       ///< WebAssembly's 128-bit SIMD.
};

/// What `automatic` means on this processor.
Simd best_simd();

/// Whether this build, on this processor, can run `simd`.
bool is_supported(Simd simd);

/// "auto", "scalar", "sse2", "avx2", "neon" or "wasm".
const char* to_string(Simd simd);

}  // namespace deadeye
