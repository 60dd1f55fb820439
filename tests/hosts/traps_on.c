/* Linked into a program, this runs all of it with floating-point traps on, and fails it unless they are on at its end.
 */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <fenv.h>
#include <stdlib.h>
#include <xmmintrin.h>

static unsigned mode(void) { return _mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK; }
static unsigned first_mode;

__attribute__((constructor)) static void turn_traps_on(void) {
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    first_mode = mode();
}

__attribute__((destructor)) static void check_mode(void) {
    if (mode() != first_mode) abort();
}
