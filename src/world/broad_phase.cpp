// The broad phase finds the few projectiles that may touch something in a tick, before any of them is moved. Still
// objects are ruled out by looking ahead. For the rest, each projectile is a probe: the line along its velocity, padded
// by how far its flight can deviate from that, which is looked up in the tick's grid. It may send too many projectiles
// to the solver but never too few, so its constants affect only speed.

#include "world/broad_phase.hpp"

#include "math/simd/dispatch.hpp"
#include "math/sort.hpp"
#include "world/deviation_bound.hpp"
#include "world/look_ahead.hpp"
#include "world/probe_kernel.hpp"

namespace deadeye::detail {
namespace {

/// Probes are looked up this many at a time, with a bit for each in one word.
constexpr std::uint32_t probes_per_word = jobs::Probes::per_word;

/// Calls `visit` with the index and the value of each bit that is set.
template <class Visit>
DEADEYE_INLINE void for_each_bit(std::uint64_t word, const Visit& visit) {
    for (; word != 0; word &= word - 1) visit(static_cast<std::uint32_t>(std::countr_zero(word)), word & (0 - word));
}

/// Returns the index of the first time from `i` up to `stop` that is before `end`, or else `stop`.
std::uint32_t first_before(const double* times, std::uint32_t i, std::uint32_t stop, double end) {
    using N = Twin<Twin<Pack<double>>>;
    while (i + width_of<N> <= stop && !any(load<N>(times + i) < N(end))) i += width_of<N>;
    while (i < stop && times[i] >= end) ++i;
    return i;
}

/// Returns how far from the line along its velocity a projectile may touch something.
double padding_of(const WorldCore& world, std::uint32_t i, const DeviationBound& deviation) {
    const Projectiles& all = world.projectiles;
    const PreparedType& prepared = world.types[all.header[i].type];
    return prepared.contact_radius + deviation.at(speed_of(prepared, all.body(i).velocity, all.own_clock(i).pending));
}

/// Returns false if the probe certainly misses the object in this tick. It tests boxes, in the object's frame of
/// reference.
DEADEYE_INLINE bool may_touch(const Probe& probe, const SceneObject& object, double duration) {
    const Vec3 shift = object.collider.velocity * (duration / 2);
    const Vec3 apart = probe.middle - object.centre() - shift;
    const Vec3 half = probe.half - shift;
    const double padding = probe.padding + float_margin * (abs(half.x) + abs(half.y) + abs(half.z)) +
                           cull_rounding * max_norm(probe.middle);
    if (object.is_plane()) {
        const Vec3& normal = object.solid.extent;
        return dot(apart, normal) <= abs(dot(half, normal)) + padding;
    }
    const Vec3 room = abs_per_axis(half) + object.half_size + object.jump_margin + all_axes(padding);
    return abs(apart.x) <= room.x && abs(apart.y) <= room.y && abs(apart.z) <= room.z;
}

/// Returns what a projectile does in a tick if nothing is near it. One that slides is always in contact.
DEADEYE_INLINE TickAction usual_action(const ProjectileHeader& header) {
    if (header.is_held()) return TickAction::stay;
    return header.is_airborne() ? TickAction::fly : TickAction::solve;
}

static_assert(run_size <= jobs::Probes::capacity);

/// Tests one run of projectiles against the scene, in short loops that the processor can overlap across projectiles.
/// The constructor deals with the still objects.
class BroadPhaseRun {
public:
    BroadPhaseRun(const WorldCore& world, std::uint32_t first, std::uint32_t count, double end)
        : world_(world), all_(world.projectiles), first_(first), count_(count), duration_(end - world.now()) {
        assert(count <= run_size && first + count <= all_.count);
        for (std::uint32_t i = first; i < first + count;) {
            const std::uint32_t stop = all_.end_of_same_header(i, first + count);
            pad(i, stop);
            against_still(i, stop, end);
            i = stop;
        }
    }

    /// Tests every projectile against one object that the grid does not hold.
    void against(Slot slot) const {
        for (std::uint32_t i = 0; i < count_; ++i) test(i, slot);
    }

    /// Tests every projectile against one tier of the grid.
    void against_tier(double scale) {
        probes_.position = {all_.x + first_, all_.y + first_, all_.z + first_};
        probes_.velocity = {all_.vx + first_, all_.vy + first_, all_.vz + first_};
        probes_.count = count_;
        probes_.scale = scale;
        probes_.duration = duration_;
        probes_.room = world_.grid.probe_size();
        dispatch(world_.settings.simd, probes_);
        for (std::uint32_t start = 0; start < count_; start += probes_per_word) {
            prefetch_next_run(start);
            against_cells(start, std::min(count_ - start, probes_per_word));
        }
    }

private:
    const DeviationBound& deviation_of(std::uint16_t type) {
        std::optional<std::pair<std::uint16_t, DeviationBound>>& kept = deviations_[type % deviations_.size()];
        if (!kept || kept->first != type) kept.emplace(type, DeviationBound(world_.types[type], duration_));
        return kept->second;
    }

