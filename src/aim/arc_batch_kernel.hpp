#pragma once

#include "aim/arc_kernel.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
DEADEYE_INLINE Scene<N> load_scene(const jobs::AimJob<LaneOf<N>>& job, std::size_t i) {
    return {load<N>(job.shooter, i),
            load<N>(job.shooter_velocity, i) * N(job.batch.inherit),
            load<N>(job.target, i),
            load<N>(job.target_velocity, i),
            load<N>(job.target_acceleration, i),
            load<N>(job.speed, i)};
}

template <class N>
DEADEYE_INLINE void store_shots(const jobs::AimJob<LaneOf<N>>& job, std::size_t i, const N& time,
                                const Xyz<N>& direction) {
    const AimBatch<LaneOf<N>>& batch = job.batch;
    if (!batch.time.empty()) store(batch.time.data() + i, time);
    store(batch.direction, i, direction);
    auto wanted = [](const auto& columns) { return !columns.x.empty() || !columns.y.empty() || !columns.z.empty(); };
    if (!wanted(batch.point) && !wanted(batch.velocity)) return;
    Scene<N> scene = load_scene<N>(job, i);
    store(batch.point, i, scene.target_at(time));
    store(batch.velocity, i, direction * scene.speed + scene.inherited);
}

/// Gathers the shots that are out of reach until they fill the lanes, so that the others do not wait on their search.
template <class N>
class MissQueue {
public:
    using T = LaneOf<N>;
    explicit MissQueue(const jobs::AimJob<T>& job) : job_(job) {}

    void add(const Chase<N>& chase, std::size_t first, unsigned lanes) {
        T all[parts][width];
        const N values[parts] = {chase.offset.x,   chase.offset.y, chase.offset.z, chase.velocity.x, chase.velocity.y,
                                 chase.velocity.z, chase.bend.x,   chase.bend.y,   chase.bend.z,     chase.speed};
        for (std::size_t part = 0; part < parts; ++part) store(all[part], values[part]);
        for (; lanes != 0; lanes &= lanes - 1) {
            auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
            for (std::size_t part = 0; part < parts; ++part) queued_[part][count_] = all[part][lane];
            items_[count_++] = first + lane;
        }
        if (count_ + width > capacity) flush();
    }

    void flush() {
        for (std::size_t first = 0; first < count_; first += width) {
            auto vector = [&](std::size_t part) {
                return Xyz<N>{load<N>(queued_[part] + first), load<N>(queued_[part + 1] + first),
                              load<N>(queued_[part + 2] + first)};
            };
            ArcAnswer<N> answer = closest_arc<N>({vector(0), vector(3), vector(6), load<N>(queued_[9] + first)},
                                                 N(static_cast<T>(job_.batch.max_time)));
            T time[width], x[width], y[width], z[width];
            store(time, answer.time), store(x, answer.direction.x), store(y, answer.direction.y),
                store(z, answer.direction.z);
            const unsigned found = bits(answer.found);
            for (std::size_t lane = 0; lane < width && first + lane < count_; ++lane) {
                const std::size_t i = items_[first + lane];
                job_.batch.status[i] = Status::unreachable;
                if (found >> lane & 1U)
                    store_shots<T>(job_, i, time[lane], {x[lane], y[lane], z[lane]});
                else
                    job_.solve_alone(i);
            }
        }
        count_ = 0;
    }

private:
    static constexpr std::size_t width = width_of<N>, parts = 10, capacity = 8 * width;
    const jobs::AimJob<T>& job_;
    T queued_[parts][capacity] = {};
    std::size_t items_[capacity] = {};
    std::size_t count_ = 0;
};

template <class Lanes>
void run_lanes(On<Lanes> /*lanes*/, jobs::AimJob<LaneOf<Lanes>>& job) {
    // Each step of the march waits on a square root and a division, which leaves room for a second register of shots.
    using N = std::conditional_t<width_of<Lanes> == 1, Lanes, Twin<Lanes>>;
    const auto& batch = job.batch;
    MissQueue<N> misses(job);
    std::size_t i = 0;
    for (; i + width_of<N> <= batch.status.size(); i += width_of<N>) {
        Chase<N> chase = load_scene<N>(job, i).chase(splat<N>(batch.flight.gravity));
        ArcAnswer<N> answer = solve_arc(chase, batch.arc == Arc::high, N(static_cast<LaneOf<N>>(batch.max_time)));
        store_shots(job, i, answer.time, answer.direction);
        for (std::size_t lane = 0; lane < width_of<N>; ++lane) batch.status[i + lane] = Status::ok;
        if (const unsigned lanes = bits(answer.out_of_reach)) misses.add(chase, i, lanes);
        for (unsigned lanes = bits(!(answer.found || answer.out_of_reach)); lanes != 0; lanes &= lanes - 1) {
            job.solve_alone(i + static_cast<std::size_t>(std::countr_zero(lanes)));
        }
    }
    misses.flush();
    for (; i < batch.status.size(); ++i) job.solve_alone(i);
}

}  // namespace deadeye::DEADEYE_ISA
