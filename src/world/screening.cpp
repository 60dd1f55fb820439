#include "world/screening.hpp"

namespace deadeye::detail {
namespace {

/// How far a gliding projectile may get from the straight line along its velocity.
double padding_of(const Breed& breed, double duration) {
    return breed.type.radius + breed.gravity * duration * duration / 2;
}

/// False when the probe certainly misses the collider in this tick.
DEADEYE_INLINE bool may_touch(const Probe& probe, const Placed& placed, double duration) {
    const Vec3 shift = placed.collider.velocity * (duration / 2),
               apart = probe.middle - placed.collider.position - shift, half = probe.half - shift;
    const double padding =
        probe.padding + 0x1p-20 * (abs(half.x) + abs(half.y) + abs(half.z)) + 0x1p-48 * largest_part(probe.middle);
    const Solid& solid = placed.solid;
    if (solid.shape == Shape::plane) return dot(apart, solid.extent) <= abs(dot(half, solid.extent)) + padding;
    return abs(apart.x) <= abs(half.x) + solid.reach.x + padding &&
           abs(apart.y) <= abs(half.y) + solid.reach.y + padding &&
           abs(apart.z) <= abs(half.z) + solid.reach.z + padding;
}

/// One run's projectiles against the colliders, in short loops that the processor can overlap across projectiles.
class Screen {
public:
    Screen(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end)
        : world_(world), all_(world.projectiles), first_(first), count_(count), duration_(end - world.now) {
        Stage* const stages = all_.stage + first;
        const double* const launched = all_.launched + first;
        for (std::uint32_t i = 0; i < count;) {
            const std::uint16_t type = stages[i].type;
            const Breed& breed = world.breeds[type];
            const double lifetime = breed.glides && !world.level ? breed.type.lifetime : -infinity;
            padding_ = larger(padding_, padding_of(breed, duration_));
            for (; i < count && stages[i].type == type; ++i) {
                stages[i].fate =
                    stages[i].value == Stage::flying && launched[i] + lifetime >= end ? Stage::glides : Stage::walks;
            }
        }
    }

    void against(std::uint32_t collider) const {
        for (std::uint32_t i = 0; i < count_; ++i) test(i, collider);
    }

    void against_level(double scale) {
        locate<double>(locate<Pack<double>>(0, scale), scale);

        const Grid grid = world_.grid;  // A copy stays in registers across the stores.
        const auto padding = static_cast<float>(padding_ * scale);
        for (std::uint32_t start = 0; start < count_; start += 64) {
            std::array<std::uint32_t, 64> groups;
            std::uint64_t occupied = 0;
            for (std::uint32_t k = std::min(count_ - start, 64U); k-- > 0;) {
                groups[k] = grid.first_group(grid.bucket_of(keys_[start + k], scale));
                occupied = 2 * occupied + (groups[k] != 0 ? 1 : 0);
            }
            for (; occupied != 0; occupied &= occupied - 1) {
                const auto k = static_cast<std::uint32_t>(std::countr_zero(occupied)), i = start + k;
                const Grid::Query query{
                    {parts_[0][i], parts_[1][i], parts_[2][i]}, {parts_[3][i], parts_[4][i], parts_[5][i]}, padding};
                for (std::uint32_t at = groups[k]; at != 0; at = grid.group(at).next) {
                    for (unsigned lanes = Grid::touches(query, grid.group(at)); lanes != 0; lanes &= lanes - 1)
                        test(i, grid.group(at).collider[static_cast<std::size_t>(std::countr_zero(lanes))]);
                }
            }
        }
    }

private:
    void test(std::uint32_t i, std::uint32_t collider) const {
        const Body body = all_.body(first_ + i);
        const Vec3 half = body.velocity * (duration_ / 2);
        if (may_touch({body.position + half, half, padding_}, world_.colliders.all()[collider], duration_))
            all_.stage[first_ + i].fate = Stage::walks;
    }

    /// Finds the cells of projectiles from `i` on in steps of N's width, and returns where it stopped.
    template <class N>
    std::uint32_t locate(std::uint32_t i, double scale) {
        const Projectiles all = all_;
        const N to_cells(scale), to_half(scale * duration_ / 2), room((world_.grid.reach() - padding_) * scale);
        for (const std::uint32_t first = first_, count = count_; i + width_of<N> <= count; i += width_of<N>) {
            const std::uint32_t at = first + i;
            if (at + 64 < all.count && i % 8 == 0) {
                for (const double* array : {all.x, all.y, all.z, all.vx, all.vy, all.vz}) prefetch(array + at + 64);
            }
            const Xyz<N> half = Xyz<N>{load<N>(all.vx + at), load<N>(all.vy + at), load<N>(all.vz + at)} * to_half;
            const Xyz<N> place =
                             Xyz<N>{load<N>(all.x + at), load<N>(all.y + at), load<N>(all.z + at)} * to_cells + half,
                         cell = Grid::cell_of(place), local = place - cell;
            store(&keys_[i], Grid::key_of(cell));
            store_narrowed(&parts_[0][i], local.x), store_narrowed(&parts_[1][i], local.y),
                store_narrowed(&parts_[2][i], local.z);
            store_narrowed(&parts_[3][i], half.x), store_narrowed(&parts_[4][i], half.y),
                store_narrowed(&parts_[5][i], half.z);

            for (unsigned lanes = bits(abs(half.x) > room || abs(half.y) > room || abs(half.z) > room); lanes != 0;
                 lanes &= lanes - 1) {
                all.stage[at + static_cast<std::uint32_t>(std::countr_zero(lanes))].fate = Stage::walks;
            }
        }
        return i;
    }

    const WorldCore& world_;
    const Projectiles& all_;
    std::uint32_t first_, count_;
    double duration_, padding_ = 0;
    std::array<double, run_size> keys_;
    std::array<std::array<float, run_size>, 6> parts_;  ///< Each probe's middle within its cell, and its half.
};

}  // namespace

double usual_probe_reach(const WorldCore& world, double duration) {
    const Projectiles& all = world.projectiles;
    Few<double, 64> sizes;
    for (std::uint32_t i = 0; i < all.count; i += all.count / 64 + 1)
        sizes.push(norm(all.body(i).velocity) * duration / 2 + padding_of(world.breeds[all.stage[i].type], duration));
    insertion_sort(std::span(sizes.items).first(sizes.count), std::less());
    return 1.15 * sizes.items[sizes.count * 7 / 8];
}

void screen(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end) {
    Screen run(world, first, count, end);
    if (world.level) return;
    for (const std::uint32_t collider : world.grid.unbounded()) run.against(collider);
    for (const double scale : world.grid.levels()) run.against_level(scale);
}

}  // namespace deadeye::detail
