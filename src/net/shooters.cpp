#include "net/shooters.hpp"

namespace deadeye::detail {

Status Shooter::record(const ShooterState& state) {
    DEADEYE_TRY(trail.record(state));
    for (GunLedger& gun : guns) gun.peak_haste = max(gun.peak_haste, state.haste);
    return Status::ok;
}

void Shooters::allocate(Arena& arena) {
    ids_.allocate(arena);
    shooters_ = arena.take<Shooter>(capacities_.shooters);
    states_ = arena.take<ShooterState>(std::uint64_t{capacities_.shooters} * capacities_.history);
    guns_ = arena.take<GunLedger>(std::uint64_t{capacities_.shooters} * capacities_.weapon_slots);
}

Status Shooters::add(EntityId id) {
    DEADEYE_TRY(require(ids_.find(id) == IdMap::none, Status::duplicate_id));
    DEADEYE_TRY(require(!ids_.is_full(), Status::full));
    const std::size_t place = ids_.add(id);
    shooters_[place] = {.id = id,
                        .is_live = true,
                        .trail = ShooterTrail({states_ + place * capacities_.history, capacities_.history}),
                        .guns = {guns_ + place * capacities_.weapon_slots, capacities_.weapon_slots}};
    fill_with(shooters_[place].guns, GunLedger{});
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

Result<GunLedger*> Shooters::find_gun(EntityId id, std::uint8_t slot) const {
    const Shooter* const shooter = find(id);
    DEADEYE_TRY(require(shooter != nullptr, Status::unknown_id));
    DEADEYE_TRY(require(slot < shooter->guns.size(), Status::bad_option));
    return {Status::ok, &shooter->guns[slot]};
}

Refusal Shooters::judge(Shooter& shooter, const ShotClaim& claim, double now, Sight is_clear) const {
    const WeaponEvent& shot = claim.event;
    const bool has_slot = shot.slot < shooter.guns.size();
    JudgedShots& judged = has_slot ? shooter.guns[shot.slot].judged : shooter.strays;
    if (judged.contains(shot.shot)) return Refusal::repeat;
    const Refusal refusal = has_slot ? judge_new(shooter, claim, now, is_clear) : Refusal::wrong_weapon;
    judged.add(shot.shot, refusal);
    return refusal;
}

Refusal Shooters::judge_new(const Shooter& shooter, const ShotClaim& claim, double now, Sight is_clear) const {
    const WeaponEvent& shot = claim.event;
    GunLedger& gun = shooter.guns[shot.slot];
    if (shot.owner != shooter.id) return Refusal::wrong_owner;
    if (gun.weapon() != claim.weapon) return Refusal::wrong_weapon;
    if (const Refusal refusal = check_times(shooter, claim, now); refusal != Refusal::none) return refusal;

    const Alibi alibi = shooter.trail.alibi(shot.time, tolerances_.shooter_time, {claim.eye, shot.muzzle.velocity});
    if (const Refusal refusal = check_place(claim, alibi, is_clear); refusal != Refusal::none) return refusal;

    const double haste_from_then_on = shooter.trail.greatest_haste_since(shot.time - tolerances_.shooter_time);
    const GunClaim gun_claim{.number = shot.shot,
                             .time = shot.time,
                             .half_angle = shot.half_angle,
                             .muzzle_speed = max(norm(shot.muzzle.velocity) - rules_.protocol.max_speed * 0x1p-15, 0.0),
                             .stance = alibi.stance,
                             .haste = max(gun.peak_haste, haste_from_then_on)};
    const Refusal refusal = gun.enter(rules_.protocol.weapons[claim.weapon], gun_claim, tolerances_);
    if (refusal == Refusal::none) gun.peak_haste = haste_from_then_on;
    return refusal;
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
    return oldest > ages.most || now - claim.shown_times[0] < ages.least ? Refusal::view_delay : Refusal::none;
}

// These are not refused: the delay of a group that is seldom sent takes many seconds to follow the link.
double Shooters::shown_time(const Shooter& shooter, std::size_t group, double claimed, double now) const {
    const Ages ages = view_ages(shooter, now);
    const double oldest = min(ages.most + 2 * rules_.groups[group - 1].interval, tolerances_.max_rewind);
    return min(max(claimed, now - oldest), now - ages.least);
}

Refusal Shooters::check_place(const ShotClaim& claim, const Alibi& alibi, Sight is_clear) const {
    const Muzzle& muzzle = claim.event.muzzle;
    const double shown = claim.shown_times[0];
    if (alibi.is_known && !alibi.can_fire) return Refusal::cannot_fire;
    if (!alibi.is_known || alibi.eye_error > tolerances_.position) return Refusal::position;
    // The tolerance must not reach through a thin wall.
    if (!is_clear(alibi.eye, claim.eye, shown)) return Refusal::position;

    const Weapon& weapon = rules_.protocol.weapons[claim.weapon];
    const bool velocity_matters = (weapon.speed != instant && weapon.inherit != 0) || weapon.spread_per_speed > 0;
    if (velocity_matters && alibi.velocity_error > tolerances_.velocity) return Refusal::velocity;
    if (norm(muzzle.position - claim.eye) > tolerances_.reach) return Refusal::reach;
    return is_clear(claim.eye, muzzle.position, shown) ? Refusal::none : Refusal::muzzle_blocked;
}

}  // namespace deadeye::detail
