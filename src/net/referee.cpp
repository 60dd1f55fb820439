#include "deadeye/referee.hpp"

#include "math/traps.hpp"
#include "motion/body.hpp"
#include "net/notices.hpp"
#include "net/seen_hits.hpp"
#include "net/shooters.hpp"
#include "track/timeline.hpp"

namespace deadeye {
namespace detail {
namespace {

Status check_tolerances(const RefereeTolerances& t) {
    for (const double tolerance : {t.max_rewind, t.early, t.view_behind, t.view_ahead, t.fire_time, t.cone, t.position,
                                   t.velocity, t.shooter_time, t.reach})
        DEADEYE_TRY(require(tolerance >= 0, Status::bad_tolerance));
    return require(is_non_negative(t.hit) && t.cone <= 1, Status::bad_tolerance);
}

template <Vector V>
ShotClaim widen_claim(const BasicShotClaim<V>& claim) {
    return {.weapon = claim.weapon,
            .event = convert_event<Vec3>(claim.event),
            .eye = widen(claim.eye),
            .shown_times = claim.shown_times,
            .hits = claim.hits,
            .hit_count = claim.hit_count};
}

/// What a decoder would have ensured.
Status check_claim(const ShotRules& rules, const ShotClaim& claim) {
    const WeaponEvent& shot = claim.event;
    DEADEYE_TRY(require(claim.weapon < rules.protocol.weapons.size(), Status::out_of_bounds));
    DEADEYE_TRY(require(is_finite(shot.time) && is_finite(claim.shown_times[0]), Status::bad_time));
    DEADEYE_TRY(require(is_finite(claim.eye), Status::bad_position));
    DEADEYE_TRY(check(Body{shot.muzzle.position, shot.muzzle.velocity}));
    return require(within(shot.half_angle, 0, pi), Status::bad_angle);
}

/// The verdict on an honest shot, from how firing it ended.
Refusal refusal_for(Status fired) {
    if (fired == Status::ok) return Refusal::none;
    return fired == Status::history_too_short ? Refusal::history_too_short : Refusal::no_room;
}

/// Fires the shots that count, and tells the clients.
template <Vector V>
class RefereeCore {
public:
    explicit RefereeCore(const BasicRefereeOptions<V>& options)
        : shooters(options.rules, options.tolerances, {options.max_shooters, options.weapon_slots, options.history}),
          options_(options) {}

    void allocate(Arena& arena) {
        shooters.allocate(arena);
        events_ = arena.take<BasicEvent<V>>(options_.max_events);
        handles_ = arena.take<ProjectileHandle>(options_.max_events);
    }

    [[nodiscard]] const ShotRules& rules() const { return options_.rules; }
    [[nodiscard]] double max_rewind() const { return options_.tolerances.max_rewind; }

    Refusal judge(Shooter& shooter, const BasicShotClaim<V>& claim, const BasicScene<V>& scene) const {
        const auto is_clear = [&](const Vec3& from, const Vec3& to, double time) {
            const double then = max(time, scene.earliest_time());
            return scene.line_of_sight(vec_cast<V>(from), vec_cast<V>(to), then, rules().wall_mask) == Status::ok;
        };
        return shooters.judge(shooter, widen_claim(claim), scene.time(), is_clear);
    }

    void rule_on(Shooter& shooter, Bytes message, BasicWorld<V>& world) const {
        BasicRuling<V> ruling{.shooter = shooter.id,
                              .claim = *decode_claim_in<V>(is_flat(world.scene()), rules(), message)};
        ruling.refusal = judge(shooter, ruling.claim, world.scene());
        if (ruling.refusal == Refusal::repeat) return;
        std::array<double, max_groups>& shown = ruling.claim.shown_times;
        for (std::size_t group = 1; group <= rules().groups.size(); ++group)
            shown[group] = shooters.shown_time(shooter, group, shown[group], world.time());
        if (ruling.refusal == Refusal::none) ruling.refusal = refusal_for(fire(ruling, world));
        announce(ruling, shot_bytes_of(message));
    }

