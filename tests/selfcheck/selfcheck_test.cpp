#include <cfenv>

#include "math/base.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

TEST(Selfcheck, PassesOnEveryCodePath) {
    for (const Simd simd : supported_simd()) EXPECT_OK(selfcheck(simd).status) << to_string(simd);
}

TEST(Selfcheck, NoticesAnotherRoundingMode) {
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        const Status status = selfcheck().status;
        std::fesetround(FE_TONEAREST);
        EXPECT_EQ(status, Status::wrong_rounding);
    }
}

#if defined(DEADEYE_X86)
TEST(Selfcheck, NoticesFlushedDenormals) {
    const unsigned usual = _mm_getcsr();
    for (const unsigned flush : {0x8000U, 0x40U}) {
        _mm_setcsr(usual | flush);
        const Status status = selfcheck().status;
        _mm_setcsr(usual);
        EXPECT_EQ(status, Status::flushes_denormals);
    }
}
#endif

}  // namespace
}  // namespace deadeye::testing
