// A tick is planned first and committed after, so that a full event buffer can refuse it whole.

#include "scene/limits.hpp"
#include "world/screening.hpp"
#include "world/walker.hpp"

namespace deadeye::detail {
namespace {

constexpr std::uint32_t job_size = 8 * run_size;

void for_each_run(std::uint32_t count, const ParallelFor& jobs, FunctionRef<void(std::uint32_t, std::uint32_t)> run) {
    const Callback<void(std::size_t)> job = [&](std::size_t index) {
        const auto start = static_cast<std::uint32_t>(index * job_size), end = std::min(start + job_size, count);
        for (std::uint32_t first = start; first < end; first += run_size) run(first, std::min(first + run_size, end));
    };
    const std::size_t job_count = (count + job_size - 1) / job_size;
    if (jobs && job_count > 1) return jobs(job_count, job);
    for (std::size_t i = 0; i < job_count; ++i) job(i);
}

/// Moves projectiles [i, end) along one axis in steps of N's width, and returns where it stopped.
template <class N>
std::size_t glide(double* position, double* velocity, std::size_t i, std::size_t end, double pull, double duration) {
    const std::size_t stop = end - (end - i) % width_of<N>;
    for (std::size_t k = i; k < stop; k += width_of<N>)
        store(position + k, load<N>(position + k) + (load<N>(velocity + k) + N(pull * (duration / 2))) * N(duration));
    if (pull == 0) return stop;
    for (std::size_t k = i; k < stop; k += width_of<N>) store(velocity + k, load<N>(velocity + k) + N(pull * duration));
    return stop;
}

/// Walks the projectiles in [first, last) whose fate is `walks`, and hands each to `done`.
void walk(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end, EventSink sink,
          FunctionRef<void(std::uint32_t, const Walker&)> done) {
    const Projectiles& all = world.projectiles;
    if (!world.level) {
        for (std::uint32_t i = first; i < last;) {
            if (all.stage[i].fate != Stage::walks) {
                i = all.end_of_alike(i, last);
                continue;
            }
            Walker walker(world, all.get(i), world.now(), end, &world.grid);
            while (walker.next_chord(sink)) walker.judge({}, sink);
            done(i++, walker);
        }
        return;
    }
    constexpr std::size_t batch = 64;
    std::array<std::optional<Walker>, batch> walkers;
    std::array<std::uint32_t, batch> places{};
    std::array<LevelRay, batch> rays;
    for (std::size_t busy = 0; busy > 0 || first < last;) {
        for (; busy < batch && first < last; ++first) {
            if (all.stage[first].fate == Stage::walks)
                places[busy] = first, walkers[busy++].emplace(world, all.get(first), world.now(), end, &world.grid);
        }
        for (std::size_t i = 0; i < busy;) {
            Walker& walker = *walkers[i];
            if (!walker.next_chord(sink)) {
                done(places[i], walker);
                walkers[i] = walkers[--busy];
                places[i] = places[busy];
            } else if (walker.chord().from == walker.chord().to) {
                walker.judge({}, sink);
            } else {
                rays[i++] = ray_along(walker.chord(), walker.type());
            }
        }
        if (busy > 0) world.level(std::span(rays).first(busy));
        for (std::size_t i = 0; i < busy; ++i)
            walkers[i]->judge(impact_on_level(rays[i], walkers[i]->chord(), walkers[i]->type()), sink);
    }
}

}  // namespace

void WorldCore::plan(double end, const ParallelFor& jobs, EventSink sink) {
    if (projectiles.count == 0) return;
    scene.look_ahead_to(end);
    grid.build(scene, end - now(), usual_probe_reach(*this, end - now()));
    for_each_run(projectiles.count, jobs, [&](std::uint32_t first, std::uint32_t last) {
        screen(*this, first, last - first, end);
        walk(*this, first, last, end, sink, [&](std::uint32_t i, const Walker& walker) {
            Stage& stage = projectiles.stage[i];
            // One that only passed near something moves by the same formula as one that did not.
            const Stage::Fate untouched =
                types[stage.type].glides && stage.value == Stage::flying ? Stage::glides : Stage::walks_freely;
            stage.fate = walker.is_gone() ? Stage::dies : walker.met_something() ? Stage::walks : untouched;
        });
    });
}

void WorldCore::commit(double end, const ParallelFor& jobs) {
    const double duration = end - now();
    const auto ignore = [](const Event&) {};
    const Projectiles all = projectiles;
    for_each_run(all.count, jobs, [&](std::uint32_t first, std::uint32_t last) {
        bool any_walks = false;
        any_dies[first / run_size] = false;
        for (std::uint32_t i = first; i < last;) {
            const Stage stage = all.stage[i];
            if (stage.fate == Stage::glides) {
                const std::uint32_t alike = all.end_of_alike(i, last);
                const Vec3 gravity = types[stage.type].dynamics.gravity;
                const auto along = [&](double* position, double* velocity, double pull) {
                    const std::size_t done = glide<Twin<Pack<double>>>(position, velocity, i, alike, pull, duration);
                    glide<double>(position, velocity, done, alike, pull, duration);
                };
                along(all.x, all.vx, gravity.x), along(all.y, all.vy, gravity.y), along(all.z, all.vz, gravity.z);
                i = alike;
                continue;
            }
            if (stage.fate == Stage::walks_freely) {
                Walker walker(*this, all.get(i), now(), end, &grid);
                while (walker.next_chord(ignore)) walker.pass();
                all.set(i, walker.state());
            }
            any_walks |= stage.fate == Stage::walks;
            any_dies[first / run_size] |= stage.fate == Stage::dies;
            ++i;
        }
        if (any_walks)
            walk(*this, first, last, end, ignore,
                 [&](std::uint32_t i, const Walker& walker) { all.set(i, walker.state()); });
    });
    // Going backwards, each one that takes a dead one's place has been looked at already.
    for (std::uint32_t run = (all.count + run_size - 1) / run_size; run-- > 0;) {
        if (!any_dies[run]) continue;
        for (std::uint32_t i = std::min((run + 1) * run_size, all.count); i-- > run * run_size;) {
            if (all.stage[i].fate == Stage::dies) projectiles.remove(i);
        }
    }
    scene.advance(end);
}

}  // namespace deadeye::detail
