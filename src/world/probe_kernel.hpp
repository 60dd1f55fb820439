#pragma once

// Prepares a run of probes for the grid. Cells are found in double, since the world may be large. All that is relative
// to a cell is then small, so it goes on in float, with twice the lanes.

#include "scene/cell_kernel.hpp"
#include "world/probe_job.hpp"

namespace deadeye::DEADEYE_ISA {

/// Finds the cells of the probes from `i` on that fill whole registers, and returns where it stopped.
template <class N>
DEADEYE_INLINE std::size_t locate_probes(jobs::Probes& job, std::size_t i) {
    const auto [x, y, z] = job.position;
    const auto [vx, vy, vz] = job.velocity;
    N to_cells(job.scale);
    N to_half(job.scale * job.duration / 2);
    for (const std::size_t count = job.count; i + width_of<N> <= count; i += width_of<N>) {
        Xyz<N> half = Xyz<N>{load<N>(vx + i), load<N>(vy + i), load<N>(vz + i)} * to_half;
        Xyz<N> position = Xyz<N>{load<N>(x + i), load<N>(y + i), load<N>(z + i)} * to_cells + half;
        Xyz<N> cell = cell_of(position);
        Xyz<N> local = position - cell;
        store(&job.keys[i], cell_key(cell));
        store_narrowed(&job.middles[0][i], local.x);
        store_narrowed(&job.middles[1][i], local.y);
        store_narrowed(&job.middles[2][i], local.z);
        store_narrowed(&job.halves[0][i], half.x);
        store_narrowed(&job.halves[1][i], half.y);
        store_narrowed(&job.halves[2][i], half.z);
    }
    return i;
}

/// Finds each probe's sub-cell and bounding sphere, and whether it is too long for one cell.
template <class N>
DEADEYE_INLINE void measure_probes(jobs::Probes& job) {
    assert(job.count <= jobs::Probes::capacity);
    // The last register is filled up with empty probes.
    for (std::size_t i = job.count; i % width_of<N> != 0; ++i) {
        job.paddings[i] = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            job.middles[axis][i] = 0;
            job.halves[axis][i] = 0;
        }
    }
    job.too_long = {};
    N to_cells(job.scale);
    N longest(job.room * job.scale);
    for (std::size_t i = 0; i < job.count; i += width_of<N>) {
        Xyz<N> middle{load<N>(&job.middles[0][i]), load<N>(&job.middles[1][i]), load<N>(&job.middles[2][i])};
        store(&job.sub_cell_keys[i], sub_cell_key(middle));
        Xyz<N> half{load<N>(&job.halves[0][i]), load<N>(&job.halves[1][i]), load<N>(&job.halves[2][i])};
        N padding = load<N>(&job.paddings[i]) * to_cells;
        store(&job.reaches[i], sqrt(dot(half, half)) + padding);
        const std::uint64_t is_too_long = bits(max(max(abs(half.x), abs(half.y)), abs(half.z)) + padding > longest);
        job.too_long[i / jobs::Probes::per_word] |= is_too_long << i % jobs::Probes::per_word;
    }
}

template <class N>
void run_lanes(On<N>, jobs::Probes& job) {
    const std::size_t done = locate_probes<N>(job, 0);
    locate_probes<double>(job, done);
    measure_probes<Pack<float>>(job);
}

}  // namespace deadeye::DEADEYE_ISA
