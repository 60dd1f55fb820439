// Screening finds the few projectiles that may touch something in a tick, before any of them is moved. Still objects
// are ruled out by looking ahead. For the rest, each projectile is a probe: the line along its velocity, padded by how
// far its flight can stray from that, which is looked up in the tick's grid.

#include "world/screening.hpp"

#include "world/look_ahead.hpp"
#include "world/stray.hpp"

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

double padding_of(const WorldCore& world, std::uint32_t i, const Stray& stray) {
    const Projectiles& all = world.projectiles;
    const PreparedType& prepared = world.types[all.stage[i].type];
    return prepared.reach + stray.at(speed_of(prepared, all.body(i).velocity, all.cadence(i).pending));
}

/// False when the probe certainly misses the object in this tick.
DEADEYE_INLINE bool may_touch(const Probe& probe, const SceneObject& object, double duration) {
    const Vec3 shift = object.collider.velocity * (duration / 2);
    const Vec3 apart = probe.middle - object.centre() - shift;
    const Vec3 half = probe.half - shift;
    const double padding = probe.padding + 0x1p-20 * (abs(half.x) + abs(half.y) + abs(half.z)) +
                           16 * relative_rounding * largest_part(probe.middle);
    if (object.is_plane())
        return object.edit.has_jumped ||
               dot(apart, object.solid.extent) <= abs(dot(half, object.solid.extent)) + padding;
    const Vec3 room = magnitudes(half) + object.reach + object.leeway + all_axes(padding);
    return abs(apart.x) <= room.x && abs(apart.y) <= room.y && abs(apart.z) <= room.z;
}

/// One run's projectiles against the scene, in short loops that the processor can overlap across projectiles.
class Screen {
public:
    Screen(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end)
        : world_(world), all_(world.projectiles), first_(first), count_(count), duration_(end - world.now()) {
        for (std::uint32_t i = first; i < first + count;) {
            const std::uint32_t stop = all_.end_of_alike(i, first + count);
            pad(i, stop);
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
        const auto to_cells = static_cast<float>(scale);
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
                        Grid::touches({middle(i), {parts_[3][i], parts_[4][i], parts_[5][i]}, paddings_[i] * to_cells},
                                      group),
                        [&](std::uint32_t lane, std::uint64_t) { test(i, grid.members(groups[k]).slots[lane]); });
                });
                waiting = 0;
                for_each_bit(chained, [&](std::uint32_t k, std::uint64_t bit) {
                    groups[k] = grid.members(groups[k]).next;
                    waiting |= groups[k] != 0 ? bit : 0;
                });
            }
            for_each_bit(waiting,
                         [&](std::uint32_t k, std::uint64_t) { all_.stage[first_ + start + k].fate = Fate::walks; });
        }
    }

