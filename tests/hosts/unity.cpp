// The drop-in as a unity build has it: after the host's macros and a file that includes the header, and before another.

#include <cstdio>

#include "host_macros.hpp"

// Apple's AssertMacros.h, Qt and Xlib.
#define require(condition, label) goto label
#define emit
#define slots
#define signals public
#define Status int

// Fused, the product keeps the bits that the sum then shows.
#define MULTIPLY_ADD(name)                                      \
    [[gnu::noinline]] double name() {                           \
        const volatile double a = 1 + 0x1p-30, b = 1 - 0x1p-30; \
        return a * b - 1;                                       \
    }

MULTIPLY_ADD(multiply_add_before)

#include "deadeye.h"

// A use of a template makes the compiler declare its instance, before the source has had its say.
bool use_before_the_source(deadeye::World2& world, const deadeye::Trajectory2& path) {
    return deadeye::aim<deadeye::Vec2f>({.speed = 1}) && path.position(0) && world.advance(1, {});
}

#include "deadeye.cpp"  // NOLINT(bugprone-suspicious-include)

MULTIPLY_ADD(multiply_add_after)

#if !defined(check) || !defined(verify) || !defined(ensure) || !defined(TEXT) || !defined(near) || !defined(far) || \
    !defined(require) || !defined(slots) || !defined(Status)
#error "The drop-in has undefined one of the host's macros."
#endif
#if defined(DEADEYE_TRY) || defined(DEADEYE_ISA)
#error "The drop-in has left a private macro behind."
#endif
static_assert(min(1, 2) == 1 && max(1, 2) == 2 && sizeof(small) == 1 && PI > 3);

// The program's `main` is the self-check's.
const bool is_checked = [] {
#if defined(__FMA__) || defined(__aarch64__)
    const bool is_fused = true;
#else
    const bool is_fused = false;
#endif
    if ((multiply_add_before() != 0) == is_fused && (multiply_add_after() != 0) == is_fused) return true;
    std::puts("The host's arithmetic is not fused as its flags ask.");
    std::exit(1);
}();
