// Screening finds the few projectiles that may touch something in a tick, before any of them is moved. Still objects
// are ruled out by looking ahead. For the rest, each projectile is a probe: the line along its velocity, padded by how
// far its flight can deviate from that, which is looked up in the tick's grid.

#include "world/broad_phase.hpp"

#include "math/simd/dispatch.hpp"
#include "math/sort.hpp"
#include "world/deviation_bound.hpp"
#include "world/look_ahead.hpp"
#include "world/probe_kernel.hpp"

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

double padding_of(const WorldCore& world, std::uint32_t i, const DeviationBound& deviation) {
    const Projectiles& all = world.projectiles;
    const PreparedType& prepared = world.types[all.header[i].type];
    return prepared.contact_radius + deviation.at(speed_of(prepared, all.body(i).velocity, all.own_clock(i).pending));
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
    const Vec3 room = abs_per_axis(half) + object.half_size + object.jump_margin + all_axes(padding);
    return abs(apart.x) <= room.x && abs(apart.y) <= room.y && abs(apart.z) <= room.z;
}

static_assert(run_size <= jobs::Probes::capacity);

/// One run's projectiles against the scene, in short loops that the processor can overlap across projectiles.
class BroadPhaseRun {
public:
    BroadPhaseRun(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end)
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
        probes_.room = world_.grid.probe_size();
        dispatch(world_.settings.simd, probes_);
        for (std::uint32_t start = 0; start < count_; start += 64) {
            prefetch_next_run(start);
            against_cells(start, std::min(count_ - start, 64U));
        }
    }

