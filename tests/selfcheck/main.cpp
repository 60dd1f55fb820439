// For other platforms: prints the hashes, and fails unless every code path there gives the pinned ones.

#include <cinttypes>
#include <cstdio>

#include "deadeye.h"

int main() {
    using namespace deadeye;
    for (const Simd simd : {Simd::scalar, Simd::sse2, Simd::avx2, Simd::neon, Simd::wasm}) {
        if (!is_supported(simd)) continue;
        std::uint64_t hash = 0;
        const deadeye_status status = deadeye_selfcheck(static_cast<deadeye_simd>(simd), &hash);
        std::printf("%s %016" PRIx64 " %s\n", to_string(simd), hash, deadeye_status_name(status));
        if (status == DEADEYE_STATUS_OK) continue;
        for (const ModuleCheck& module : selfcheck(simd).modules) {
            if (module.hash != module.pinned) std::printf("  %s differs\n", module.name);
        }
        return 1;
    }
}
