#pragma once

// The arc kernel over a batch. Each stage of it waits on a square root or a division, so a block of registers goes
// through one stage at a time, and the processor overlaps their waits. Lanes that the kernel cannot vouch for are
// solved one by one afterwards.

#include "aim/arc_kernel.hpp"
#include "aim/jobs.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
DEADEYE_INLINE ArcInputs<N> load_inputs(const jobs::AimJob<LaneOf<N>>& job, std::size_t i) {
    return {load<N>(job.shooter, i),
            load<N>(job.shooter_velocity, i) * N(job.batch.inherit),
            load<N>(job.target, i),
            load<N>(job.target_velocity, i),
            load<N>(job.target_acceleration, i),
            load<N>(job.speed, i)};
}

/// All that a block keeps of an answer. The rest follows from the inputs.
template <class N>
struct TimedDirection {
    N time;
    Xyz<N> direction;
};

/// Writes the outputs that the caller asked for, for some registers of items from `first` on.
template <class N>
DEADEYE_INLINE void store_shots(const jobs::AimJob<LaneOf<N>>& job, std::size_t first, const TimedDirection<N>* shots,
                                std::size_t registers) {
    const AimBatch<LaneOf<N>>& batch = job.batch;
    const auto time = batch.time;
    const auto direction = batch.direction;
    for (std::size_t k = 0, i = first; k < registers; ++k, i += width_of<N>) {
        if (!time.empty()) store(time.data() + i, shots[k].time);
        store(direction, i, shots[k].direction);
    }
    auto wanted = [](const auto& columns) { return !columns.x.empty() || !columns.y.empty() || !columns.z.empty(); };
    if (!wanted(batch.point) && !wanted(batch.velocity)) return;
    for (std::size_t k = 0, i = first; k < registers; ++k, i += width_of<N>) {
        ArcInputs<N> inputs = load_inputs<N>(job, i);
        store(batch.point, i, inputs.target_at(shots[k].time));
        store(batch.velocity, i, shots[k].direction * inputs.speed + inputs.inherited);
    }
}

/// Solves a batch a block at a time, in short loops that the processor can overlap across registers.
template <class N>
class ArcBlock {
public:
    using T = LaneOf<N>;
    static constexpr std::size_t width = width_of<N>;
    /// Items in a block. An index into it fits a byte, and its arrays stay in the first-level cache.
    static constexpr std::size_t capacity = 128;

    explicit ArcBlock(const jobs::AimJob<T>& job) : job_(job) {}

    /// Solves `count` items from `first`, a whole number of registers.
    void solve(std::size_t first, std::size_t count) {
        assert(count <= capacity && count % width == 0);
        const AimBatch<T>& batch = job_.batch;
        const std::size_t registers = count / width;
        const bool high = batch.arc == Arc::high;
        N max_time(static_cast<T>(batch.max_time));
        MaskOf<N> curved[capacity / width], slower[capacity / width];
        bool any_curved = false;
        Xyz<N> gravity = splat<N>(batch.flight.gravity);
        for (std::size_t k = 0; k < registers; ++k) {
            RelativeMotion<N> relative = load_inputs<N>(job_, first + k * width).relative(gravity);
            motions_[k] = relative;
            ArcEquation<N> equation(relative, high);
            searches_[k].start(equation.quartic, equation.curved);
            any_curved |= any(equation.curved);
            curved[k] = equation.curved;
            slower[k] = equation.slower;
        }
        for (int steps = 0; steps < 2 && any_curved; ++steps) {
            for (std::size_t k = 0; k < registers; ++k) searches_[k].measure();
            for (std::size_t k = 0; k < registers; ++k) searches_[k].move();
        }
        for (std::size_t k = 0; k < registers; ++k) answers_[k].time = searches_[k].finish();

        // Misses are out of reach, and need their closest shot. Doubts are left to the single call.
        Items misses, doubts;
        for (std::size_t k = 0; k < registers; ++k) {
            N root = answers_[k].time;
            ArcSolution<N> answer = meeting_arc(motions_[k], curved[k], root, high, max_time);
            answers_[k] = {answer.time, answer.direction};
            auto missed = slower[k] && !(root > N(0));
            misses.add(k * width, bits(missed));
            if (const unsigned lanes = bits(!(answer.found || missed))) doubts.add(k * width, lanes);
        }
        Status* const statuses = batch.status.data() + first;
        for (std::size_t k = 0; k < registers; ++k) std::fill_n(statuses + k * width, width, Status::ok);
        come_closest(misses, max_time, statuses, doubts);
        store_shots(job_, first, answers_, registers);
        for (std::size_t i = 0; i < doubts.count; ++i) job_.solve_alone(first + doubts.items[i]);
    }

private:
    /// A list of the block's items.
    struct Items {
        std::uint8_t items[capacity + 8];  ///< `add` writes a little past the count.
        std::size_t count = 0;