private:
    const DeviationBound& deviation_of(std::uint16_t type) {
        std::optional<std::pair<std::uint16_t, DeviationBound>>& kept = deviations_[type % deviations_.size()];
        if (!kept || kept->first != type) kept.emplace(type, DeviationBound(world_.types[type], duration_));
        return kept->second;
    }

    /// Finds the paddings of some projectiles that are alike in their stage.
    void pad(std::uint32_t i, std::uint32_t stop) {
        using N = Lanes<float, 4>;
        // Enough that rounding to float cannot shrink one, and too little to overflow it.
        constexpr double rounding = 1 + 0x1p-18, most = 1e30;

        const PreparedType& prepared = world_.types[all_.header[i].type];
        const DeviationBound& deviation = deviation_of(all_.header[i].type);
        float* const paddings = probes_.paddings.data();
        if (deviation.is_constant() || all_.header[i].is_held()) {
            const double padding = prepared.contact_radius + (all_.header[i].is_held() ? 0 : deviation.at(0.0));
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
        const DeviationBound in_registers = deviation;
        const N reach(prepared.contact_radius);
        for (float* squared = paddings + (start - first_); squared != paddings + (i - first_); squared += width_of<N>)
            store(squared, min((reach + in_registers.at(sqrt(load<N>(squared)))) * N(rounding), N(most)));
        for (; i < stop; ++i)
            paddings[i - first_] = static_cast<float>(min(padding_of(world_, i, deviation) * rounding, most));
    }

    /// Sets the first fates of such projectiles.
    void against_still(std::uint32_t first, std::uint32_t stop, double end) const {
        ProjectileHeader* const headers = all_.header;
        const ProjectileHeader header = headers[first];
        const TickAction usual = header.is_held()       ? TickAction::stay
                                 : header.is_airborne() ? TickAction::fly
                                                        : TickAction::solve;
        if (header.action != usual)
            std::fill(headers + first, headers + stop, ProjectileHeader{header.type, header.phase, usual});
        if (usual == TickAction::solve) return;

        for (std::uint32_t i = first; (i = first_before(all_.clear_until, i, stop, end)) < stop; ++i) {
            if (header.is_held() || !renew_clearance(i, end)) send_to_solver(i - first_);
        }
        if (!header.is_held() || !world_.scene.is_disturbed()) return;
        for (std::uint32_t i = first; i < stop; ++i) {
            for (const ObjectKey support : all_.contacts[i].supports) {
                if (support != 0 && !is_settled(support)) headers[i].action = TickAction::solve;
            }
        }
    }

    /// Looks ahead for a projectile, and says whether it is clear of the still objects for the whole tick.
    [[nodiscard]] bool renew_clearance(std::uint32_t i, double end) const {
        const double now = world_.now();
        const bool starts_now = all_.header[i].phase == ProjectilePhase::flying || all_.launched[i] == now;
        if (!starts_now || all_.clear_until[i] == among_walls) return false;
        const PreparedType& prepared = world_.types[all_.header[i].type];
        const double deadline = next_deadline(prepared, all_.launched[i], all_.expiry[i], now);
        if (deadline < end) return false;
        double clear = horizon_of(i, duration_);
        // With nothing still, only a flight that might leave the range of the world needs a look.
        if (has_still_objects_ || prepared.stepping != Stepping::parabola) {
            const Vec3f pending = may_hide_speed(prepared) ? all_.own_clock(i).pending : Vec3f{};
            const std::uint32_t mask = has_still_objects_ ? all_.contacts[i].mask : 0;
            const bool has_bounced = has_still_objects_ && all_.contacts[i].bounce_count > 0;
            // Another look would only find the face that ended the last one.
            if (has_bounced && all_.clear_until[i] > now + 2 * overrun_share * duration_) return false;
            clear = clear_seconds(world_.scene, prepared, {all_.body(i), pending, mask, has_bounced}, clear, duration_);
        }
        all_.clear_until[i] = min(end_of_clearance(now, clear), deadline);
        return all_.clear_until[i] >= end;
    }

    [[nodiscard]] bool is_settled(ObjectKey key) const {
        const SceneObject* const object = world_.scene.find(key);
        return object && !object->has_moved_lately();
    }

    /// The look-ups leave memory idle, so each 64 of them fetch as many projectiles of the next run.
    DEADEYE_INLINE void prefetch_next_run(std::uint32_t start) const {
        const std::uint32_t first = first_ + start + run_size;
        for (std::uint32_t i = first; i < std::min(first + 64, all_.count); i += 8) {
            for (const double* column : {all_.x, all_.y, all_.z, all_.vx, all_.vy, all_.vz, all_.clear_until})
                prefetch(column + i);
            prefetch(all_.header + i);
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
        for_each_bit(waiting, [&](std::uint32_t k, std::uint64_t) { send_to_solver(start + k); });
        for_each_bit(too_long, [&](std::uint32_t k, std::uint64_t) { against_many_cells(start + k); });
    }

    /// For a probe that is too long for one cell.
    void against_many_cells(std::uint32_t i) const {
        if (all_.header[first_ + i].action == TickAction::solve) return;
        if (!world_.grid.for_each_near(probe(i), [&](Slot slot) { test(i, slot); })) send_to_solver(i);
    }

    [[nodiscard]] Vec3f middle(std::uint32_t i) const {
        return {probes_.middles[0][i], probes_.middles[1][i], probes_.middles[2][i]};
    }
    [[nodiscard]] Grid::LocalProbe local_probe(std::uint32_t i) const {
        return {middle(i),
                {probes_.halves[0][i], probes_.halves[1][i], probes_.halves[2][i]},
                probes_.paddings[i] * static_cast<float>(probes_.scale)};
    }

    DEADEYE_INLINE void send_to_solver(std::uint32_t i) const {
        all_.header[first_ + i].action = TickAction::solve;
        all_.prefetch_state(first_ + i);
    }

    void test(std::uint32_t i, Slot slot) const {
        if (may_touch(probe(i), world_.scene.object(slot), duration_)) send_to_solver(i);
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
    std::array<std::optional<std::pair<std::uint16_t, DeviationBound>>, 8> deviations_{};
    jobs::Probes probes_;
};

}  // namespace

double usual_probe_size(const WorldCore& world, double duration) {
    const Projectiles& all = world.projectiles;
    FixedVector<double, 64> sizes;
    for (std::uint32_t i = 0; i < all.count; i += all.count / 64 + 1) {
        const double padding = padding_of(world, i, DeviationBound(world.types[all.header[i].type], duration));
        sizes.push(norm(all.body(i).velocity) * duration / 2 + (padding < largest_size ? padding : 0));
    }
    insertion_sort(std::span(sizes.items).first(sizes.count), std::less());
    // With few objects larger cells cost nothing, so they are made to suit the fastest shots too.
    const double usual = sizes.items[sizes.count * 7 / 8];
    const bool is_sparse = world.scene.index().movers().all().size() < all.count / 128;
    return 1.15 * (is_sparse ? min(1.25 * sizes.items[sizes.count - 1], 3 * usual) : usual);
}

void run_broad_phase(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end) {
    BroadPhaseRun run(world, first, count, end);
    for (const Slot slot : world.scene.index().planes()) {
        if (!world.scene.index().is_settled(slot)) run.against(slot);
    }
    for (const Slot slot : world.grid.oversized()) run.against(slot);
    for (const double scale : world.grid.tiers()) run.against_tier(scale);
}

}  // namespace deadeye::detail
