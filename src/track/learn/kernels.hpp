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

template <class N>
DEADEYE_INLINE void multiply_row(const jobs::MatrixProduct& job, const float* left, const float* right, float* result) {
    Twin<N> sum(0);
    for (std::size_t i = 0; i < job.depth; ++i)
        sum = sum + in_both<N>(left + i * job.left_column_step) * load<Twin<N>>(right + i * job.columns);
    store(result, sum);
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::MatrixProduct& given) {
    const jobs::MatrixProduct job = given;
    for (std::size_t column = 0; column < job.columns; column += width_of<Twin<N>>) {
        for (std::size_t row = 0; row < job.rows; row += 4) {
            const float* left = job.left + row * job.left_row_step;
            float* result = job.result + row * job.columns + column;
            if (job.rows == 1)
                multiply_row<N>(job, left, job.right + column, result);
            else
                multiply_four_rows<N>(job, left, job.right + column, result);
        }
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

/// Adds the squared distances of some parts of a block's keys.
template <class Wide>
DEADEYE_INLINE Wide add_key_parts(Wide sum, const jobs::KeyTable::Part* parts, const float* key, std::size_t count) {
    for (std::size_t i = 0; i < count; i += 2) {
        Wide first = load<Wide>(parts[i].data()) - Wide(key[i]);
        Wide second = load<Wide>(parts[i + 1].data()) - Wide(key[i + 1]);
        sum = sum + (first * first + second * second);
    }
    return sum;
}

/// Puts a rank in its place without a branch: each place keeps its own, or takes the new one or the one before.
template <class N>
DEADEYE_INLINE void insert_rank(float* ranks, float rank) {
    for (std::size_t end = jobs::neighbour_count; end > 0; end -= width_of<N>) {
        float* before = ranks + end - width_of<N>;
        store(before + 1, larger(load<N>(before), smaller(load<N>(before + 1), N(rank))));
    }
}

/// Ranks those of a block's keys that are nearer than the farthest so far.
template <class N, class Wide>
DEADEYE_INLINE void rank_block(jobs::KeySearch& job, std::uint32_t block, Wide head_distances) {
    Wide sum = add_key_parts(head_distances, job.table->tails[block].data(), job.key + jobs::key_head_size,
                             job.parts - jobs::key_head_size);
    unsigned lanes = bits(sum < Wide(job.ranks.back()));
    if (lanes == 0) return;
    std::array<float, jobs::learner_block> distances;
    store(distances.data(), sum);
    const auto first = static_cast<std::uint32_t>(block * jobs::learner_block);
    for (; lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
        if (first + lane >= job.size) break;
        const std::uint32_t distance = std::bit_cast<std::uint32_t>(distances[lane]) & ~jobs::rank_index_mask;
        insert_rank<N>(job.ranks.data(), std::bit_cast<float>(distance | (first + lane)));
    }
}

/// The heads of a run of blocks are sifted first, with no branch to mispredict. The tails of those that pass are then
/// asked for together, since they are seldom in the cache.
template <class N>
void run_lanes(On<N> /*lanes*/, jobs::KeySearch& job) {
    using Wide = typename Widened<N, jobs::learner_block>::Type;
    // A distance starts from this, so that no rank is a denormal.
    constexpr float least_distance = 1e-36F;
    constexpr std::uint32_t longest_run = 32;
    const jobs::KeyTable& table = *job.table;
    const std::array<float, jobs::key_head_size> head{job.key[0], job.key[1], job.key[2], job.key[3]};
    const std::uint32_t newest_block = job.newest_block;
    std::array<std::uint32_t, longest_run> passed;
    std::array<jobs::KeyTable::Part, longest_run> head_distances;

    // Newest first: those are the likeliest to be near, and so the limit soon falls.
    for (std::uint32_t age = 0; age < job.blocks;) {
        const std::uint32_t end = std::min(age + longest_run, job.blocks);
        Wide limit(job.ranks.back());
        std::size_t count = 0;
        for (; age < end; ++age) {
            const auto block = static_cast<std::uint32_t>((newest_block - age) % table.heads.size());
            Wide sum = add_key_parts(Wide(least_distance), table.heads[block].data(), head.data(), head.size());
            store(head_distances[count].data(), sum);
            passed[count] = block;
            count += any(sum < limit) ? 1 : 0;
        }
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t part = 0; part < job.parts - head.size(); ++part)
                detail::prefetch(&table.tails[passed[i]][part]);
        }
        for (std::size_t i = 0; i < count; ++i) rank_block<N>(job, passed[i], load<Wide>(head_distances[i].data()));
    }
}

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::PointDensity& job) {
    for (std::size_t first = 0; first < job.count; first += width_of<N>) {
        N x = load<N>(job.x + first), y = load<N>(job.y + first), z = load<N>(job.z + first);
        N sum(0);
        for (std::size_t i = 0; i < job.count; ++i) {
            N dx = x - N(job.x[i]), dy = y - N(job.y[i]), dz = z - N(job.z[i]);
            N inside = larger(N(1) - (dx * dx + dy * dy + dz * dz), N(0));
            sum = sum + inside * inside * N(job.weights[i]);
        }
        store(job.densities + first, sum);
    }
}

}  // namespace deadeye::DEADEYE_ISA
