#pragma once

// The lead kernel over a batch, as a software pipeline of three short loops: `begin` sums over x and y, `prepare` adds
// z and takes the square root, and `finish` divides.

#include "aim/jobs.hpp"
#include "aim/lead_kernel.hpp"

namespace deadeye::DEADEYE_ISA {

/// Solves a batch a block of registers at a time. In a `dense` job no column is shared.
///
/// No loop reads more than six columns. Large arrays often start at the same place in a page, and then ten would not
/// fit in the eight ways of a cache set.
template <class N, bool dense>
class LeadBlocks {
public:
    explicit LeadBlocks(const jobs::LeadJob<LaneOf<N>>& job) : job_(job) {}

    /// Solves all the whole registers of items, and returns where it stopped.
    DEADEYE_NOINLINE std::size_t solve() {
        auto job = job_;  // A copy stays in registers across the stores.
        std::size_t first = 0;
        std::size_t count = registers_from(0);
        for (std::size_t k = 0; k < count; ++k) begin(job, k, first + k * width);
        while (count > 0) {
            for (std::size_t k = 0; k < count; ++k) prepare(job, k, first + k * width);
            // Finishing is all arithmetic and beginning nearly all loads, so one block's end overlaps the next's start.
            const std::size_t next = first + count * width;
            const std::size_t next_count = registers_from(next);
            unsigned any_doubt = 0;
            assert(next_count <= count);
            for (std::size_t k = 0; k < next_count; ++k) {
                any_doubt |= finish(job, k, first + k * width);
                begin(job, k, next + k * width);
            }
            for (std::size_t k = next_count; k < count; ++k) any_doubt |= finish(job, k, first + k * width);
            if (any_doubt != 0) redo_doubtful(first, count);
            first = next;
            count = next_count;
        }
        return first;
    }

private:
    using Job = jobs::LeadJob<LaneOf<N>>;
    static constexpr std::size_t width = width_of<N>;
    /// Registers in a block. With 1 KB for each term, a block stays in the first-level cache.
    static constexpr std::size_t most = 1024 / sizeof(N);
    static_assert(most <= 64, "redo_doubtful keeps a bit for each register");

    [[nodiscard]] std::size_t registers_from(std::size_t first) const {
        return std::min((job_.time.size() - first) / width, most);
    }

    DEADEYE_INLINE void begin(const Job& job, std::size_t k, std::size_t i) {
        N x = load<N, dense>(job.target.x, i) - load<N, dense>(job.shooter.x, i);
        N vx = load<N, dense>(job.velocity.x, i);
        N y = load<N, dense>(job.target.y, i) - load<N, dense>(job.shooter.y, i);
        N vy = load<N, dense>(job.velocity.y, i);
        terms_[k].b = x * vx + y * vy;
        terms_[k].c = x * x + y * y;
        vv_[k] = vx * vx + vy * vy;
    }

    DEADEYE_INLINE void prepare(const Job& job, std::size_t k, std::size_t i) {
        N z = load<N, dense>(job.target.z, i) - load<N, dense>(job.shooter.z, i);
        N vz = load<N, dense>(job.velocity.z, i);
        N speed = load<N, dense>(job.speed, i);
        terms_[k].b = terms_[k].b + z * vz;
        terms_[k].c = terms_[k].c + z * z;
        constexpr unsigned all_lanes = (1U << width) - 1;
        auto is_sound = terms_[k].prepare(vv_[k] + vz * vz, speed);
        doubtful_[k] = bits(is_sound) ^ all_lanes;
    }

    /// Stores the times, and returns the lanes that cannot be trusted.
    DEADEYE_INLINE unsigned finish(const Job& job, std::size_t k, std::size_t i) {
        N time = terms_[k].time();
        const unsigned lanes = doubtful_[k] | bits(terms_[k].is_grazing());
        store(job.time.data() + i, time);
        doubtful_[k] = lanes;
        return lanes;
    }

    DEADEYE_NOINLINE void redo_doubtful(std::size_t first, std::size_t count) const {
        // Few registers have any, and a branch for each would be mispredicted.
        std::uint64_t registers = 0;
        for (std::size_t k = count; k-- > 0;) registers = 2 * registers + (doubtful_[k] != 0 ? 1 : 0);
        for (; registers != 0; registers &= registers - 1) {
            const auto k = static_cast<std::size_t>(std::countr_zero(registers));
            for (unsigned lanes = doubtful_[k]; lanes != 0; lanes &= lanes - 1)
                job_.redo(first + k * width + static_cast<std::size_t>(std::countr_zero(lanes)));
        }
    }

    const Job& job_;
    LeadTerms<N> terms_[most];
    N vv_[most];               ///< The target's squared speed, over x and y.
    unsigned doubtful_[most];  ///< A bit for each lane that must be redone.
};

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::LeadJob<LaneOf<N>>& job) {
    std::size_t done = 0;
    if constexpr (width_of<N> > 1) {
        auto is_dense = [](const auto& columns) { return columns.x.values && columns.y.values && columns.z.values; };
        const bool dense = is_dense(job.shooter) && is_dense(job.target) && is_dense(job.velocity) && job.speed.values;
        done = dense && !detail::favours_small_code ? LeadBlocks<Twin<N>, true>(job).solve()
                                                    : LeadBlocks<N, false>(job).solve();
    }
    for (; done < job.time.size(); ++done) job.solve_alone(done);
}

}  // namespace deadeye::DEADEYE_ISA