    Status fire_own(std::uint8_t weapon, const BasicWeaponEvent<V>& given, BasicWorld<V>& world) const {
        ShotBytes bytes{};
        const bool is_2d = is_flat(world.scene());
        DEADEYE_TRY(encode_shot_in<V>(is_2d, rules().protocol, {weapon, given}, bytes).status);
        const BasicWeaponEvent<V> shot = on_plane(is_2d, decode_shot<V>(rules().protocol, bytes)->event);
        BasicRuling<V> ruling{.shooter = shot.owner,
                              .claim = {.weapon = weapon, .event = shot, .eye = shot.muzzle.position}};
        ruling.claim.shown_times.fill(shot.time);
        DEADEYE_TRY(fire(ruling, world));
        announce(ruling, bytes);
        return Status::ok;
    }

    void report(const BasicEvent<V>& event) const {
        const EntityId owner = event.label.owner;
        if (event.kind == EventKind::hit) tell_shooter(owner, Notice::of(Notice::Kind::hit, event));
        if (event.is_final) tell_everyone(owner, Notice::of(Notice::Kind::end, event), no_entity);
    }

    Shooters shooters;

private:
    [[nodiscard]] double launch_time(const BasicShotClaim<V>& claim) const {
        return rules().rewinds_projectiles ? claim.shown_times[0] : claim.event.time;
    }

    Status fire(BasicRuling<V>& ruling, BasicWorld<V>& world) const {
        const BasicShotClaim<V>& claim = ruling.claim;
        const Weapon& weapon = rules().protocol.weapons[claim.weapon];
        if (weapon.speed == instant) {
            const Result<std::size_t> count = scan(weapon, claim, world);
            ruling.events = {events_, *count};
            return count.status;
        }
        DEADEYE_TRY(require(weapon.pellets <= options_.max_events, Status::full));
        const auto handles = launch_pellets(world, weapon, claim.event, launch_time(claim));
        // The world's own list would not outlast a change that the callback makes.
        copy_to(*handles, handles_);
        ruling.projectiles = {handles_, handles->size()};
        return handles.status;
    }

    /// Judges every pellet of a hitscan, and gives the number of their events.
    Result<std::size_t> scan(const Weapon& weapon, const BasicShotClaim<V>& claim, const BasicWorld<V>& world) const {
        FixedVector<LayerTime, max_groups> layer_times;
        for (std::size_t i = 0; i < rules().groups.size(); ++i)
            layer_times.push({rules().groups[i].layers, claim.shown_times[i + 1]});
        const std::span seen_hits = std::span(claim.hits).first(claim.hit_count);

        const bool is_2d = is_flat(world.scene());
        std::size_t count = 0;
        const auto hitscan = [&](const BasicProjectile<V>& pellet) {
            return world.hitscan_as_seen(pellet, rules().range, {layer_times.begin(), layer_times.end()},
                                         {events_ + count, options_.max_events - count});
        };
        for (std::uint32_t i = 0; i < weapon.pellets; ++i) {
            Result<BasicProjectile<V>> pellet = pellet_in(is_2d, weapon, claim.event, i);
            DEADEYE_TRY(pellet.status);
            pellet->time = claim.shown_times[0];
            const SeenHit* const seen = first_where(seen_hits, [i](const SeenHit& hit) { return hit.pellet == i; });
            const Written<BasicEvent<V>> events = judge_as_seen(is_2d, *pellet, seen, options_.tolerances.hit, hitscan);
            DEADEYE_TRY(events.status);
            count += events.size();
        }
        return {Status::ok, count};
    }

