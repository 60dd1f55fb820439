#pragma once

// Lanes always hold separate sums, and each sum is taken in order, so every width gives the same bits.

#include "math/simd/pack.hpp"
#include "track/learn/jobs.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
DEADEYE_INLINE Twin<N> in_both(const float* value) {
    N lanes(*value);
    return {lanes, lanes};
}

/// Four rows at once use each load of `right` four times, and keep eight sums in flight.
template <class N>
DEADEYE_INLINE void multiply_four_rows(const jobs::MatrixProduct& job, const float* left, const float* right,
                                       float* result) {
    using Wide = Twin<N>;
    const std::size_t down = job.left_row_step;
    Wide first(0), second(0), third(0), fourth(0);
    for (std::size_t i = 0; i < job.depth; ++i) {
        Wide factor = load<Wide>(right + i * job.columns);
        first = first + in_both<N>(left) * factor;
        second = second + in_both<N>(left + down) * factor;
        third = third + in_both<N>(left + 2 * down) * factor;
        fourth = fourth + in_both<N>(left + 3 * down) * factor;
        left += job.left_column_step;
    }
    store(result, first);
    store(result + job.columns, second);
    store(result + 2 * job.columns, third);
    store(result + 3 * job.columns, fourth);
}

/// As many columns as fill `Wide`, from `column` on, for as long as there are so many. Gives the next column.
template <class Wide>
DEADEYE_INLINE std::size_t multiply_row(const jobs::MatrixProduct& job, std::size_t column) {
    for (; column + width_of<Wide> <= job.columns; column += width_of<Wide>) {
        Wide sum(0);
        for (std::size_t i = 0; i < job.depth; ++i)
            sum = sum + Wide(job.left[i * job.left_column_step]) * load<Wide>(job.right + i * job.columns + column);
        store(job.result + column, sum);
    }
    return column;
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::MatrixProduct& given) {
    const jobs::MatrixProduct job = given;
    if (job.rows == 1) {
        // Each addition waits for the one before, so the more sums are in flight the better.
        const std::size_t done = multiply_row<Twin<Twin<N>>>(job, 0);
        multiply_row<Twin<N>>(job, done);
        return;
    }
    for (std::size_t column = 0; column < job.columns; column += width_of<Twin<N>>) {
        for (std::size_t row = 0; row < job.rows; row += 4)
            multiply_four_rows<N>(job, job.left + row * job.left_row_step, job.right + column,
                                  job.result + row * job.columns + column);
    }
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::AdamStep& given) {
    const jobs::AdamStep job = given;
    constexpr float momentum_share = 0.1F, least_energy = 1e-8F;
    // This keeps idle units out of the denormals, which are slow, and which some hosts flush.
    constexpr float least_gradient = 1e-12F;
    for (std::size_t i = 0; i < job.count; i += width_of<N>) {
        N gradient = load<N>(job.gradient + i) + N(least_gradient);
        N momentum = load<N>(job.momentum + i);
        N energy = load<N>(job.energy + i);
        N average = load<N>(job.averaged + i);
        momentum = momentum + (gradient - momentum) * N(momentum_share);
        energy = energy + (gradient * gradient - energy) * N(job.energy_share);
        N weight = load<N>(job.weights + i) * N(job.kept) - N(job.rate) * momentum / sqrt(energy + N(least_energy));
        store(job.momentum + i, momentum);
        store(job.energy + i, energy);
        store(job.weights + i, weight);
        store(job.averaged + i, average + (weight - average) * N(job.average_share));
    }
}

/// Puts a rank in its place without a branch: each place keeps its own, or takes the new one or the one before.
template <class N>
DEADEYE_INLINE void insert_rank(float* ranks, float rank) {
    for (std::size_t end = jobs::neighbour_count; end > 0; end -= width_of<N>) {
        float* before = ranks + end - width_of<N>;
        store(before + 1, max(load<N>(before), min(load<N>(before + 1), N(rank))));
    }
}

/// A bit for each of a page's blocks that may hold a key nearer than the farthest so far.
template <class Wide>
DEADEYE_INLINE unsigned blocks_in_reach(const jobs::KeySearch& job, const jobs::KeyPage& page) {
    if (!page.is_sorted) return (1U << jobs::learner_block) - 1;
    Wide sum(0);
    for (std::size_t part = 0; part < jobs::key_head_size; ++part) {
        Wide key(job.key[part]);
        Wide gap = max(load<Wide>(page.lows[part].data()) - key, key - load<Wide>(page.highs[part].data()));
        gap = max(gap, Wide(0));
        sum = sum + gap * gap;
    }
    return bits(sum < Wide(job.ranks.back()));
}

/// Ranks those of a block's keys that are nearer than the farthest so far.
template <class N, class Wide>
DEADEYE_INLINE void rank_block(jobs::KeySearch& job, std::uint32_t page_number, std::uint32_t block) {
    // A distance starts from this, so that no rank is a denormal.
    constexpr float least_distance = 1e-36F;
    const jobs::KeyPage& page = (*job.table)[page_number];
    Wide sum(least_distance);
    for (std::size_t part = 0; part < job.parts; part += 2) {
        Wide first = load<Wide>(page.blocks[block][part].data()) - Wide(job.key[part]);
        Wide second = load<Wide>(page.blocks[block][part + 1].data()) - Wide(job.key[part + 1]);
        sum = sum + (first * first + second * second);
    }
    jobs::KeyPart distances;
    store(distances.data(), sum);
    for (unsigned lanes = bits(sum < Wide(job.ranks.back())); lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
        const auto place = static_cast<std::uint32_t>(block * jobs::learner_block + lane);
        const std::uint32_t first = page_number * jobs::KeyPage::size;
        if (first + place >= job.size) return;
        const std::uint32_t distance = detail::bits_as<std::uint32_t>(distances[lane]) & ~jobs::rank_index_mask;
        insert_rank<N>(job.ranks.data(), detail::bits_as<float>(distance | (first + page.episodes[place])));
    }
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::KeySearch& job) {
    using Wide = typename WideEnough<N, jobs::learner_block>::Type;
    // Newest first: those are the likeliest to be near, and so the limit soon falls.
    for (std::uint32_t age = 0; age < job.pages; ++age) {
        const std::uint32_t number = (job.newest_page - age) % jobs::key_page_count;
        for (unsigned left = blocks_in_reach<Wide>(job, (*job.table)[number]); left != 0; left &= left - 1)
            rank_block<N, Wide>(job, number, static_cast<std::uint32_t>(std::countr_zero(left)));
    }
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::PointDensity& job) {
    for (std::size_t first = 0; first < job.count; first += width_of<N>) {
        N x = load<N>(job.x + first), y = load<N>(job.y + first), z = load<N>(job.z + first);
        N sum(0);
        for (std::size_t i = 0; i < job.count; ++i) {
            N dx = x - N(job.x[i]), dy = y - N(job.y[i]), dz = z - N(job.z[i]);
            N inside = max(N(1) - (dx * dx + dy * dy + dz * dz), N(0));
            sum = sum + inside * inside * N(job.weights[i]);
        }
        store(job.densities + first, sum);
    }
}

}  // namespace deadeye::DEADEYE_ISA
