#include "deadeye/referee.hpp"

#include "math/traps.hpp"
#include "motion/body.hpp"
#include "net/referee_core.hpp"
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

/// What a decoder would have ensured.
Status check_claim(const ShotRules& rules, const ShotClaim& claim) {
    const WeaponEvent& shot = claim.event;
    DEADEYE_TRY(require(claim.weapon < rules.protocol.weapons.size(), Status::out_of_bounds));
    DEADEYE_TRY(require(is_finite(shot.time) && is_finite(claim.shown_times[0]), Status::bad_time));
    DEADEYE_TRY(require(is_finite(claim.eye), Status::bad_position));
    DEADEYE_TRY(check(Body{shot.muzzle.position, shot.muzzle.velocity}));
    return require(within(shot.half_angle, 0, pi), Status::bad_angle);
}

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
#define DEADEYE_SLOT                                                           \
    DEADEYE_REFEREE;                                                           \
    const Result<WeaponSlot*> found = core->shooters.find_slot(shooter, slot); \
    DEADEYE_TRY(found.status)

template <Vector V>
Result<BasicReferee<V>> BasicReferee<V>::create(const BasicRefereeOptions<V>& options) {
    DEADEYE_MASK_TRAPS(create(options));
    DEADEYE_TRY(check(options.rules));
    for (const Weapon& weapon : options.rules.protocol.weapons) DEADEYE_TRY(check(weapon));
    DEADEYE_TRY(check_tolerances(options.tolerances));
    DEADEYE_TRY(require(within(options.max_shooters, 1, 0xFFFF), Status::bad_capacity));
    DEADEYE_TRY(require(within(options.weapon_slots, 1, 256), Status::bad_capacity));
    DEADEYE_TRY(require(Timelines::is_valid_length(options.history), Status::bad_capacity));
    DEADEYE_TRY(require(options.max_events > 0, Status::bad_capacity));
    Result<BasicReferee> made;
    made.status = create_in_block(made->memory_, options.allocator, RefereeCore<V>(options));
    return made;
}

template <Vector V>
Status BasicReferee<V>::set_weapon_rules(std::uint8_t weapon, const WeaponRules& rules) {
    DEADEYE_MASK_TRAPS(set_weapon_rules(weapon, rules));
    DEADEYE_REFEREE;
    return core->shooters.set_weapon_rules(weapon, rules);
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
    DEADEYE_SLOT;
    const std::span<const Weapon> weapons = core->rules().protocol.weapons;
    DEADEYE_TRY(require(weapon < weapons.size(), Status::out_of_bounds));
    const double time = core->shooters.find(shooter)->history.newest_time();
    (*found)->arm(weapon, rounds.value_or(full_ammunition(weapons[weapon])), time, core->max_rewind());
    return Status::ok;
}

template <Vector V>
Status BasicReferee<V>::disarm(EntityId shooter, std::uint8_t slot) {
    DEADEYE_SLOT;
    (*found)->disarm();
    return Status::ok;
}

template <Vector V>
Status BasicReferee<V>::supply(EntityId shooter, std::uint8_t slot, std::uint32_t rounds) {
    DEADEYE_SLOT;
    DEADEYE_TRY(require((*found)->weapon().has_value(), Status::empty));
    (*found)->supply(rounds);
    return Status::ok;
}

template <Vector V>
Result<std::uint32_t> BasicReferee<V>::ammunition(EntityId shooter, std::uint8_t slot) const {
    DEADEYE_SLOT;
    DEADEYE_TRY(require((*found)->weapon().has_value(), Status::empty));
    return {Status::ok, (*found)->rounds()};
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
Status BasicReferee<V>::note_round_trip(EntityId shooter, double snapshot_time, double now) {
    DEADEYE_MASK_TRAPS(note_round_trip(shooter, snapshot_time, now));
    DEADEYE_SHOOTER;
    DEADEYE_TRY(
        require(abs(snapshot_time) < latest_recorded_time && abs(now) < latest_recorded_time, Status::bad_time));
    found->round_trips.observe(snapshot_time, now);
    return Status::ok;
}

template <Vector V>
Status BasicReferee<V>::receive(EntityId shooter, std::span<const std::uint8_t> packet, BasicWorld<V>& world) {
    DEADEYE_MASK_TRAPS(receive(shooter, packet, world));
    DEADEYE_SHOOTER;
    // A first pass only decodes, so that a packet that is refused changes nothing.
    DEADEYE_TRY(for_each_message(packet, MessageKind::claim,
                                 [&](Bytes message) { return decode_claim<V>(core->rules(), message).status; }));
    return for_each_message(packet, MessageKind::claim, [&](Bytes message) {
        core->rule_on(*found, message, world);
        return Status::ok;
    });
}

template <Vector V>
Status BasicReferee<V>::fire(std::uint8_t weapon, const BasicWeaponEvent<V>& shot, BasicWorld<V>& world,
                             const ShotOverrides& overrides) {
    DEADEYE_MASK_TRAPS(fire(weapon, shot, world, overrides));
    DEADEYE_REFEREE;
    return core->fire_own({.weapon = weapon, .event = shot, .overrides = overrides}, world);
}

template <Vector V>
Status BasicReferee<V>::report(std::span<const BasicEvent<V>> events, BasicWorld<V>& world) {
    DEADEYE_MASK_TRAPS(report(events, world));
    DEADEYE_REFEREE;
    for (const BasicEvent<V>& event : events) {
        DEADEYE_TRY(require(is_finite(event.time), Status::bad_time));
        DEADEYE_TRY(require(is_finite(event.point) && is_finite(event.normal), Status::bad_position));
        DEADEYE_TRY(require(is_up_to(event.kind, EventKind::proximity), Status::bad_option));
    }
    core->report(events, world);
    return Status::ok;
}

template <Vector V>
Status BasicReferee<V>::update(ProjectileHandle handle, const BasicBody<V>& body, BasicWorld<V>& world) {
    return update_as_of(handle, body, world.info(handle)->body_time, world);
}

template <Vector V>
Status BasicReferee<V>::update_as_of(ProjectileHandle handle, const BasicBody<V>& body, double time,
                                     BasicWorld<V>& world, const ProjectileChange& change) {
    DEADEYE_MASK_TRAPS(update_as_of(handle, body, time, world, change));
    DEADEYE_REFEREE;
    return core->change_projectile(handle, change, world, &body, time);
}

template <Vector V>
Status BasicReferee<V>::change(ProjectileHandle handle, const ProjectileChange& change, BasicWorld<V>& world) {
    DEADEYE_MASK_TRAPS(this->change(handle, change, world));
    DEADEYE_REFEREE;
    return core->change_projectile(handle, change, world);
}

template <Vector V>
Status BasicReferee<V>::remove(ProjectileHandle handle, BasicWorld<V>& world) {
    DEADEYE_MASK_TRAPS(remove(handle, world));
    DEADEYE_REFEREE;
    return core->remove_projectile(handle, world);
}

template <Vector V>
Result<Refusal> BasicReferee<V>::judge(EntityId shooter, const BasicShotClaim<V>& claim, const BasicScene<V>& scene) {
    DEADEYE_MASK_TRAPS(judge(shooter, claim, scene));
    DEADEYE_SHOOTER;
    DEADEYE_TRY(check_claim(core->rules(), widen_claim(claim)));
    return {Status::ok, core->judge(*found, claim, scene)};
}

#undef DEADEYE_SLOT
#undef DEADEYE_SHOOTER
#undef DEADEYE_REFEREE

template class BasicReferee<Vec2>;
template class BasicReferee<Vec3>;

}  // namespace deadeye