    void announce(const BasicRuling<V>& ruling, const ShotBytes& shot) const {
        const EntityId shooter = ruling.shooter;
        for (const BasicEvent<V>& event : ruling.events) {
            if (event.kind == EventKind::hit) tell_shooter(shooter, Notice::of(Notice::Kind::hit, event));
        }
        const Label label{.owner = shooter, .shot = ruling.claim.event.shot, .slot = ruling.claim.event.slot};
        tell_shooter(shooter, {.kind = Notice::Kind::verdict, .label = label, .refusal = ruling.refusal});
        if (ruling.refusal == Refusal::none) {
            const Notice notice{.kind = Notice::Kind::shot, .shot = shot, .launch_time = launch_time(ruling.claim)};
            tell_everyone(shooter, notice, shooter);
        }
        if (options_.on_ruling) options_.on_ruling(ruling);
    }

    void tell_shooter(EntityId shooter, const Notice& notice) const {
        NoticeBytes bytes{};
        if (options_.send && shooters.find(shooter))
            options_.send({.to = shooter, .about = shooter, .bytes = encode_notice(rules().protocol, notice, bytes)});
    }

    void tell_everyone(EntityId about, const Notice& notice, EntityId but) const {
        if (!options_.send) return;
        NoticeBytes room{};
        const Bytes bytes = encode_notice(rules().protocol, notice, room);
        for (const Shooter& shooter : shooters.all()) {
            if (shooter.is_live && shooter.id != but) options_.send({.to = shooter.id, .about = about, .bytes = bytes});
        }
    }

