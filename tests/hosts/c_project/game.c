/* A caller of the C API alone. It is C99, and C++11 too. */

#if defined(DROP_IN)
#include "deadeye.h"
#else
#include <deadeye/deadeye.h>
#endif

int main(void) {
    const deadeye_vec3 shooter = {0, 0, 0}, target = {30, 0, 0}, velocity = {0, 40, 0};
    uint64_t hash = 0;
    if (deadeye_intercept_time(&shooter, 50, &target, &velocity) != 1) return 1;
    return deadeye_selfcheck(DEADEYE_SIMD_AUTOMATIC, &hash) != DEADEYE_STATUS_OK;
}