        /// Adds `first + lane` for each bit, four lanes at a time and without a branch.
        DEADEYE_INLINE void add(std::size_t first, unsigned lanes) {
            assert(count <= capacity);
            // For each four bits, this table has the places of those that are set, a byte each.
            static constexpr std::uint32_t lists[16] = {0, 0,     1,     0x100,   2,     0x200,   0x201,   0x20100,
                                                        3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100};
            // This one has how many are set, in four bits each.
            constexpr std::uint64_t set_bits = 0x4332322132212110ULL;
            constexpr std::uint32_t in_every_byte = 0x1010101U;
            for (std::size_t lane = 0; lane < width; lane += 4) {
                const std::uint32_t list =
                    lists[lanes & 15U] + static_cast<std::uint32_t>(first + lane) * in_every_byte;
                for (unsigned i = 0; i < 4; ++i) items[count + i] = static_cast<std::uint8_t>(list >> 8 * i);
                count += set_bits >> 4 * (lanes & 15U) & 15U;
                lanes >>= 4U;
            }
        }
    };

    /// The shots that are out of reach are packed together first, so that the others do not wait on their search.
    void come_closest(const Items& misses, const N& max_time, Status* statuses, Items& doubts) {
        const std::size_t count = misses.count;
        const std::size_t registers = (count + width - 1) / width;
        for (std::size_t place = 0; place < count; ++place) {
            const RelativeMotion<N>& from = motions_[misses.items[place] / width];
            RelativeMotion<N>& to = motions_[place / width];
            // The list ascends, so packing in place overwrites nothing that is still needed.
            assert(misses.items[place] >= place);
            const std::size_t from_lane = misses.items[place] % width;
            const std::size_t to_lane = place % width;
            copy_lane(from.offset, from_lane, to.offset, to_lane);
            copy_lane(from.velocity, from_lane, to.velocity, to_lane);
            copy_lane(from.bend, from_lane, to.bend, to_lane);
            copy_lane(from.speed, from_lane, to.speed, to_lane);
        }
        ClosestSearch<N> searches[capacity / width];
        for (std::size_t k = 0; k < registers; ++k) searches[k].start(motions_[k]);
        for (int steps = 0; steps < 2; ++steps) {
            for (std::size_t k = 0; k < registers; ++k) searches[k].step(motions_[k].speed);
        }
        TimedDirection<N> closest[capacity / width];
        unsigned found[capacity / width];
        for (std::size_t k = 0; k < registers; ++k) {
            ArcSolution<N> answer = searches[k].finish(motions_[k], max_time);
            closest[k] = {answer.time, answer.direction};
            found[k] = bits(answer.found);
        }
        for (std::size_t place = 0; place < count; ++place) {
            const std::size_t i = misses.items[place];
            const std::size_t k = place / width;
            const std::size_t lane = place % width;
            statuses[i] = Status::unreachable;
            copy_lane(closest[k].time, lane, answers_[i / width].time, i % width);
            copy_lane(closest[k].direction, lane, answers_[i / width].direction, i % width);
            if (!(found[k] >> lane & 1U)) doubts.add(i, 1);
        }
    }

    const jobs::AimJob<T>& job_;
    RelativeMotion<N> motions_[capacity / width];
    RootSearch<N> searches_[capacity / width];
    TimedDirection<N> answers_[capacity / width];
};

template <class N>
void run_lanes(On<N> /*lanes*/, jobs::AimJob<LaneOf<N>>& job) {
    const std::size_t count = job.batch.status.size();
    std::size_t done = 0;
    if constexpr (width_of<N> > 1) {
        ArcBlock<N> block(job);
        while (count - done >= width_of<N>) {
            const std::size_t size = std::min((count - done) / width_of<N> * width_of<N>, ArcBlock<N>::capacity);
            block.solve(done, size);
            done += size;
        }
    }
    for (; done < count; ++done) job.solve_alone(done);
}

}  // namespace deadeye::DEADEYE_ISA
