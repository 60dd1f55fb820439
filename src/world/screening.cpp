// Screening finds the few projectiles that may touch something in a tick, before any of them is moved. Still objects
// are ruled out by looking ahead. For the rest, each projectile is a probe: the line along its velocity, padded by how
// far its flight can stray from that, which is looked up in the tick's grid.

#include "world/screening.hpp"

#include "math/simd/dispatch.hpp"
#include "math/sort.hpp"
#include "world/look_ahead.hpp"
#include "world/probe_kernel.hpp"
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
                           16 * relative_rounding * max_norm(probe.middle);
    if (object.is_plane()) {
        const Vec3& normal = object.solid.extent;
        return dot(apart, normal) <= abs(dot(half, normal)) + padding;
    }
    const Vec3 room = magnitudes(half) + object.reach + object.leeway + all_axes(padding);
    return abs(apart.x) <= room.x && abs(apart.y) <= room.y && abs(apart.z) <= room.z;
}

static_assert(run_size <= jobs::Probes::capacity);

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
        probes_.position = {all_.x + first_, all_.y + first_, all_.z + first_};
        probes_.velocity = {all_.vx + first_, all_.vy + first_, all_.vz + first_};
        probes_.count = count_;
        probes_.scale = scale;
        probes_.duration = duration_;
        probes_.room = world_.grid.reach();
        dispatch(world_.settings.simd, probes_);
        for (std::uint32_t start = 0; start < count_; start += 64) {
            prefetch_next_run(start);
            against_cells(start, std::min(count_ - start, 64U));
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
        using N = Lanes<float, 4>;
        // Enough that rounding to float cannot shrink one, and too little to overflow it.
        constexpr double rounding = 1 + 0x1p-18, most = 1e30;

        const PreparedType& prepared = world_.types[all_.stage[i].type];
        const Stray& stray = stray_of(all_.stage[i].type);
        float* const paddings = probes_.paddings.data();
        if (stray.is_constant() || all_.stage[i].is_held()) {
            const double padding = prepared.reach + (all_.stage[i].is_held() ? 0 : stray.at(0.0));
            std::fill_n(paddings + (i - first_), stop - i, static_cast<float>(min(padding * rounding, most)));
            return;
        }
        const std::uint32_t start = i;
        using Two = Pack<double>;
        for (; i + width_of<N> <= stop && !may_hide_speed(prepared); i += width_of<N>) {
            for (std::uint32_t k = i; k < i + width_of<N>; k += width_of<Two>) {
                const Xyz<Two> velocity{load<Two>(all_.vx + k), load<Two>(all_.vy + k), load<Two>(all_.vz + k)};
                store_narrowed(paddings + (k - first_), dot(velocity, velocity));
            }
        }
        const Stray in_registers = stray;
        const N reach(prepared.reach);
        for (float* squared = paddings + (start - first_); squared != paddings + (i - first_); squared += width_of<N>)
            store(squared, min((reach + in_registers.at(sqrt(load<N>(squared)))) * N(rounding), N(most)));
        for (; i < stop; ++i)
            paddings[i - first_] = static_cast<float>(min(padding_of(world_, i, stray) * rounding, most));
    }

    /// Sets the first fates of such projectiles.
    void against_still(std::uint32_t first, std::uint32_t stop, double end) const {
        Stage* const stages = all_.stage;
        const Stage stage = stages[first];
        const Fate usual = stage.is_held() ? Fate::stays : stage.is_airborne() ? Fate::flies : Fate::walks;
        if (stage.fate != usual) std::fill(stages + first, stages + stop, Stage{stage.type, stage.phase, usual});
        if (usual == Fate::walks) return;

        for (std::uint32_t i = first; (i = first_before(all_.clear_until, i, stop, end)) < stop; ++i) {
            if (stage.is_held() || !renew_clearance(i, end)) send_walking(i - first_);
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
        const PreparedType& prepared = world_.types[all_.stage[i].type];
        const double deadline = next_deadline(prepared, all_.launched[i], all_.expiry[i], now);
        if (deadline < end) return false;
        double clear = horizon_of(i, duration_);
        // With nothing still, only a flight that might leave the range of the world needs a look.
        if (has_still_objects_ || prepared.stepping != Stepping::parabola) {
            const Vec3f pending = may_hide_speed(prepared) ? all_.cadence(i).pending : Vec3f{};
            const std::uint32_t mask = has_still_objects_ ? all_.progress[i].mask : 0;
            const bool has_bounced = has_still_objects_ && all_.progress[i].bounce_count > 0;
            // Another look would only find the face that ended the last one.
            if (has_bounced && all_.clear_until[i] > now + 2 * overrun_share * duration_) return false;
            clear = clear_seconds(world_.scene, prepared, {all_.body(i), pending, mask, has_bounced}, clear, duration_);
        }
        all_.clear_until[i] = min(end_of_clearance(now, clear), deadline);
        return all_.clear_until[i] >= end;
    }

    [[nodiscard]] bool is_settled(Tag tag) const {
        const SceneObject* const object = world_.scene.find(tag);
        return object && !object->has_moved_lately();
    }

    /// The look-ups leave memory idle, so each 64 of them fetch as many projectiles of the next run.
    DEADEYE_INLINE void prefetch_next_run(std::uint32_t start) const {
        const std::uint32_t first = first_ + start + run_size;
        for (std::uint32_t i = first; i < std::min(first + 64, all_.count); i += 8) {
            for (const double* column : {all_.x, all_.y, all_.z, all_.vx, all_.vy, all_.vz, all_.clear_until})
                prefetch(column + i);
            prefetch(all_.stage + i);
        }
    }

    /// Looks up to 64 probes up in their cells. Each test leaves a bit, where a branch would often be mispredicted.
    void against_cells(std::uint32_t start, std::uint32_t count) {
        const Grid grid = world_.grid;  // A copy stays in registers across the stores.
        const double scale = probes_.scale;
        const std::uint64_t too_long = probes_.too_long[start / 64] & ~std::uint64_t{0} >> (64 - count);
        std::array<std::uint32_t, 64> groups;
        std::uint64_t waiting = 0;
        for (std::uint32_t k = count; k-- > 0;) {
            groups[k] = grid.first_group(grid.bucket_of(probes_.keys[start + k], scale));
            waiting = 2 * waiting + (groups[k] != 0 ? 1 : 0);
        }
        waiting &= ~too_long;
        for (std::uint32_t length = 0; waiting != 0 && length < Grid::longest_chain; ++length) {
            std::uint64_t close = 0;
            std::uint64_t chained = 0;
            for_each_bit(waiting, [&](std::uint32_t k, std::uint64_t bit) {
                const Grid::Group& group = grid.group(groups[k]);
                close |=
                    bit & (0 - std::uint64_t{Grid::is_within(middle(start + k), probes_.reaches[start + k], group)});
                chained |= bit & (0 - std::uint64_t{group.is_full()});
            });
            for_each_bit(close, [&](std::uint32_t k, std::uint64_t) {
                for_each_bit(
                    Grid::touches(local_probe(start + k), grid.group(groups[k])),
                    [&](std::uint32_t lane, std::uint64_t) { test(start + k, grid.members(groups[k]).slots[lane]); });
            });
            waiting = 0;
            for_each_bit(chained, [&](std::uint32_t k, std::uint64_t bit) {
                groups[k] = grid.members(groups[k]).next;
                waiting |= groups[k] != 0 ? bit : 0;
            });
        }
        for_each_bit(waiting, [&](std::uint32_t k, std::uint64_t) { send_walking(start + k); });
        for_each_bit(too_long, [&](std::uint32_t k, std::uint64_t) { against_many_cells(start + k); });
    }

    /// For a probe that is too long for one cell.
    void against_many_cells(std::uint32_t i) const {
        if (all_.stage[first_ + i].fate == Fate::walks) return;
        if (!world_.grid.for_each_near(probe(i), [&](Slot slot) { test(i, slot); })) send_walking(i);
    }

    [[nodiscard]] Vec3f middle(std::uint32_t i) const {
        return {probes_.middles[0][i], probes_.middles[1][i], probes_.middles[2][i]};
    }
    [[nodiscard]] Grid::LocalProbe local_probe(std::uint32_t i) const {
        return {middle(i),
                {probes_.halves[0][i], probes_.halves[1][i], probes_.halves[2][i]},
                probes_.paddings[i] * static_cast<float>(probes_.scale)};
    }

    DEADEYE_INLINE void send_walking(std::uint32_t i) const {
        all_.stage[first_ + i].fate = Fate::walks;
        all_.prefetch_state(first_ + i);
    }

    void test(std::uint32_t i, Slot slot) const {
        if (may_touch(probe(i), world_.scene.object(slot), duration_)) send_walking(i);
    }

    [[nodiscard]] DEADEYE_INLINE Probe probe(std::uint32_t i) const {
        const Body body = all_.body(first_ + i);
        const Vec3 half = body.velocity * (duration_ / 2);
        return {body.position + half, half, probes_.paddings[i]};
    }

    const WorldCore& world_;
    const Projectiles& all_;
    std::uint32_t first_, count_;
    double duration_;
    bool has_still_objects_ = !world_.scene.index().still_tree().is_empty() || !world_.scene.index().planes().empty();
    /// A run seldom has many types, so each is kept at its number's remainder.
    std::array<std::optional<std::pair<std::uint16_t, Stray>>, 8> strays_{};
    jobs::Probes probes_;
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
    // With few objects larger cells cost nothing, so they are made to suit the fastest shots too.
    const double usual = sizes.items[sizes.count * 7 / 8];
    const bool is_sparse = world.scene.index().movers().all().size() < all.count / 128;
    return 1.15 * (is_sparse ? min(1.25 * sizes.items[sizes.count - 1], 3 * usual) : usual);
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
