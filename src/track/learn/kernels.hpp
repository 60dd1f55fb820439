#pragma once

// The learner's inner loops. jobs.hpp says what each does.
//
// Lanes always hold separate sums, and each sum is taken in order, so every width gives the same bits.

#include "math/simd/pack.hpp"
#include "track/learn/jobs.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
DEADEYE_INLINE Twin<N> broadcast_twin(const float* value) {
    N lanes(*value);
    return {lanes, lanes};
}

/// Four rows at once use each load of `right` four times, and keep eight sums in flight.
template <class N>
DEADEYE_INLINE void multiply_four_rows(const jobs::MatrixProduct& job, const float* left, const float* right,
                                       float* result) {
    using Wide = Twin<N>;
    const std::size_t row_step = job.left_row_step;
    Wide first(0), second(0), third(0), fourth(0);
    for (std::size_t i = 0; i < job.depth; ++i) {
        Wide factor = load<Wide>(right + i * job.columns);
        first = first + broadcast_twin<N>(left) * factor;
        second = second + broadcast_twin<N>(left + row_step) * factor;
        third = third + broadcast_twin<N>(left + 2 * row_step) * factor;
        fourth = fourth + broadcast_twin<N>(left + 3 * row_step) * factor;
        left += job.left_column_step;
    }
    store(result, first);
    store(result + job.columns, second);
    store(result + 2 * job.columns, third);
    store(result + 3 * job.columns, fourth);
}

/// Multiplies a single row by the columns from `column` on, a whole `Wide` of them at a time. Returns the first column
/// that is left over.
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
    // A local copy cannot alias the result, and so stays in registers.
    const jobs::MatrixProduct job = given;
    assert((job.rows == 1 || job.rows % 4 == 0) && job.columns % jobs::learner_block == 0);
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
    assert(job.count % jobs::learner_block == 0);
    // Adam's usual beta of 0.9, and its guard against dividing by 0.
    constexpr float first_moment_rate = 0.1F;
    constexpr float epsilon = 1e-8F;
    // This keeps idle units out of the denormals, which are slow, and which some hosts flush.
    constexpr float min_gradient = 1e-12F;
    for (std::size_t i = 0; i < job.count; i += width_of<N>) {
        N gradient = load<N>(job.gradient + i) + N(min_gradient);
        N first_moment = load<N>(job.first_moment + i);
        N second_moment = load<N>(job.second_moment + i);
        N average = load<N>(job.averaged + i);
        first_moment = first_moment + (gradient - first_moment) * N(first_moment_rate);
        second_moment = second_moment + (gradient * gradient - second_moment) * N(job.second_moment_rate);
        N weight = load<N>(job.weights + i) * N(job.decay_factor) -
                   N(job.learning_rate) * first_moment / sqrt(second_moment + N(epsilon));
        store(job.first_moment + i, first_moment);
        store(job.second_moment + i, second_moment);
        store(job.weights + i, weight);
        store(job.averaged + i, average + (weight - average) * N(job.average_rate));
    }
}

/// Inserts a rank in the sorted list without a branch: each entry keeps its own, or takes the new one or the one
/// before.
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
    for (std::size_t dimension = 0; dimension < jobs::key_box_dimensions; ++dimension) {
        Wide key(job.key[dimension]);
        Wide gap = max(load<Wide>(page.lows[dimension].data()) - key, key - load<Wide>(page.highs[dimension].data()));
        gap = max(gap, Wide(0));
        sum = sum + gap * gap;
    }
    return bits(sum < Wide(job.ranks.back()));
}

/// Ranks those of a block's keys that are nearer than the farthest so far.
template <class N, class Wide>
DEADEYE_INLINE void rank_block(jobs::KeySearch& job, std::uint32_t page_number, std::uint32_t block) {
    // A distance starts from this, so that no rank is a denormal.
    constexpr float min_distance = 1e-36F;
    const jobs::KeyPage& page = (*job.table)[page_number];
    Wide sum(min_distance);
    for (std::size_t dimension = 0; dimension < job.dimensions; dimension += 2) {
        Wide first = load<Wide>(page.blocks[block][dimension].data()) - Wide(job.key[dimension]);
        Wide second = load<Wide>(page.blocks[block][dimension + 1].data()) - Wide(job.key[dimension + 1]);
        sum = sum + (first * first + second * second);
    }
    jobs::KeyLanes distances;
    store(distances.data(), sum);
    for (unsigned lanes = bits(sum < Wide(job.ranks.back())); lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
        const auto index = static_cast<std::uint32_t>(block * jobs::learner_block + lane);
        const std::uint32_t first = page_number * jobs::KeyPage::size;
        // The rest of the page has not been filled yet.
        if (first + index >= job.size) return;
        const std::uint32_t distance = detail::bits_as<std::uint32_t>(distances[lane]) & ~jobs::rank_index_mask;
        insert_rank<N>(job.ranks.data(), detail::bits_as<float>(distance | (first + page.samples[index])));
    }
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::KeySearch& job) {
    using Wide = typename WideEnough<N, jobs::learner_block>::Type;
    assert(job.pages <= jobs::key_page_count && job.dimensions % 2 == 0 && job.dimensions <= jobs::key_dimensions);
    // The newest go first, since those are the likeliest to be near, and so the limit soon falls.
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
