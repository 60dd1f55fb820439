#include "world/screening.hpp"

#include "scene/limits.hpp"
#include "world/look_ahead.hpp"

namespace deadeye::detail {
namespace {

/// Calls `visit` with the place and the value of each bit that is set.
template <class Visit>
DEADEYE_INLINE void for_each_bit(std::uint64_t word, const Visit& visit) {
    for (; word != 0; word &= word - 1) visit(static_cast<std::uint32_t>(std::countr_zero(word)), word & (0 - word));
}

/// The first of the times from `i` up to `stop` that is before `end`, or else `stop`.
std::uint32_t first_before(const double* times, std::uint32_t i, std::uint32_t stop, double end) {
    using N = Twin<Twin<Pack<double>>>;
    while (i + width_of<N> <= stop && !any(load<N>(times + i) < N(end))) i += width_of<N>;
    while (i < stop && times[i] >= end) ++i;
    return i;
}

/// How far a gliding projectile may get from the straight line along its velocity.
double padding_of(const PreparedType& prepared, double duration) {
    return prepared.type.radius + prepared.gravity * duration * duration / 2;
}

/// False when the probe certainly misses the object in this tick.
DEADEYE_INLINE bool may_touch(const Probe& probe, const SceneObject& object, double duration) {
    const Vec3 shift = object.collider.velocity * (duration / 2);
    const Vec3 apart = probe.middle - object.centre() - shift;
    const Vec3 half = probe.half - shift;
    const double padding = probe.padding + 0x1p-20 * (abs(half.x) + abs(half.y) + abs(half.z)) +
                           16 * relative_rounding * largest_part(probe.middle);
    if (object.is_plane()) return dot(apart, object.solid.extent) <= abs(dot(half, object.solid.extent)) + padding;
    return abs(apart.x) <= abs(half.x) + object.reach.x + padding &&
           abs(apart.y) <= abs(half.y) + object.reach.y + padding &&
           abs(apart.z) <= abs(half.z) + object.reach.z + padding;
}

/// One run's projectiles against the scene, in short loops that the processor can overlap across projectiles.
class Screen {
public:
    Screen(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end)
        : world_(world), all_(world.projectiles), first_(first), count_(count), duration_(end - world.now()) {
        for (std::uint32_t i = first; i < first + count;) {
            const std::uint32_t stop = all_.end_of_alike(i, first + count);
            against_still(i, stop, end);
            i = stop;
        }
    }

    void against(Slot slot) const {
        for (std::uint32_t i = 0; i < count_; ++i) test(i, slot);
    }

    void against_tier(double scale) {
        locate<double>(locate<Pack<double>>(0, scale), scale);

        measure(scale);

        const Grid grid = world_.grid;  // A copy stays in registers across the stores.
        const auto padding = static_cast<float>(padding_ * scale);
        // Each test leaves a bit for each of 64 probes, where a branch would often be mispredicted.
        for (std::uint32_t start = 0; start < count_; start += 64) {
            std::array<std::uint32_t, 64> groups;
            std::uint64_t waiting = 0;
            for (std::uint32_t k = std::min(count_ - start, 64U); k-- > 0;) {
                groups[k] = grid.first_group(grid.bucket_of(keys_[start + k], scale));
                waiting = 2 * waiting + (groups[k] != 0 ? 1 : 0);
            }
            for (std::uint32_t length = 0; waiting != 0 && length < Grid::longest_chain; ++length) {
                std::uint64_t close = 0, chained = 0;
                for_each_bit(waiting, [&](std::uint32_t k, std::uint64_t bit) {
                    const Grid::Group& group = grid.group(groups[k]);
                    close |= bit & (0 - std::uint64_t{Grid::is_within(middle(start + k), reaches_[start + k], group)});
                    chained |= bit & (0 - std::uint64_t{group.is_full()});
                });
                for_each_bit(close, [&](std::uint32_t k, std::uint64_t) {
                    const std::uint32_t i = start + k;
                    const Grid::Group& group = grid.group(groups[k]);
                    for_each_bit(
                        Grid::touches({middle(i), {parts_[3][i], parts_[4][i], parts_[5][i]}, padding}, group),
                        [&](std::uint32_t lane, std::uint64_t) { test(i, grid.members(groups[k]).slots[lane]); });
                });
                waiting = 0;
                for_each_bit(chained, [&](std::uint32_t k, std::uint64_t bit) {
                    groups[k] = grid.members(groups[k]).next;
                    waiting |= groups[k] != 0 ? bit : 0;
                });
            }
            for_each_bit(waiting,
                         [&](std::uint32_t k, std::uint64_t) { all_.stage[first_ + start + k].fate = Stage::walks; });
        }
    }

private:
    /// Sets the first fates of some projectiles that are alike in their stage.
    void against_still(std::uint32_t i, std::uint32_t stop, double end) {
        Stage* const stages = all_.stage;
        const PreparedType& prepared = world_.types[stages[i].type];
        padding_ = larger(padding_, padding_of(prepared, duration_));
        if (!prepared.glides || world_.level || stages[i].value != Stage::flying) {
            for (; i < stop; ++i) stages[i].fate = Stage::walks;
            return;
        }
        if (stages[i].fate != Stage::glides)
            std::fill(stages + i, stages + stop, Stage{stages[i].type, Stage::flying, Stage::glides});
        for (; (i = first_before(all_.clear_until, i, stop, end)) < stop; ++i) {
            all_.clear_until[i] = look_ahead(world_, i, end);
            if (all_.clear_until[i] < end) stages[i].fate = Stage::walks;
        }
    }

