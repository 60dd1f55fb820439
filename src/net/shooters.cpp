#include "net/shooters.hpp"

namespace deadeye::detail {

Status Shooter::record(const ShooterState& state) {
    DEADEYE_TRY(history.record(state));
    for (WeaponSlot& slot : slots) slot.peak_haste = max(slot.peak_haste, state.haste);
    return Status::ok;
}

void Shooters::allocate(Arena& arena) {
    ids_.allocate(arena);
    shooters_ = arena.take<Shooter>(capacities_.shooters);
    states_ = arena.take<ShooterState>(std::uint64_t{capacities_.shooters} * capacities_.history);
    slots_ = arena.take<WeaponSlot>(std::uint64_t{capacities_.shooters} * capacities_.weapon_slots);
    const std::size_t weapon_count = rules_.protocol.weapons.size();
    weapon_rules_ = arena.take<WeaponRules>(weapon_count);
    if (weapon_rules_) fill_with(std::span(weapon_rules_, weapon_count), WeaponRules{});
}

Status Shooters::set_weapon_rules(std::uint8_t weapon, const WeaponRules& rules) {
    DEADEYE_TRY(require(weapon < rules_.protocol.weapons.size(), Status::out_of_bounds));
    DEADEYE_TRY(require(rules.min_speed >= 0, Status::bad_speed));
    DEADEYE_TRY(require(within(rules.min_lifetime, 0, rules.max_lifetime), Status::bad_time));
    weapon_rules_[weapon] = rules;
    return Status::ok;
}

Status Shooters::add(EntityId id) {
    DEADEYE_TRY(require(ids_.find(id) == IdMap::none, Status::duplicate_id));
    DEADEYE_TRY(require(!ids_.is_full(), Status::full));
    const std::size_t place = ids_.add(id);
    shooters_[place] = {.id = id,
                        .is_live = true,
                        .history = ShooterHistory({states_ + place * capacities_.history, capacities_.history}),
                        .slots = {slots_ + place * capacities_.weapon_slots, capacities_.weapon_slots}};
    fill_with(shooters_[place].slots, WeaponSlot{});
    return Status::ok;
}

Status Shooters::remove(EntityId id) {
    if (Shooter* const shooter = find(id)) shooter->is_live = false;
    return ids_.remove(id);
}

Shooter* Shooters::find(EntityId id) const {
    const std::uint32_t place = ids_.find(id);
    return place != IdMap::none ? &shooters_[place] : nullptr;
}

Result<WeaponSlot*> Shooters::find_slot(EntityId id, std::uint8_t slot) const {
    const Shooter* const shooter = find(id);
    DEADEYE_TRY(require(shooter != nullptr, Status::unknown_id));
    DEADEYE_TRY(require(slot < shooter->slots.size(), Status::bad_option));
    return {Status::ok, &shooter->slots[slot]};
}

Refusal Shooters::judge(Shooter& shooter, const ShotClaim& claim, double now, Sight is_clear) const {
    const WeaponEvent& shot = claim.event;
    const bool has_slot = shot.slot < shooter.slots.size();
    JudgedShots& judged = has_slot ? shooter.slots[shot.slot].judged : shooter.without_a_slot;
    if (judged.contains(shot.shot)) return Refusal::repeat;
    const Refusal refusal = has_slot ? judge_new(shooter, claim, now, is_clear) : Refusal::wrong_weapon;
    judged.add(shot.shot, refusal);
    return refusal;
}

Refusal Shooters::judge_new(const Shooter& shooter, const ShotClaim& claim, double now, Sight is_clear) const {
    const WeaponEvent& shot = claim.event;
    WeaponSlot& slot = shooter.slots[shot.slot];
    if (shot.owner != shooter.id) return Refusal::wrong_owner;
    if (slot.weapon() != claim.weapon) return Refusal::wrong_weapon;
    if (!allows_overrides(claim)) return Refusal::not_allowed;
    if (const Refusal refusal = check_times(shooter, claim, now); refusal != Refusal::none) return refusal;

    const StateMatch state =
        shooter.history.match(shot.time, tolerances_.shooter_time, {claim.eye, shot.muzzle.velocity});
    if (const Refusal refusal = check_place(claim, state, is_clear); refusal != Refusal::none) return refusal;

    const double haste_from_then_on = shooter.history.greatest_haste_since(shot.time - tolerances_.shooter_time);
    // Its velocity was rounded on the way, which must not widen the cone that it is held to.
    const double speed_rounding = rules_.protocol.max_speed * 0x1p-15;
    const FiredShot fired{.number = shot.shot,
                          .time = shot.time,
                          .half_angle = shot.half_angle,
                          .muzzle_speed = max(norm(shot.muzzle.velocity) - speed_rounding, 0.0),
                          .stance = state.stance,
                          .haste = max(slot.peak_haste, haste_from_then_on)};
    const Refusal refusal = slot.enter(rules_.protocol.weapons[claim.weapon], fired, tolerances_);
    if (refusal == Refusal::none) slot.peak_haste = haste_from_then_on;
    return refusal;
}

bool Shooters::allows_overrides(const ShotClaim& claim) const {
    const auto& [speed, lifetime] = claim.overrides;
    const WeaponRules& rules = rules_of(claim.weapon);
    const double top_speed = rules_.protocol.weapons[claim.weapon].speed;
    if (top_speed == instant) return true;
    const bool allows_speed = !speed || within(*speed, rules.min_speed, top_speed);
    const bool allows_lifetime = !lifetime || within(*lifetime, rules.min_lifetime, rules.max_lifetime);
    return allows_speed && allows_lifetime;
}

/// How old a view of group 0 can be when its shot is judged. Before any round trip, only the rewind limit binds.
Shooters::Ages Shooters::view_ages(const Shooter& shooter, double now) const {
    const RoundTrips& trips = shooter.round_trips;
    if (!trips.is_known()) return {-tolerances_.early, infinity};
    return {max(trips.fastest() - tolerances_.view_ahead, -tolerances_.early),
            trips.slowest(now) + tolerances_.view_behind};
}

// A shot that is dated back would gain as much as a view that is, so the older of the two is checked.
Refusal Shooters::check_times(const Shooter& shooter, const ShotClaim& claim, double now) const {
    if (claim.event.time > now + tolerances_.early) return Refusal::too_early;
    const double oldest = now - min(claim.event.time, claim.shown_times[0]);
    if (oldest > tolerances_.max_rewind) return Refusal::too_late;
    const Ages ages = view_ages(shooter, now);
    const bool is_too_old = oldest > ages.most;
    const bool is_too_new = now - claim.shown_times[0] < ages.least;
    return is_too_old || is_too_new ? Refusal::view_delay : Refusal::none;
}

// These are not refused: the delay of a group that is seldom sent takes many seconds to follow the link.
double Shooters::shown_time(const Shooter& shooter, std::size_t group, double claimed, double now) const {
    const Ages ages = view_ages(shooter, now);
    // A group is shown one of its intervals behind, and another if a snapshot is lost.
    const double oldest = min(ages.most + 2 * rules_.groups[group - 1].interval, tolerances_.max_rewind);
    return min(max(claimed, now - oldest), now - ages.least);
}

Refusal Shooters::check_place(const ShotClaim& claim, const StateMatch& state, Sight is_clear) const {
    const Muzzle& muzzle = claim.event.muzzle;
    const double shown = claim.shown_times[0];
    if (state.is_known && !state.can_fire) return Refusal::cannot_fire;
    if (!state.is_known || state.eye_error > tolerances_.position) return Refusal::position;
    // The tolerance must not reach through a thin wall.
    if (!is_clear(state.eye, claim.eye, shown)) return Refusal::position;

    const Weapon& weapon = rules_.protocol.weapons[claim.weapon];
    const bool velocity_matters = (weapon.speed != instant && weapon.inherit != 0) || weapon.spread_per_speed > 0;
    if (velocity_matters && state.velocity_error > tolerances_.velocity) return Refusal::velocity;
    if (norm(muzzle.position - claim.eye) > tolerances_.reach) return Refusal::reach;
    return is_clear(claim.eye, muzzle.position, shown) ? Refusal::none : Refusal::muzzle_blocked;
}

}  // namespace deadeye::detail
