#include "math/quat.hpp"
#include "math/traps.hpp"

namespace deadeye {

using namespace detail;

template <class V>
ScalarOf<V> length(const V& v) {
    DEADEYE_MASK_TRAPS_UNLESS(is_moderate(v), length(v));
    const Vec3 wide = widen(v);
    const double largest = max_norm(wide);
    // Outside these a square may underflow or overflow, so the vector is scaled first.
    constexpr double least_size = 1e-140;
    constexpr double most_size = 1e140;
    const bool extreme = is_positive(largest) && !within(largest, least_size, most_size);
    return static_cast<ScalarOf<V>>(extreme ? largest * norm(wide / largest) : norm(wide));
}

template <class V>
V normalized(const V& v) {
    DEADEYE_MASK_TRAPS_UNLESS(is_moderate(v), normalized(v));
    return vec_cast<V>(unit_or(widen(v), {}));
}

template <class V>
V turn_towards(const V& from, const V& to, double max_angle) {
    DEADEYE_MASK_TRAPS(turn_towards(from, to, max_angle));
    const Vec3 start = unit_or(widen(from), {});
    const Vec3 end = unit_or(widen(to), {});
    if (start == Vec3{} || end == Vec3{} || !(max_angle >= 0)) return {};
    return vec_cast<V>(turn_unit_towards(start, end, max_angle));
}

Quat rotation_about(const Vec3& axis, double angle) {
    DEADEYE_MASK_TRAPS(rotation_about(axis, angle));
    const Quat rotation = rotation_by(unit_or(axis, {}) * angle);
    return is_rotation(rotation) ? rotation : Quat{};
}

Vec3 rotated(const Vec3& v, const Quat& rotation) {
    DEADEYE_MASK_TRAPS(rotated(v, rotation));
    return is_rotation(rotation) ? rotated_by_unit(v, unit_rotation(rotation)) : Vec3{};
}

#define DEADEYE_INSTANTIATE(V)             \
    template ScalarOf<V> length(const V&); \
    template V normalized(const V&);       \
    template V turn_towards(const V&, const V&, double);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE

}  // namespace deadeye