    /// Finds the paddings of the projectiles from `i` up to `stop`, which all have the same header.
    void pad(std::uint32_t i, std::uint32_t stop) {
        using N = Lanes<float, 4>;
        constexpr double rounding = 1 + 4 * float_margin;  // Working in float must not shrink a padding.
        constexpr double most = 1e30;  // This reaches everything that is in range, and still fits in a float.

        const PreparedType& prepared = world_.types[all_.header[i].type];
        const DeviationBound& deviation = deviation_of(all_.header[i].type);
        float* const paddings = probes_.paddings.data();
        if (deviation.is_constant() || all_.header[i].is_held()) {
            const double padding = prepared.contact_radius + (all_.header[i].is_held() ? 0 : deviation.at(0.0));
            const auto narrowed = static_cast<float>(min(padding * rounding, most));
            // GCC would fill one float at a time.
            for (; i + width_of<N> <= stop; i += width_of<N>) store(paddings + (i - first_), N(narrowed));
            std::fill_n(paddings + (i - first_), stop - i, narrowed);
            return;
        }
        // The squared speeds are written first, and then turned into paddings in place. The last few are done singly.
        const std::uint32_t start = i;
        using Two = Pack<double>;
        for (; i + width_of<N> <= stop && !has_pending_speed(prepared); i += width_of<N>) {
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

    /// Gives such projectiles their usual action, unless they may meet a still object or their support has changed.
    void against_still(std::uint32_t first, std::uint32_t stop, double end) const {
        ProjectileHeader* const headers = all_.header;
        const ProjectileHeader header = headers[first];
        const TickAction usual = usual_action(header);
        if (header.action != usual)
            std::fill(headers + first, headers + stop, ProjectileHeader{header.type, header.phase, usual});
        if (usual == TickAction::solve) return;

        // Those whose clearances run out are listed first, so that their columns can all be on their way at once.
        std::array<std::uint32_t, run_size> due;
        std::size_t due_count = 0;
        for (std::uint32_t i = first;; ++i) {
            i = first_before(all_.clear_until, i, stop, end);
            if (i >= stop) break;
            due[due_count] = i;
            ++due_count;
            prefetch(all_.launched + i);
            prefetch(all_.expiry + i);
            if (has_still_objects_) prefetch(all_.contacts + i);
        }
        for (const std::uint32_t i : std::span(due.data(), due_count)) {
            if (header.is_held() || !renew_clearance(i, end)) send_to_solver(i - first_);
        }
        if (!header.is_held() || !world_.scene.is_disturbed()) return;
        for (std::uint32_t i = first; i < stop; ++i) {
            const Supports& supports = all_.contacts[i].supports;
            for (const ObjectKey* support : {&supports.base, &supports.side}) {
                if (*support != no_object && !is_settled(*support)) headers[i].action = TickAction::solve;
            }
        }
    }

    /// Looks ahead for a projectile, and says whether it is clear of the still objects for the whole tick.
    [[nodiscard]] bool renew_clearance(std::uint32_t i, double end) const {
        const double now = world_.now();
        const bool starts_now = all_.header[i].phase == ProjectilePhase::flying || all_.launched[i] == now;
        if (!starts_now) return false;
        const PreparedType& prepared = world_.types[all_.header[i].type];
        if (all_.clear_until[i] == among_walls && !may_have_left_wall(prepared, all_.body(i).velocity, duration_))
            return false;
        const double deadline = next_deadline(prepared, all_.launched[i], all_.expiry[i], now);
        if (deadline < end) return false;
        Clearance clearance{horizon_of(i, duration_), LookEnd::horizon};
        // With nothing still, only a flight that might leave the range of the world needs a look.
        if (has_still_objects_ || prepared.stepping != Stepping::parabola) {
            // Another look would only find the surface that ended the last one.
            if (all_.look_end[i] == LookEnd::surface && all_.clear_until[i] > now) return false;
            clearance = look_ahead(world_.scene, prepared, look_ahead_input(i, prepared), clearance.seconds, duration_);
            all_.look_end[i] = clearance.end;
        }
        all_.clear_until[i] = min(end_of_clearance(now, clearance.seconds), deadline);
        return all_.clear_until[i] >= end;
    }

    /// Reads no column that the look will not use, since each costs a cache miss.
    [[nodiscard]] LookAheadInput look_ahead_input(std::uint32_t i, const PreparedType& prepared) const {
        return {.body = all_.body(i),
                .pending = has_pending_speed(prepared) ? all_.own_clock(i).pending : Vec3f{},
                .mask = has_still_objects_ ? all_.contacts[i].mask : 0,
                .has_bounced = has_still_objects_ && all_.contacts[i].bounce_count > 0,
                .last_end = all_.look_end[i]};
    }

    [[nodiscard]] bool is_settled(ObjectKey key) const {
        const SceneObject* const object = world_.scene.find(key);
        return object && !object->has_moved_lately();
    }

    /// The look-ups leave memory idle, so each word of them fetches as many projectiles of the next run.
    DEADEYE_INLINE void prefetch_next_run(std::uint32_t start) const {
        const std::uint32_t first = first_ + start + run_size;
        constexpr std::uint32_t doubles_per_cache_line = 8;
        const auto each = [](const auto*... items) { (prefetch(items), ...); };
        for (std::uint32_t i = first; i < std::min(first + probes_per_word, all_.count); i += doubles_per_cache_line) {
            each(all_.x + i, all_.y + i, all_.z + i, all_.vx + i, all_.vy + i, all_.vz + i, all_.clear_until + i,
                 all_.header + i);
        }
    }

    /// Looks a word of probes up in their cells, going along all of their chains in step. Each test leaves a bit, where
    /// a branch would often be mispredicted.
    void against_cells(std::uint32_t start, std::uint32_t count) {
        assert(start % probes_per_word == 0 && count >= 1 && count <= probes_per_word);
        const Grid grid = world_.grid;  // A copy stays in registers across the stores.
        const double scale = probes_.scale;
        const std::uint64_t in_use = ~std::uint64_t{0} >> (probes_per_word - count);
        const std::uint64_t too_long = probes_.too_long[start / probes_per_word] & in_use;
        const double* const keys = &probes_.keys[start];
        const float* const sub_cell_keys = &probes_.sub_cell_keys[start];
        std::uint64_t waiting = 0;  // The probes that have a group left to test.
        for (std::size_t k = count; k-- > 0;)
            waiting = 2 * waiting + (grid.is_occupied(grid.bucket_of(keys[k], scale), sub_cell_keys[k]) ? 1 : 0);
        waiting &= ~too_long;
        std::array<std::uint32_t, probes_per_word> groups;
        for_each_bit(waiting, [&](std::uint32_t k, std::uint64_t) {
            groups[k] = grid.first_group(grid.bucket_of(keys[k], scale));
            prefetch(&grid.group(groups[k]));
        });
        for (std::uint32_t length = 0; waiting != 0 && length < Grid::longest_chain; ++length) {
            std::uint64_t close = 0;    // Those that pass the quick test of a sphere around the probe.
            std::uint64_t chained = 0;  // Those whose group may have another after it.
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
        // A chain that is longer still is left to the solver, which can use the tree.
        for_each_bit(waiting, [&](std::uint32_t k, std::uint64_t) { send_to_solver(start + k); });
        for_each_bit(too_long, [&](std::uint32_t k, std::uint64_t) { against_many_cells(start + k); });
    }

    /// Tests a probe that is too long for one cell.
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
        assert(i < count_);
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
    std::uint32_t first_;  ///< The index of the run's first projectile. Probes are numbered from it.
    std::uint32_t count_;
    double duration_;  ///< Of the tick, in seconds.
    bool has_still_objects_ = !world_.scene.index().still_tree().is_empty() || !world_.scene.index().planes().empty();
    /// A small cache, indexed by the remainder of a type's number. A run seldom has many types.
    std::array<std::optional<std::pair<std::uint16_t, DeviationBound>>, 8> deviations_{};
    jobs::Probes probes_;
};

}  // namespace

double usual_probe_size(const WorldCore& world, double duration) {
    const Projectiles& all = world.projectiles;
    assert(all.count > 0);
    constexpr std::uint32_t sample_size = 64;
    FixedVector<double, sample_size> sizes;
    for (std::uint32_t i = 0; i < all.count; i += all.count / sample_size + 1) {
        const double padding = padding_of(world, i, DeviationBound(world.types[all.header[i].type], duration));
        sizes.push(norm(all.body(i).velocity) * duration / 2 + (padding < largest_size ? padding : 0));
    }
    insertion_sort(std::span(sizes.items).first(sizes.count), std::less());
    // The cells suit seven probes in eight, with some headroom for those that the sample missed.
    constexpr double headroom = 1.15;
    const double usual = sizes.items[sizes.count * 7 / 8];
    // With few movers larger cells cost nothing, so they are made to suit the fastest shots too, within a limit.
    constexpr std::uint32_t projectiles_per_mover = 128;
    constexpr double fastest_headroom = 1.25;
    constexpr double most_growth = 3;
    const bool is_sparse = world.scene.index().movers().all().size() < all.count / projectiles_per_mover;
    return headroom * (is_sparse ? min(fastest_headroom * sizes.items[sizes.count - 1], most_growth * usual) : usual);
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
