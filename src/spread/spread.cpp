#include "deadeye/spread.hpp"

#include "math/scalar.hpp"
#include "math/simd/dispatch.hpp"
#include "math/traps.hpp"
#include "spread/spread_kernel.hpp"

namespace deadeye {
namespace detail {

MuzzleAxes<double> careful_axes(const Facing& facing, bool flat) {
    const Vec3 forward = unit_or(facing.forward, {});
    if (forward == Vec3{} || !is_finite(facing.up) || !is_finite(facing.right)) return {};
    // A hint along the barrel, to within a float's rounding, says nothing.
    constexpr double least_sine = 1e-7;
    auto across = [&](const Vec3& hint) {
        const Vec3 side = cross(forward, unit_or(hint, {}));
        return norm(side) > least_sine ? unit_or(project_on_plane(side, forward), {}) : Vec3{};
    };
    Vec3 right = cross(across(facing.right), forward);
    for (const Vec3& hint : {flat ? Vec3{} : facing.up, Vec3{0, 0, 1}, Vec3{0, 1, 0}}) {
        if (right == Vec3{}) right = across(hint);
    }
    const Vec3 up = cross(right, forward);
    return {right, dot(up, facing.up) < 0 ? -up : up, forward};
}

Status check(const Spread& spread, double half_angle) {
    // The tangent of a `centered` cone must be finite, so it stops an ulp short of a right angle.
    constexpr double under_right_angle = 1.5707963267948963;
    // A float's pi is a little above a double's, and callers in float must be able to pass it.
    constexpr double float_pi = static_cast<float>(pi);
    // A point on the rim may have been rounded to float.
    constexpr double rim_rounding = 1e-6;
    const double widest = spread.pattern == Pattern::centered ? under_right_angle : float_pi;
    DEADEYE_TRY(require(within(half_angle, 0, widest) && within(spread.vertical_half_angle.value_or(0), 0, widest),
                        Status::bad_angle));
    if (spread.pattern != Pattern::fixed) return require(is_up_to(spread.pattern, Pattern::fixed), Status::bad_pattern);
    auto is_inside = [](const Vec2& point) { return dot(point, point) <= 1 + rim_rounding; };
    return require(!spread.points.empty() && all_of(spread.points, is_inside), Status::bad_pattern);
}

namespace {

/// One pellet of any pattern, with every check.
template <class V>
DEADEYE_NOINLINE Status any_direction(const Spread& spread, const BasicFacing<V>& facing, const Pellet& pellet,
                                      V& direction) {
    DEADEYE_MASK_TRAPS(any_direction(spread, facing, pellet, direction));
    using T = ScalarOf<V>;
    constexpr bool flat = V::dimensions == 2;
    const Pattern pattern = spread.pattern;
    DEADEYE_TRY(check(spread, spread.half_angle));
    DEADEYE_TRY(require((pattern != Pattern::ring && pattern != Pattern::fan) || pellet.index < pellet.count,
                        Status::bad_pellet));
    RandomWords words = random_words(pellet.seed, pellet.shot, draw_index(pattern, pellet.index));
    Axes<T> axes = muzzle_axes(splat<T>(facing.forward), facing, flat);
    DEADEYE_TRY(require(abs(axes.forward.x) + abs(axes.forward.y) + abs(axes.forward.z) > 0, Status::bad_direction));
    const T wide = cone_extent(pattern, flat, static_cast<T>(spread.half_angle));
    const T tall =
        spread.vertical_half_angle ? cone_extent(pattern, flat, static_cast<T>(*spread.vertical_half_angle)) : wide;
    Xyz<T> local = pellet_direction(spread, flat, wide, tall, &words.first, &words.second, &pellet.index, pellet.count);
    direction = vec_cast<V>(in_world(axes, local));
    return Status::ok;
}

}  // namespace

// The usual cone gets its own copy of the kernel, free of the other patterns' branches.
template <class V>
Status write_spread_direction(const Spread& spread, const BasicFacing<V>& facing, const Pellet& pellet, V& direction) {
    // The axes divide by the length of the aim's horizontal component.
    DEADEYE_MASK_TRAPS_UNLESS(
        is_moderate(facing.forward) && (is_clear_of_zero(facing.forward.x) || is_clear_of_zero(facing.forward.y)),
        write_spread_direction(spread, facing, pellet, direction));
    using T = ScalarOf<V>;
    // As integers, negative numbers and NaNs lie above pi.
    const bool is_in_range = bits_as<std::uint64_t>(spread.half_angle) <= bits_as<std::uint64_t>(pi);
    if (!is_plain_cone(spread, V::dimensions == 2) || !is_in_range || has_hints(facing))
        return any_direction(spread, facing, pellet, direction);
    RandomWords words = random_words(pellet.seed, pellet.shot, pellet.index);
    const T extent = cone_extent(Pattern::uniform, false, static_cast<T>(spread.half_angle));
    QuickAxes<T> quick = upright_axes(splat<T>(facing.forward));
    if (!quick.trusted) return any_direction(spread, facing, pellet, direction);
    direction = vec_cast<V>(in_world(quick.axes, plain_cone_direction(extent, &words.first, &words.second)));
    return Status::ok;
}

}  // namespace detail

using namespace detail;

double half_angle_at(double radius, double range) {
    DEADEYE_MASK_TRAPS(half_angle_at(radius, range));
    return is_non_negative(radius) && is_positive(range) ? detail::atan2(radius, range) : not_a_number;
}

template <class V>
Result<BasicFacing<V>> unit_axes(const BasicFacing<V>& facing) {
    DEADEYE_MASK_TRAPS(unit_axes(facing));
    const auto [right, up, forward] =
        careful_axes({widen(facing.forward), widen(facing.up), widen(facing.right)}, V::dimensions == 2);
    return {require(forward != Vec3{}, Status::bad_direction),
            {.forward = vec_cast<V>(forward), .up = vec_cast<V>(up), .right = vec_cast<V>(right)}};
}

template <class T>
Status spread_directions(const SpreadBatch<T>& given) {
    DEADEYE_MASK_TRAPS(spread_directions(given));
    SpreadBatch<T> batch = given;
    const std::size_t count = batch.direction.x.size();
    const bool flat = batch.direction.z.empty();
    if (flat) {
        batch.facing.forward.z = 0;
        batch.facing.up.z = 0;
        batch.facing.right.z = 0;
    }
    DEADEYE_TRY(check_lengths(count, batch.forward, batch.half_angle, batch.direction));
    DEADEYE_TRY(require(batch.pellets > 0, Status::bad_pellet));

    T widest = 0;
    for (const T half_angle : batch.half_angle) {
        DEADEYE_TRY(require(half_angle >= 0, Status::bad_angle));
        widest = max(widest, half_angle);
    }
    DEADEYE_TRY(check(batch.spread, batch.half_angle.empty() ? batch.spread.half_angle : widest));

    DEADEYE_TRY(require(is_finite(batch.facing.up) && is_finite(batch.facing.right), Status::bad_direction));
    const Column3<T> aims(batch.forward);
    const std::size_t own_aims = std::max({batch.forward.x.size(), batch.forward.y.size(), batch.forward.z.size()});
    // Every aim is checked first, so that a refusal writes nothing.
    for (std::size_t i = 0; i < std::max<std::size_t>(own_aims, 1); ++i) {
        const BasicVec3<T> aim = own_aims > 0 ? aims[i] : batch.facing.forward;
        const double size = static_cast<double>(abs(aim.x)) + abs(aim.y) + (flat ? 0 : abs(aim.z));
        DEADEYE_TRY(require(is_positive(size), Status::bad_direction));
    }
    jobs::SpreadJob<T> job{batch, flat};
    return dispatch(batch.simd, job);
}

template <class V>
Result<BasicBody<V>> launch(const BasicBody<V>& muzzle, const V& direction, ScalarOf<V> speed, ScalarOf<V> inherit) {
    DEADEYE_MASK_TRAPS(launch(muzzle, direction, speed, inherit));
    const Vec3 unit = unit_or(widen(direction), {});
    DEADEYE_TRY(require(is_finite(muzzle.position), Status::bad_position));
    DEADEYE_TRY(require(is_finite(muzzle.velocity), Status::bad_velocity));
    DEADEYE_TRY(require(unit != Vec3{}, Status::bad_direction));
    DEADEYE_TRY(require(speed >= 0, Status::bad_speed));
    DEADEYE_TRY(require(is_finite(inherit), Status::bad_inherit));
    const Vec3 velocity = speed == instant ? unit : unit * speed + widen(muzzle.velocity) * inherit;
    return {Status::ok, {muzzle.position, vec_cast<V>(velocity)}};
}

#define DEADEYE_INSTANTIATE(V)                                                                               \
    template Result<BasicFacing<V>> unit_axes(const BasicFacing<V>&);                                        \
    template Status detail::write_spread_direction(const Spread&, const BasicFacing<V>&, const Pellet&, V&); \
    template Result<BasicBody<V>> launch(const BasicBody<V>&, const V&, ScalarOf<V>, ScalarOf<V>);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE
template Status spread_directions(const SpreadBatch<float>&);
template Status spread_directions(const SpreadBatch<double>&);

}  // namespace deadeye
