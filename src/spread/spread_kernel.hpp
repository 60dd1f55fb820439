#pragma once

// Pellets' directions, singly and in batches. A batch goes a block at a time: it first draws all of the block's random
// words on integer lanes, and then turns them into directions on float or double lanes, which may be fewer.

#include "math/random.hpp"
#include "spread/axes.hpp"
#include "spread/cone.hpp"

namespace deadeye::DEADEYE_ISA {

/// A ring's pellets share one draw, which turns the whole ring.
DEADEYE_INLINE std::uint32_t draw_index(Pattern pattern, std::uint32_t index) {
    return pattern == Pattern::ring ? 0 : index;
}

/// Whether it is the usual spread: round, uniform and 3D.
DEADEYE_INLINE bool is_plain_cone(const Spread& spread, bool flat) {
    return spread.pattern == Pattern::uniform && !spread.vertical_half_angle && !flat;
}

/// The usual cone needs no map: by Archimedes, the depth below its tip is uniform, up to 1 - cos(half-angle).
template <class N>
DEADEYE_INLINE Xyz<N> plain_cone_direction(const N& extent, const std::uint32_t* first, const std::uint32_t* second) {
    // Sine is cosine three quarters of a turn later, where 2^32 is a whole turn.
    constexpr std::uint32_t three_quarters = 3U << 30U;
    // The extent is the sine of half the half-angle, so the greatest depth is 2 extent^2. The bits go up to 2^31.
    N depth = top_bits<N>(first, 1) * (extent * extent * N(0x1p-30));
    N radius = sqrt(abs(depth * (N(2) - depth)));
    return {word_cosine<N>(second, 0) * radius, word_cosine<N>(second, three_quarters) * radius, N(1) - depth};
}

/// The direction of the pellets `index` in the muzzle's frame, from their random words.
template <class N>
DEADEYE_INLINE Xyz<N> pellet_direction(const Spread& spread, bool flat, const N& wide, const N& tall,
                                       const std::uint32_t* first, const std::uint32_t* second,
                                       const std::uint32_t* index, std::uint32_t count) {
    if (is_plain_cone(spread, flat)) return plain_cone_direction(wide, first, second);
    const Pattern pattern = spread.pattern;
    if (!is_random_pattern(pattern)) {
        double x[width_of<N>], y[width_of<N>];
        for (std::size_t i = 0; i < width_of<N>; ++i) {
            const Vec2 point = pattern_point(spread, index[i], count);
            x[i] = point.x;
            y[i] = flat ? 0 : point.y;
        }
        return cone_direction(pattern, flat, load_as<N>(x) * wide, load_as<N>(y) * tall);
    }
    N around = unit_interval<N>(second);
    if (pattern == Pattern::ring) {
        // Each pellet is its own share of a turn further round.
        double place[width_of<N>];
        for (std::size_t i = 0; i < width_of<N>; ++i)
            place[i] = flat ? 0.5 * (index[i] % 2) : index[i] / static_cast<double>(count);
        around = around + load_as<N>(place);
        around = select(around < N(1), around, around - N(1));
    }
    return random_direction(pattern, flat, wide, tall, unit_interval<N>(first), around);
}

/// The counters and random words of a run of consecutive pellets.
struct Draws {
    /// It is a multiple of every register's width, and the whole struct (5 KB) stays in the first-level cache.
    static constexpr std::size_t size = 256;
    std::uint32_t shot[size];
    std::uint32_t index[size];                ///< Within the shot.
    std::uint32_t drawn[size];                ///< The `draw_index` of that.
    std::uint32_t first[size], second[size];  ///< The random words.
};

/// Fills `draws` for `count` items from `start`, and on to the end of a register of W.
template <class W, class T>
DEADEYE_INLINE void draw_pellets(const SpreadBatch<T>& batch, std::size_t start, std::size_t count, Draws& draws) {
    auto shot = static_cast<std::uint32_t>(batch.first_shot + start / batch.pellets);
    auto index = static_cast<std::uint32_t>(start % batch.pellets);
    const std::uint32_t pellets = batch.pellets;
    const Pattern pattern = batch.spread.pattern;
    const std::size_t padded = (count + width_of<W> - 1) / width_of<W> * width_of<W>;
    assert(pellets > 0 && padded <= Draws::size);
    if (pellets == 1) {
        for (std::uint32_t i = 0; i < Draws::size; ++i) {
            draws.shot[i] = shot + i;
            draws.drawn[i] = 0;
            draws.index[i] = 0;
        }
    } else {
        for (std::size_t i = 0; i < padded; ++i) {
            draws.shot[i] = shot;
            draws.index[i] = index;
            draws.drawn[i] = draw_index(pattern, index);
            ++index;
            if (index == pellets) {
                index = 0;
                ++shot;
            }
        }
    }
    const std::uint64_t seed = batch.seed;
    for (std::size_t i = 0; i < padded; i += width_of<W>) {
        RandomWords<W> words = random_words(seed, load<W>(draws.shot + i), load<W>(draws.drawn + i));
        store(draws.first + i, words.first);
        store(draws.second + i, words.second);
    }
}

/// Fills items [start + from, start + to) in steps of N's width, and returns where it stopped.
template <class N>
std::size_t spread_run(const jobs::SpreadJob<LaneOf<N>>& job, const Draws& draws, std::size_t start, std::size_t from,
                       std::size_t to) {
    using T = LaneOf<N>;
    assert(from <= to && to <= Draws::size);
    if (from + width_of<N> > to) return from;
    const SpreadBatch<T> batch = job.batch;
    const Pattern pattern = batch.spread.pattern;
    const bool flat = job.flat;
    const bool round = !batch.spread.vertical_half_angle;
    const bool own_aims = !batch.forward.x.empty() || !batch.forward.y.empty() || !batch.forward.z.empty();
    const jobs::Column3<T> aims(batch.forward);
    const jobs::Column<T> half_angles(batch.half_angle);

    Axes<N> axes{};
    if (!own_aims) axes = muzzle_axes(splat<N>(batch.facing.forward), batch.facing, flat);
    N wide = cone_extent(pattern, flat, N(static_cast<T>(batch.spread.half_angle)));
    N tall = round ? wide : cone_extent(pattern, flat, N(static_cast<T>(*batch.spread.vertical_half_angle)));
    for (; from + width_of<N> <= to; from += width_of<N>) {
        if (own_aims) {
            Xyz<N> aim = load<N>(aims, start + from);
            if (flat) aim.z = N(0);
            axes = muzzle_axes(aim, batch.facing, flat);
        }
        if (!batch.half_angle.empty()) wide = cone_extent(pattern, flat, load<N>(half_angles, start + from));
        Xyz<N> local = pellet_direction(batch.spread, flat, wide, round ? wide : tall, draws.first + from,
                                        draws.second + from, draws.index + from, batch.pellets);
        store(batch.direction, start + from, in_world(axes, local));
    }
    return from;
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::SpreadJob<LaneOf<N>>& job) {
    // Each round of the generator waits for the last, so four registers go through it side by side.
    using Words = std::conditional_t<width_of<N> == 1, std::uint32_t, Twin<Twin<Pack<std::uint32_t>>>>;
    const std::size_t total = job.batch.direction.x.size();
    Draws draws;
    for (std::size_t start = 0; start < total; start += Draws::size) {
        const std::size_t count = total - start < Draws::size ? total - start : Draws::size;
        draw_pellets<Words>(job.batch, start, count, draws);
        const std::size_t done = spread_run<N>(job, draws, start, 0, count);
        spread_run<LaneOf<N>>(job, draws, start, done, count);
    }
}

}  // namespace deadeye::DEADEYE_ISA