private:
    const Stray& stray_of(std::uint16_t type) {
        std::optional<std::pair<std::uint16_t, Stray>>& kept = strays_[type % strays_.size()];
        if (!kept || kept->first != type) kept.emplace(type, Stray(world_.types[type], duration_));
        return kept->second;
    }

    /// Finds the paddings of some projectiles that are alike in their stage.
    void pad(std::uint32_t i, std::uint32_t stop) {
        using N = Pack<double>;
        // Enough that rounding to float cannot shrink one, and too little to overflow it.
        constexpr double rounding = 1 + 0x1p-20, most = 1e30;

        const PreparedType& prepared = world_.types[all_.stage[i].type];
        const Stray& stray = stray_of(all_.stage[i].type);
        if (stray.is_constant() || all_.stage[i].is_held()) {
            const double padding = prepared.reach + (all_.stage[i].is_held() ? 0 : stray.at(0.0));
            std::fill_n(&paddings_[i - first_], stop - i, static_cast<float>(smaller(padding * rounding, most)));
            return;
        }
        for (; i + width_of<N> <= stop && !may_hide_speed(prepared); i += width_of<N>) {
            const Xyz<N> velocity{load<N>(all_.vx + i), load<N>(all_.vy + i), load<N>(all_.vz + i)};
            const N padding = N(prepared.reach) + stray.at(sqrt(dot(velocity, velocity)));
            store_narrowed(&paddings_[i - first_], smaller(padding * N(rounding), N(most)));
        }
        for (; i < stop; ++i)
            paddings_[i - first_] = static_cast<float>(smaller(padding_of(world_, i, stray) * rounding, most));
    }

    /// Sets the first fates of such projectiles.
    void against_still(std::uint32_t first, std::uint32_t stop, double end) const {
        Stage* const stages = all_.stage;
        const Stage stage = stages[first];
        const Fate usual = stage.is_held() ? Fate::stays : stage.is_airborne() ? Fate::flies : Fate::walks;
        if (stage.fate != usual) std::fill(stages + first, stages + stop, Stage{stage.type, stage.phase, usual});
        if (usual == Fate::walks) return;

        for (std::uint32_t i = first; (i = first_before(all_.clear_until, i, stop, end)) < stop; ++i) {
            if (stage.is_held() || !renew_clearance(i, end)) stages[i].fate = Fate::walks;
        }
        if (!stage.is_held() || !world_.scene.is_disturbed()) return;
        for (std::uint32_t i = first; i < stop; ++i) {
            for (const Tag support : all_.progress[i].supports) {
                if (support != 0 && !is_settled(support)) stages[i].fate = Fate::walks;
            }
        }
    }

    /// Looks ahead for a projectile, and says whether it is clear of the still objects for the whole tick.
    [[nodiscard]] bool renew_clearance(std::uint32_t i, double end) const {
        const double now = world_.now();
        const bool starts_now = all_.stage[i].phase == ProjectilePhase::flying || all_.launched[i] == now;
        if (!starts_now || all_.clear_until[i] == among_walls) return false;
        const ProjectileState state = all_.get(i);
        const double deadline = next_deadline(world_.types[state.stage.type], state, now);
        if (deadline < end) return false;
        all_.clear_until[i] = smaller(look_ahead(world_, state, now, duration_), deadline);
        return all_.clear_until[i] >= end;
    }

    [[nodiscard]] bool is_settled(Tag tag) const {
        const SceneObject* const object = world_.scene.find(tag);
        return object && !object->has_moved_lately();
    }

    [[nodiscard]] Vec3f middle(std::uint32_t i) const { return {parts_[0][i], parts_[1][i], parts_[2][i]}; }

    /// Finds how far each probe reaches from its middle. Those that are too long for the grid are walked.
    void measure(double scale) {
        using N = Grid::Four;
        const N reach(world_.grid.reach() * scale);
        for (std::uint32_t i = count_; i % 4 != 0; ++i) parts_[3][i] = parts_[4][i] = parts_[5][i] = paddings_[i] = 0;
        for (std::uint32_t i = 0; i < count_; i += 4) {
            const Xyz<N> half{load<N>(&parts_[3][i]), load<N>(&parts_[4][i]), load<N>(&parts_[5][i])};
            const N length = sqrt(dot(half, half));
            const N padding = load<N>(&paddings_[i]) * N(scale);
            const N room = reach - padding;
            store(&reaches_[i], length + padding);
            if (!any(length > room)) continue;
            for_each_bit(bits(abs(half.x) > room || abs(half.y) > room || abs(half.z) > room),
                         [&](std::uint32_t lane, std::uint64_t) {
                             if (i + lane < count_) all_.stage[first_ + i + lane].fate = Fate::walks;
                         });
        }
    }

    void test(std::uint32_t i, Slot slot) const {
        const Body body = all_.body(first_ + i);
        const Vec3 half = body.velocity * (duration_ / 2);
        if (may_touch({body.position + half, half, paddings_[i]}, world_.scene.object(slot), duration_)) {
            all_.stage[first_ + i].fate = Fate::walks;
            all_.prefetch_state(first_ + i);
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
    double duration_;
    /// A run seldom has many types, so each is kept at its number's remainder.
    std::array<std::optional<std::pair<std::uint16_t, Stray>>, 8> strays_{};
    std::array<float, run_size> paddings_;
    std::array<double, run_size> keys_;
    std::array<float, run_size> reaches_;
    std::array<std::array<float, run_size>, 6> parts_;  ///< Each probe's middle within its cell, and its half.
};

}  // namespace

double usual_probe_reach(const WorldCore& world, double duration) {
    const Projectiles& all = world.projectiles;
    Few<double, 64> sizes;
    for (std::uint32_t i = 0; i < all.count; i += all.count / 64 + 1) {
        const double padding = padding_of(world, i, Stray(world.types[all.stage[i].type], duration));
        sizes.push(norm(all.body(i).velocity) * duration / 2 + (padding < largest_size ? padding : 0));
    }
    insertion_sort(std::span(sizes.items).first(sizes.count), std::less());
    return 1.15 * sizes.items[sizes.count * 7 / 8];
}

void screen(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end) {
    Screen run(world, first, count, end);
    for (const Slot slot : world.scene.index().planes()) {
        if (!world.scene.index().is_settled(slot)) run.against(slot);
    }
    for (const Slot slot : world.grid.giants()) run.against(slot);
    for (const double scale : world.grid.tiers()) run.against_tier(scale);
}

}  // namespace deadeye::detail
