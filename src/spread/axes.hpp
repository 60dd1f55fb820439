#pragma once

// The axes that a pattern is laid out along. Quick formulas serve the usual aims on SIMD lanes, and say which lanes
// they can vouch for. The others, such as an aim straight up or of an extreme length, are redone by `careful_axes`.
//
// A "hint" is a facing's `up` or `right`, which need not be at right angles to the aim.

#include "math/simd/xyz.hpp"
#include "spread/spread_job.hpp"

namespace deadeye::DEADEYE_ISA {

/// Unit vectors at right angles.
template <class N>
struct Axes {
    Xyz<N> right, up, forward;
};

template <class N>
struct QuickAxes {
    Axes<N> axes;
    MaskOf<N> trusted;  ///< The lanes in which the axes are accurate.
};

/// Whether `up` or `right` is not zero. It tests bits, so it cannot trap.
template <Vector V>
DEADEYE_INLINE bool has_hints(const BasicFacing<V>& facing) {
    using Word = std::conditional_t<is_single_precision<ScalarOf<V>>, std::uint32_t, std::uint64_t>;
    Word all = detail::bits_as<Word>(facing.up.x) | detail::bits_as<Word>(facing.up.y) |
               detail::bits_as<Word>(facing.right.x) | detail::bits_as<Word>(facing.right.y);
    if constexpr (V::dimensions == 3) all |= detail::bits_as<Word>(facing.up.z) | detail::bits_as<Word>(facing.right.z);
    return all << 1U != 0;  // The shift drops the sign, so that -0 counts as 0.
}

/// The axes with up towards +z. Dividing, where a reciprocal would round twice, gives an aim along an axis the same
/// bits at any length.
template <class N>
DEADEYE_INLINE QuickAxes<N> upright_axes(const Xyz<N>& forward) {
    // Within these squared lengths, nothing below overflows or underflows, even in float.
    constexpr double least_horizontal = 0x1p-60;
    constexpr double most_squared = 0x1p40;
    N horizontal_squared = forward.x * forward.x + forward.y * forward.y;
    N squared = horizontal_squared + forward.z * forward.z;
    N horizontal = sqrt(horizontal_squared);
    N size = sqrt(squared);
    N east = forward.x / horizontal;
    N north = forward.y / horizontal;
    N rise = forward.z / size;
    N run = horizontal / size;
    return {.axes = {.right = {north, -east, N(0)},
                     .up = {-east * rise, -(north * rise), run},
                     .forward = {east * run, north * run, rise}},
            .trusted = horizontal_squared > N(least_horizontal) && squared < N(most_squared)};
}

/// The axes by cross products with a hint. `right` decides if it is given, and `up` then only chooses the handedness.
template <class N, Vector V>
DEADEYE_INLINE QuickAxes<N> hinted_axes(const Xyz<N>& forward, const BasicFacing<V>& facing, bool flat) {
    // Squared lengths within these factors of 1 neither overflow nor underflow, even in float.
    constexpr double forward_range = 0x1p40;
    constexpr double side_range = 0x1p100;
    // The cross product of a hint within 4 degrees of the aim loses too many digits.
    constexpr double least_squared_sine = 0x1p-8;
    Xyz<N> up_hint = facing.up == V{} || flat ? Xyz<N>{N(0), N(0), N(1)} : splat<N>(facing.up);
    Xyz<N> right_hint = splat<N>(facing.right);
    Xyz<N> side = facing.right == V{} ? cross(forward, up_hint) : cross(cross(forward, right_hint), forward);
    N forward_squared = dot(forward, forward);
    N side_squared = dot(side, side);
    N scale = facing.right == V{} ? dot(up_hint, up_hint) : dot(right_hint, right_hint) * forward_squared;
    Axes<N> axes{side / sqrt(side_squared), {}, forward / sqrt(forward_squared)};
    axes.up = cross(axes.right, axes.forward);
    N agreement = dot(axes.up, up_hint);
    axes.up = select(agreement < N(0), axes.up * N(-1), axes.up);
    // The last test fails if the hint is not finite.
    return {axes, forward_squared > N(1 / forward_range) && forward_squared < N(forward_range) &&
                      side_squared > N(1 / side_range) &&
                      side_squared > forward_squared * scale * N(least_squared_sine) && side_squared < N(side_range) &&
                      agreement - agreement == N(0)};
}

/// Redoes the lanes whose quick axes cannot be trusted. `doubtful` has a bit for each.
template <class N>
DEADEYE_NOINLINE void mend_axes(Axes<N>& axes, unsigned doubtful, const Xyz<N>& forward, Facing facing, bool flat) {
    using T = LaneOf<N>;
    T aims[3][width_of<N>];
    store(aims[0], forward.x);
    store(aims[1], forward.y);
    store(aims[2], forward.z);
    for (std::size_t lane = 0; lane < width_of<N>; ++lane) {
        if (!(doubtful >> lane & 1U)) continue;
        facing.forward = {aims[0][lane], aims[1][lane], aims[2][lane]};
        const detail::MuzzleAxes<double> careful = detail::careful_axes(facing, flat);
        T marks[width_of<N>] = {};
        marks[lane] = 1;
        auto here = load<N>(marks) > N(0);
        axes = {select(here, splat<N>(careful.right), axes.right), select(here, splat<N>(careful.up), axes.up),
                select(here, splat<N>(careful.forward), axes.forward)};
    }
}

/// Unit axes for `forward`, oriented by the facing's hints. The forward axis is zero when the facing is bad.
template <class N, Vector V>
DEADEYE_INLINE Axes<N> muzzle_axes(const Xyz<N>& forward, const BasicFacing<V>& facing, bool flat) {
    QuickAxes<N> quick = has_hints(facing) ? hinted_axes(forward, facing, flat) : upright_axes(forward);
    if (const unsigned doubtful = bits(!quick.trusted)) {
        Axes<N> mended = quick.axes;
        const Facing hints{.up = detail::widen(facing.up), .right = detail::widen(facing.right)};
        mend_axes(mended, doubtful, forward, hints, flat);
        return mended;
    }
    return quick.axes;
}

/// Turns a direction from the muzzle's frame into the world's.
template <class N>
DEADEYE_INLINE Xyz<N> in_world(const Axes<N>& axes, const Xyz<N>& local) {
    return axes.right * local.x + axes.up * local.y + axes.forward * local.z;
}

}  // namespace deadeye::DEADEYE_ISA