    [[nodiscard]] Vec3f middle(std::uint32_t i) const { return {parts_[0][i], parts_[1][i], parts_[2][i]}; }

    /// Finds how far each probe reaches from its middle. Those that are too long for the grid are walked.
    void measure(double scale) {
        using N = Grid::Four;
        const N room((world_.grid.reach() - padding_) * scale), padding(padding_ * scale);
        for (std::uint32_t i = count_; i % 4 != 0; ++i) parts_[3][i] = parts_[4][i] = parts_[5][i] = 0;
        for (std::uint32_t i = 0; i < count_; i += 4) {
            const Xyz<N> half{load<N>(&parts_[3][i]), load<N>(&parts_[4][i]), load<N>(&parts_[5][i])};
            const N length = sqrt(dot(half, half));
            store(&reaches_[i], length + padding);
            if (!any(length > room)) continue;
            for_each_bit(bits(abs(half.x) > room || abs(half.y) > room || abs(half.z) > room),
                         [&](std::uint32_t lane, std::uint64_t) {
                             if (i + lane < count_) all_.stage[first_ + i + lane].fate = Stage::walks;
                         });
        }
    }

    void test(std::uint32_t i, Slot slot) const {
        const Body body = all_.body(first_ + i);
        const Vec3 half = body.velocity * (duration_ / 2);
        if (may_touch({body.position + half, half, padding_}, world_.scene.object(slot), duration_)) {
            all_.stage[first_ + i].fate = Stage::walks;
            prefetch(all_.progress + first_ + i), prefetch(all_.label + first_ + i), prefetch(all_.handle + first_ + i);
        }
    }

    /// Finds the cells of projectiles from `i` on in steps of N's width, and returns where it stopped.
    template <class N>
    std::uint32_t locate(std::uint32_t i, double scale) {
        const Projectiles all = all_;
        const N to_cells(scale), to_half(scale * duration_ / 2);
        for (const std::uint32_t first = first_, count = count_; i + width_of<N> <= count; i += width_of<N>) {
            const std::uint32_t at = first + i;
            if (const std::uint32_t ahead = at + 64; ahead < all.count && i % 8 == 0) {
                prefetch(all.x + ahead), prefetch(all.y + ahead), prefetch(all.z + ahead);
                prefetch(all.vx + ahead), prefetch(all.vy + ahead), prefetch(all.vz + ahead);
                if (const std::uint32_t next_run = at + run_size; next_run < all.count)
                    prefetch(all.clear_until + next_run), prefetch(all.stage + next_run);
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
        }
        return i;
    }

    const WorldCore& world_;
    const Projectiles& all_;
    std::uint32_t first_, count_;
    double duration_, padding_ = 0;
    std::array<double, run_size> keys_;
    std::array<float, run_size> reaches_;
    std::array<std::array<float, run_size>, 6> parts_;  ///< Each probe's middle within its cell, and its half.
};

}  // namespace

double usual_probe_reach(const WorldCore& world, double duration) {
    const Projectiles& all = world.projectiles;
    Few<double, 64> sizes;
    for (std::uint32_t i = 0; i < all.count; i += all.count / 64 + 1)
        sizes.push(norm(all.body(i).velocity) * duration / 2 + padding_of(world.types[all.stage[i].type], duration));
    insertion_sort(std::span(sizes.items).first(sizes.count), std::less());
    return 1.15 * sizes.items[sizes.count * 7 / 8];
}

void screen(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end) {
    Screen run(world, first, count, end);
    if (world.level) return;
    for (const Slot slot : world.scene.index().planes()) {
        if (!world.scene.index().is_settled(slot)) run.against(slot);
    }
    for (const Slot slot : world.grid.giants()) run.against(slot);
    for (const double scale : world.grid.tiers()) run.against_tier(scale);
}

}  // namespace deadeye::detail
