#pragma once

#include <cstdint>

namespace deadeye {

/// The instructions that a batch call runs on. Every choice gives the same bits.
enum class Simd : std::int32_t { automatic, scalar, sse2, avx2, neon, wasm };

/// What `automatic` means on this processor.
Simd best_simd();

/// Whether this build, on this processor, can run `simd`.
bool is_supported(Simd simd);

/// "auto", "scalar", "sse2", "avx2", "neon" or "wasm".
const char* to_string(Simd simd);

}  // namespace deadeye
