// A tick is planned first and committed after, so that a full event buffer can refuse it whole.

#include "world/limits.hpp"
#include "world/walker.hpp"

namespace deadeye::detail {
namespace {

constexpr std::uint32_t job_size = 2048, run_size = 256;

void for_each_run(std::uint32_t count, const ParallelFor& jobs, FunctionRef<void(std::uint32_t, std::uint32_t)> run) {
    const Callback<void(std::size_t)> job = [&](std::size_t index) {
        const auto start = static_cast<std::uint32_t>(index * job_size), end = std::min(start + job_size, count);
        for (std::uint32_t first = start; first < end; first += run_size) run(first, std::min(first + run_size, end));
    };
    const std::size_t job_count = (count + job_size - 1) / job_size;
    if (jobs && job_count > 1) return jobs(job_count, job);
    for (std::size_t i = 0; i < job_count; ++i) job(i);
}

/// The path of a gliding projectile, padded by how far it sags.
DEADEYE_INLINE Probe probe_of(const Body& body, const Breed& breed, double duration) {
    const Vec3 half = (body.velocity + breed.dynamics.gravity * (duration / 2)) * (duration / 2);
    return {body.position + half, half, breed.type.radius + breed.gravity * duration * duration / 8};
}

/// A probe size that nearly all projectiles are within, from a sample.
double usual_reach(const WorldCore& world, double duration) {
    const Projectiles& all = world.projectiles;
    Few<double, 64> sizes;
    for (std::uint32_t i = 0; i < all.count; i += all.count / 64 + 1) {
        const Probe probe = probe_of(all.body(i), world.breeds[all.stage[i].type], duration);
        sizes.push(norm(probe.half) + probe.padding);
    }
    insertion_sort(std::span(sizes.items).first(sizes.count), std::less());
    return 1.15 * sizes.items[sizes.count * 7 / 8];
}

/// False when the probe certainly misses the collider in this tick.
DEADEYE_INLINE bool may_touch(const Probe& probe, const Placed& placed, double duration) {
    const Vec3 shift = placed.collider.velocity * (duration / 2), apart = probe.middle - placed.collider.position - shift, half = probe.half - shift;
    const double padding = probe.padding + 0x1p-20 * (abs(half.x) + abs(half.y) + abs(half.z)) + 0x1p-48 * largest_part(probe.middle);
    const Solid& solid = placed.solid;
    if (solid.shape == Shape::plane) return dot(apart, solid.extent) <= abs(dot(half, solid.extent)) + padding;
    return abs(apart.x) <= abs(half.x) + solid.reach.x + padding && abs(apart.y) <= abs(half.y) + solid.reach.y + padding && abs(apart.z) <= abs(half.z) + solid.reach.z + padding;
}

/// Marks each projectile of a run as one that glides clear of everything, or one that must be walked.
void sort_out(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end) {
    const Projectiles& all = world.projectiles;
    const Grid& grid = world.grid;
    const std::span<const Placed> colliders = world.colliders.all();
    const double duration = end - world.now;
    const auto probe = [&](std::uint32_t i) { return probe_of(all.body(first + i), world.breeds[all.stage[first + i].type], duration); };
    Stage* stages = all.stage + first;

    for (std::uint32_t i = 0; i < count; ++i) {
        const Breed& breed = world.breeds[stages[i].type];
        const bool is_plain = breed.glides && stages[i].value == Stage::flying && all.launched[first + i] + breed.type.lifetime >= end;
        stages[i].fate = is_plain && !world.level ? Stage::glides : Stage::walks;
    }
    for (const std::uint32_t collider : grid.unbounded()) {
        for (std::uint32_t i = 0; i < count; ++i) {
            if (may_touch(probe(i), colliders[collider], duration)) stages[i].fate = Stage::walks;
        }
    }
    // Three short loops, and not one long one, so that the processor overlaps the look-ups of many projectiles.
    std::array<Grid::Query, run_size> queries;
    std::array<std::uint32_t, run_size> groups;
    for (const double scale : grid.levels()) {
        for (std::uint32_t i = 0; i < count; ++i) {
            const Probe path = probe(i);
            queries[i] = grid.query(path, scale);
            if (largest_part(path.half) + path.padding > grid.reach()) stages[i].fate = Stage::walks;
        }
        for (std::uint32_t i = 0; i < count; ++i) groups[i] = grid.first_group(queries[i].bucket);
        for (std::uint32_t i = 0; i < count; ++i) {
            std::uint32_t at = groups[i];
            do {
                const Grid::Group& group = grid.group(at);
                for (unsigned lanes = Grid::touches(queries[i], group); lanes != 0; lanes &= lanes - 1) {
                    if (may_touch(probe(i), colliders[group.collider[static_cast<std::size_t>(std::countr_zero(lanes))]], duration)) stages[i].fate = Stage::walks;
                }
                at = group.next;
            } while (at != 0 && stages[i].fate == Stage::glides);
        }
    }
}

/// Walks the projectiles in [first, last) whose fate is `walks`, and hands each to `done`.
void walk(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end, EventSink sink, FunctionRef<void(std::uint32_t, const Walker&)> done) {
    const Projectiles& all = world.projectiles;
    if (!world.level) {
        for (std::uint32_t i = first; i < last; ++i) {
            if (all.stage[i].fate != Stage::walks) continue;
            Walker walker(world, all.get(i), world.now, end, true);
            while (walker.next_chord(sink)) walker.judge(nullptr, sink);
            done(i, walker);
        }
        return;
    }
    constexpr std::size_t batch = 64;
    std::array<std::optional<Walker>, batch> walkers;
    std::array<std::uint32_t, batch> places{};
    std::array<LevelRay, batch> rays;
    for (std::size_t busy = 0; busy > 0 || first < last;) {
        for (; busy < batch && first < last; ++first) {
            if (all.stage[first].fate == Stage::walks) places[busy] = first, walkers[busy++].emplace(world, all.get(first), world.now, end, true);
        }
        for (std::size_t i = 0; i < busy;) {
            if (walkers[i]->next_chord(sink)) {
                rays[i] = walkers[i]->ray();
                ++i;
            } else {
                done(places[i], *walkers[i]);
                walkers[i] = walkers[--busy], places[i] = places[busy];
            }
        }
        if (busy > 0) world.level(std::span(rays).first(busy));
        for (std::size_t i = 0; i < busy; ++i) walkers[i]->judge(&rays[i], sink);
    }
}

}  // namespace

void WorldCore::plan(double end, const ParallelFor& jobs, EventSink sink) {
    if (projectiles.count == 0) return;
    grid.build(colliders.all(), end - now, usual_reach(*this, end - now));
    for_each_run(projectiles.count, jobs, [&](std::uint32_t first, std::uint32_t last) {
        sort_out(*this, first, last - first, end);
        walk(*this, first, last, end, sink, [&](std::uint32_t i, const Walker& walker) {
            Stage& stage = projectiles.stage[i];
            // One that only passed near something moves by the same formula as one that did not.
            const Stage::Fate untouched = breeds[stage.type].glides && stage.value == Stage::flying ? Stage::glides : Stage::walks_freely;
            stage.fate = walker.is_gone() ? Stage::dies : walker.met_something() ? Stage::walks : untouched;
        });
    });
}

void WorldCore::commit(double end, const ParallelFor& jobs) {
    const double duration = end - now;
    const auto ignore = [](const Event&) {};
    const Projectiles all = projectiles;
    for_each_run(all.count, jobs, [&](std::uint32_t first, std::uint32_t last) {
        bool any_walks = false;
        for (std::uint32_t i = first; i < last; ++i) {
            const Stage stage = all.stage[i];
            if (stage.fate == Stage::walks_freely) {
                Walker walker(*this, all.get(i), now, end, true);
                while (walker.next_chord(ignore)) walker.pass();
                all.set(i, walker.state());
            } else if (stage.fate == Stage::walks) {
                any_walks = true;
            } else {
                const auto [position, velocity] = all.body(i);
                const Vec3 gravity = breeds[stage.type].dynamics.gravity, moved = position + (velocity + gravity * (duration / 2)) * duration, faster = velocity + gravity * duration;
                all.x[i] = moved.x, all.y[i] = moved.y, all.z[i] = moved.z, all.vx[i] = faster.x, all.vy[i] = faster.y, all.vz[i] = faster.z;
            }
        }
        if (any_walks) walk(*this, first, last, end, ignore, [&](std::uint32_t i, const Walker& walker) { all.set(i, walker.state()); });
    });
    for (std::uint32_t i = all.count; i-- > 0;) {
        if (all.stage[i].fate == Stage::dies) projectiles.remove(i);
    }
    colliders.advance(now, duration);
    now = end;
    last_tick = duration;
}

}  // namespace deadeye::detail
