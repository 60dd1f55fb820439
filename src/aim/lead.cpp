// Leading a target with a straight shot. The kernel solves the quadratic in plain arithmetic, and bounds its own error.
// The rare shot that it cannot vouch for is solved again in exact arithmetic, so the verdict is always right.

#include "deadeye/lead.hpp"

#include "aim/lead_batch_kernel.hpp"
#include "math/expansion.hpp"
#include "math/scalar.hpp"
#include "math/simd/dispatch.hpp"
#include "math/traps.hpp"

namespace deadeye {
namespace detail {
namespace {

// The kernel's formula again, with a, b, c and the discriminant exact. Lengths and speeds are first scaled near 1 by
// powers of two, which changes no digit.
DEADEYE_NOINLINE double careful_intercept_time(const Vec3& shooter, double speed, const Vec3& target,
                                               const Vec3& velocity) {
    DEADEYE_MASK_TRAPS(careful_intercept_time(shooter, speed, target, velocity));
    if (!is_finite(shooter) || !is_non_negative(speed) || !is_finite(target) || !is_finite(velocity))
        return not_a_number;
    if (target == shooter) return 0;
    if (speed == 0) return not_a_number;

    // The difference of two finite positions may overflow, but half of it cannot.
    const double halving = is_finite(target - shooter) ? 1 : 0.5;
    int length_exponent = 0;
    int speed_exponent = 0;
    std::frexp(max_norm(target * halving - shooter * halving), &length_exponent);
    std::frexp(max(max_norm(velocity), speed), &speed_exponent);

    Expansion a, b, c, discriminant;
    const Expansion s(std::ldexp(speed, -speed_exponent));
    a.add_product(s, s, -1);
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        Expansion r;
        if (target.*axis != shooter.*axis) {
            r.add(std::ldexp(target.*axis, -length_exponent));
            r.add(std::ldexp(-(shooter.*axis), -length_exponent));
        }
        const Expansion v(std::ldexp(velocity.*axis, -speed_exponent));
        a.add_product(v, v);
        b.add_product(r, v);
        c.add_product(r, r);
    }
    discriminant.add_product(b, b);
    discriminant.add_product(a, c, -1);

    if (discriminant.rounded() < 0 || (b.rounded() >= 0 && a.rounded() >= 0)) return not_a_number;
    const double w = abs(b.rounded()) + sqrt(discriminant.rounded());
    const double scaled_time = b.rounded() < 0 ? c.rounded() / w : w / -a.rounded();
    return std::ldexp(scaled_time, length_exponent - speed_exponent);
}

// For floats, the double kernel is precision enough, and has its own fallback.
float careful_intercept_time(const Vec3f& shooter, float speed, const Vec3f& target, const Vec3f& velocity) {
    DEADEYE_MASK_TRAPS(careful_intercept_time(shooter, speed, target, velocity));
    return static_cast<float>(intercept_time(widen(shooter), speed, widen(target), widen(velocity)));
}

}  // namespace

}  // namespace detail

using namespace detail;

template <class T>
void jobs::LeadJob<T>::solve_alone(std::size_t i) const {
    time[i] = intercept_time(shooter[i], speed[i], target[i], velocity[i]);
}

template <class T>
void jobs::LeadJob<T>::redo(std::size_t i) const {
    time[i] = careful_intercept_time(shooter[i], speed[i], target[i], velocity[i]);
}

template struct jobs::LeadJob<float>;
template struct jobs::LeadJob<double>;

template <class V>
ScalarOf<V> intercept_time(const V& shooter, ScalarOf<V> speed, const V& target, const V& target_velocity) {
    DEADEYE_MASK_TRAPS_UNLESS(
        is_moderate(shooter) && is_moderate(speed) && is_moderate(target) && is_moderate(target_velocity),
        intercept_time(shooter, speed, target, target_velocity));
    using T = ScalarOf<V>;
    const Xyz<T> offset = splat<T>(target) - splat<T>(shooter);
    const Xyz<T> velocity = splat<T>(target_velocity);
    // In a SIMD register the kernel's choices are selects. As branches, varied shots would mispredict them.
    using N = Pack<T>;
    LeadTerms<N> terms{N(dot(offset, velocity)), N(dot(offset, offset))};
    const auto is_sound = terms.template prepare<DEADEYE_CAN_TRAP>(N(dot(velocity, velocity)), N(speed));
    if (any(is_sound && !terms.is_grazing())) [[likely]]
        return first_lane(terms.time());
    using Wide = BasicVec3<T>;
    return careful_intercept_time(vec_cast<Wide>(shooter), speed, vec_cast<Wide>(target),
                                  vec_cast<Wide>(target_velocity));
}

template <class V>
std::optional<V> intercept_point(const V& shooter, ScalarOf<V> speed, const V& target, const V& target_velocity) {
    const ScalarOf<V> time = intercept_time(shooter, speed, target, target_velocity);
    if (is_nan(time)) return std::nullopt;
    DEADEYE_MASK_TRAPS_UNLESS(is_moderate(time) && is_moderate(target) && is_moderate(target_velocity),
                              intercept_point(shooter, speed, target, target_velocity));
    return target + target_velocity * time;
}

template <class T>
Status intercept_times(const InterceptBatch<T>& batch) {
    DEADEYE_MASK_TRAPS(intercept_times(batch));
    DEADEYE_TRY(check_lengths(batch.time.size(), batch.shooter, batch.speed, batch.target, batch.target_velocity));
    jobs::LeadJob<T> job{.shooter = Column3(batch.shooter),
                         .speed = Column(batch.speed),
                         .target = Column3(batch.target),
                         .velocity = Column3(batch.target_velocity),
                         .time = batch.time};
    return dispatch(batch.simd, job);
}

#define DEADEYE_INSTANTIATE(V)                                                      \
    template ScalarOf<V> intercept_time(const V&, ScalarOf<V>, const V&, const V&); \
    template std::optional<V> intercept_point(const V&, ScalarOf<V>, const V&, const V&);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE
template Status intercept_times(const InterceptBatch<float>&);
template Status intercept_times(const InterceptBatch<double>&);

}  // namespace deadeye