    BasicRefereeOptions<V> options_;
    BasicEvent<V>* events_ = nullptr;
    ProjectileHandle* handles_ = nullptr;
};

}  // namespace
}  // namespace detail

using namespace detail;

#define DEADEYE_REFEREE                            \
    auto* core = core_of<RefereeCore<V>>(memory_); \
    DEADEYE_TRY(require(core != nullptr, Status::not_created))
#define DEADEYE_SHOOTER                                  \
    DEADEYE_REFEREE;                                     \
    Shooter* const found = core->shooters.find(shooter); \
    DEADEYE_TRY(require(found != nullptr, Status::unknown_id))
#define DEADEYE_GUN                                                        \
    DEADEYE_REFEREE;                                                       \
    const Result<GunLedger*> gun = core->shooters.find_gun(shooter, slot); \
    DEADEYE_TRY(gun.status)

template <Vector V>
Result<BasicReferee<V>> BasicReferee<V>::create(const BasicRefereeOptions<V>& options) {
    DEADEYE_MASK_TRAPS(create(options));
    DEADEYE_TRY(check(options.rules));
    for (const Weapon& weapon : options.rules.protocol.weapons) DEADEYE_TRY(check(weapon));
    DEADEYE_TRY(check_tolerances(options.tolerances));
    DEADEYE_TRY(require(within(options.max_shooters, 1, 0xFFFF) && within(options.weapon_slots, 1, 256) &&
                            Timelines::is_valid_length(options.history) && options.max_events > 0,
                        Status::bad_capacity));
    Result<BasicReferee> made;
    made.status = create_in_block(made->memory_, options.allocator, RefereeCore<V>(options));
    return made;
}

template <Vector V>
Status BasicReferee<V>::add_shooter(EntityId shooter) {
    DEADEYE_REFEREE;
    DEADEYE_TRY(require(shooter != no_entity, Status::bad_option));
    return core->shooters.add(shooter);
}

template <Vector V>
Status BasicReferee<V>::remove_shooter(EntityId shooter) {
    DEADEYE_REFEREE;
    return core->shooters.remove(shooter);
}

template <Vector V>
Status BasicReferee<V>::arm(EntityId shooter, std::uint8_t slot, std::uint8_t weapon,
                            std::optional<std::uint32_t> rounds) {
    DEADEYE_MASK_TRAPS(arm(shooter, slot, weapon, rounds));
    DEADEYE_GUN;
    const std::span<const Weapon> weapons = core->rules().protocol.weapons;
    DEADEYE_TRY(require(weapon < weapons.size(), Status::out_of_bounds));
    const double time = core->shooters.find(shooter)->trail.newest_time();
    (*gun)->arm(weapon, rounds.value_or(full_ammunition(weapons[weapon])), time, core->max_rewind());
    return Status::ok;
}

template <Vector V>
Status BasicReferee<V>::disarm(EntityId shooter, std::uint8_t slot) {
    DEADEYE_GUN;
    (*gun)->disarm();
    return Status::ok;
}

template <Vector V>
Status BasicReferee<V>::supply(EntityId shooter, std::uint8_t slot, std::uint32_t rounds) {
    DEADEYE_GUN;
    DEADEYE_TRY(require((*gun)->weapon().has_value(), Status::empty));
    (*gun)->supply(rounds);
    return Status::ok;
}

template <Vector V>
Result<std::uint32_t> BasicReferee<V>::ammunition(EntityId shooter, std::uint8_t slot) const {
    DEADEYE_GUN;
    DEADEYE_TRY(require((*gun)->weapon().has_value(), Status::empty));
    return {Status::ok, (*gun)->rounds()};
}

template <Vector V>
Status BasicReferee<V>::record(EntityId shooter, const BasicShooterState<V>& state) {
    DEADEYE_MASK_TRAPS(record(shooter, state));
    DEADEYE_SHOOTER;
    return found->record({.time = state.time,
                          .eye = widen(state.eye),
                          .velocity = widen(state.velocity),
                          .stance = state.stance,
                          .haste = state.haste,
                          .can_fire = state.can_fire});
}

template <Vector V>
Status BasicReferee<V>::acknowledged(EntityId shooter, double snapshot_time, double now) {
    DEADEYE_MASK_TRAPS(acknowledged(shooter, snapshot_time, now));
    DEADEYE_SHOOTER;
    DEADEYE_TRY(require(abs(snapshot_time) < 1e12 && abs(now) < 1e12, Status::bad_time));
    found->round_trips.observe(snapshot_time, now);
    return Status::ok;
}

template <Vector V>
Status BasicReferee<V>::receive(EntityId shooter, std::span<const std::uint8_t> packet, BasicWorld<V>& world) {
    DEADEYE_MASK_TRAPS(receive(shooter, packet, world));
    DEADEYE_SHOOTER;
    DEADEYE_TRY(for_each_message(packet, MessageKind::claim,
                                 [&](Bytes message) { return decode_claim<V>(core->rules(), message).status; }));
    return for_each_message(packet, MessageKind::claim, [&](Bytes message) {
        core->rule_on(*found, message, world);
        return Status::ok;
    });
}

template <Vector V>
Status BasicReferee<V>::fire(std::uint8_t weapon, const BasicWeaponEvent<V>& shot, BasicWorld<V>& world) {
    DEADEYE_MASK_TRAPS(fire(weapon, shot, world));
    DEADEYE_REFEREE;
    return core->fire_own(weapon, shot, world);
}

template <Vector V>
Status BasicReferee<V>::report(std::span<const BasicEvent<V>> events) {
    DEADEYE_MASK_TRAPS(report(events));
    DEADEYE_REFEREE;
    for (const BasicEvent<V>& event : events) {
        DEADEYE_TRY(require(is_finite(event.point) && is_finite(event.normal), Status::bad_position));
        DEADEYE_TRY(require(is_up_to(event.kind, EventKind::proximity), Status::bad_option));
    }
    for (const BasicEvent<V>& event : events) core->report(event);
    return Status::ok;
}

template <Vector V>
Result<Refusal> BasicReferee<V>::judge(EntityId shooter, const BasicShotClaim<V>& claim, const BasicScene<V>& scene) {
    DEADEYE_MASK_TRAPS(judge(shooter, claim, scene));
    DEADEYE_SHOOTER;
    DEADEYE_TRY(check_claim(core->rules(), widen_claim(claim)));
    return {Status::ok, core->judge(*found, claim, scene)};
}

#undef DEADEYE_GUN
#undef DEADEYE_SHOOTER
#undef DEADEYE_REFEREE

template class BasicReferee<Vec2>;
template class BasicReferee<Vec3>;

}  // namespace deadeye
