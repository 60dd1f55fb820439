#pragma once

// The axes that a pattern is laid out along.

#include "math/simd/xyz.hpp"
#include "spread/spread_job.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
struct Axes {
    Xyz<N> right, up, forward;
};

template <class N>
struct QuickAxes {
    Axes<N> axes;
    MaskOf<N> trusted;
};

template <Vector V>
DEADEYE_INLINE bool has_hints(const BasicFacing<V>& facing) {
    using Word = std::conditional_t<is_single_precision<ScalarOf<V>>, std::uint32_t, std::uint64_t>;
    Word all = detail::bits_as<Word>(facing.up.x) | detail::bits_as<Word>(facing.up.y) |
               detail::bits_as<Word>(facing.right.x) | detail::bits_as<Word>(facing.right.y);
    if constexpr (V::dimensions == 3) all |= detail::bits_as<Word>(facing.up.z) | detail::bits_as<Word>(facing.right.z);
    return all << 1U != 0;  // Without the signs.
}

/// With up towards +z. Dividing, where a reciprocal would round twice, gives an aim along an axis the same bits at any
/// length.
template <class N>
DEADEYE_INLINE QuickAxes<N> upright_axes(const Xyz<N>& forward) {
    N level_squared = forward.x * forward.x + forward.y * forward.y, squared = level_squared + forward.z * forward.z;
    N level = sqrt(level_squared), size = sqrt(squared);
    N east = forward.x / level, north = forward.y / level, rise = forward.z / size, run = level / size;
    return {{{north, -east, N(0)}, {-east * rise, -(north * rise), run}, {east * run, north * run, rise}},
            level_squared > N(0x1p-60) && squared < N(0x1p40)};
}

template <class N, Vector V>
DEADEYE_INLINE QuickAxes<N> hinted_axes(const Xyz<N>& forward, const BasicFacing<V>& facing, bool flat) {
    Xyz<N> up_hint = facing.up == V{} || flat ? Xyz<N>{N(0), N(0), N(1)} : splat<N>(facing.up);
    Xyz<N> right_hint = splat<N>(facing.right);
    Xyz<N> side = facing.right == V{} ? cross(forward, up_hint) : cross(cross(forward, right_hint), forward);
    N forward_squared = dot(forward, forward), side_squared = dot(side, side);
    N scale = facing.right == V{} ? dot(up_hint, up_hint) : dot(right_hint, right_hint) * forward_squared;
    Axes<N> axes{side / sqrt(side_squared), {}, forward / sqrt(forward_squared)};
    axes.up = cross(axes.right, axes.forward);
    N agreement = dot(axes.up, up_hint);
    axes.up = select(agreement < N(0), axes.up * N(-1), axes.up);
    return {axes, forward_squared > N(0x1p-40) && forward_squared < N(0x1p40) && side_squared > N(0x1p-100) &&
                      side_squared > forward_squared * scale * N(0x1p-8) && side_squared < N(0x1p100) &&
                      agreement - agreement == N(0)};
}

/// Redoes the lanes whose quick axes cannot be trusted.
template <class N>
DEADEYE_NOINLINE void mend_axes(Axes<N>& axes, unsigned doubtful, const Xyz<N>& forward, Facing facing, bool flat) {
    using T = LaneOf<N>;
    T aims[3][width_of<N>];
    store(aims[0], forward.x), store(aims[1], forward.y), store(aims[2], forward.z);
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
        mend_axes(mended, doubtful, forward, {{}, detail::widen(facing.up), detail::widen(facing.right)}, flat);
        return mended;
    }
    return quick.axes;
}

template <class N>
DEADEYE_INLINE Xyz<N> in_world(const Axes<N>& axes, const Xyz<N>& local) {
    return axes.right * local.x + axes.up * local.y + axes.forward * local.z;
}

}  // namespace deadeye::DEADEYE_ISA
