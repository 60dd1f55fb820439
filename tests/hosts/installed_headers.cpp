// The installed headers after a host's macros. The calls instantiate the templates that the headers define.

// GCC's standard library cannot be included after `min` and `max`, as Microsoft's can, so it comes first.
#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numbers>
#include <optional>
#include <span>
#include <string_view>

// clang-format off
#include "host_macros.hpp"
#include <deadeye/deadeye.h>
#include <deadeye/deadeye.hpp>
// clang-format on

#if !defined(min) || !defined(check) || !defined(near)
#error "The host's macros must be defined, before and after."
#endif

FVector aim_along(const deadeye::Trajectory& path, const FVector& muzzle) {
    using namespace deadeye;
    const Shot shot = aim({.shooter = {vec_cast<Vec3>(muzzle)}, .target = {.path = path.path_from(0)}, .speed = 1});
    return vec_cast<FVector>(*spread_direction({}, Facing{.forward = shot.direction}, {}));
}
