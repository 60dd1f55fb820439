#include "deadeye/kinematics.hpp"

#include "math/roots.hpp"
#include "math/traps.hpp"
#include "motion/body.hpp"

namespace deadeye {

using namespace detail;

template <class V>
Result<V> position_after(const BasicMotion<V>& motion, ScalarOf<V> time) {
    DEADEYE_MASK_TRAPS_UNLESS(is_moderate(motion.position) && is_moderate(motion.velocity) &&
                                  is_moderate(motion.acceleration) && is_moderate(time),
                              position_after(motion, time));
    DEADEYE_TRY(check(widen(motion)));
    DEADEYE_TRY(require(is_finite(time), Status::bad_time));
    return {Status::ok, vec_cast<V>(after(widen(motion), time).position)};
}

template <class V>
Result<BasicApex<V>> apex(const BasicMotion<V>& motion) {
    DEADEYE_MASK_TRAPS(apex(motion));
    const Motion wide = widen(motion);
    DEADEYE_TRY(check(wide));
    if (wide.acceleration == Vec3{}) return {Status::unreachable};
    const double climb = max(-dot(wide.velocity, unit_or(wide.acceleration, {})), 0.0);
    const double time = climb / length(wide.acceleration);
    using T = ScalarOf<V>;
    return {Status::ok,
            {static_cast<T>(time), static_cast<T>(climb * time / 2), vec_cast<V>(after(wide, time).position)}};
}

template <class V>
Result<ScalarOf<V>> time_to_plane(const BasicMotion<V>& motion, const V& point, const V& normal) {
    DEADEYE_MASK_TRAPS(time_to_plane(motion, point, normal));
    const Motion wide = widen(motion);
    DEADEYE_TRY(check(wide));
    DEADEYE_TRY(require(is_finite(point), Status::bad_position));
    const Vec3 up = unit_or(widen(normal), {});
    DEADEYE_TRY(require(up != Vec3{}, Status::bad_direction));
    const double height = dot(wide.position - widen(point), up);
    for (const double time : quadratic_roots(dot(wide.acceleration, up) / 2, dot(wide.velocity, up), height)) {
        if (time > 0) return {Status::ok, static_cast<ScalarOf<V>>(time)};
    }
    return {require(height == 0, Status::unreachable)};
}

#define DEADEYE_INSTANTIATE(V)                                             \
    template Result<V> position_after(const BasicMotion<V>&, ScalarOf<V>); \
    template Result<BasicApex<V>> apex(const BasicMotion<V>&);             \
    template Result<ScalarOf<V>> time_to_plane(const BasicMotion<V>&, const V&, const V&);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE

}  // namespace deadeye
