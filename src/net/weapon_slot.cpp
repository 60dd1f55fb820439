#include "net/weapon_slot.hpp"

namespace deadeye::detail {

void WeaponSlot::arm(std::uint8_t index, std::uint32_t rounds, double time, double max_rewind) {
    const bool is_same_weapon = weapon_ == index;
    // After two armings in quick succession, the client may yet know of neither.
    if (log_.is_used() || time >= former_until_) former_log_ = log_;
    former_until_ = is_same_weapon && is_finite(time) ? time + max_rewind : -infinity;
    weapon_ = index;
    log_ = ShotLog(rounds);
}

void WeaponSlot::supply(std::uint32_t rounds) {
    log_.supply(rounds);
    former_log_.supply(rounds);
}

Refusal WeaponSlot::enter(const Weapon& weapon, const FiredShot& claim, const RefereeTolerances& tolerances) {
    const bool may_be_former = claim.time < former_until_ && log_.precedes_all(claim.number);
    if (may_be_former && former_log_.check(weapon, claim, tolerances) == Refusal::none) {
        former_log_.count(weapon, claim, tolerances);
        return Refusal::none;
    }
    const Refusal refusal = log_.check(weapon, claim, tolerances);
    if (refusal == Refusal::none) log_.count(weapon, claim, tolerances);
    return refusal;
}

}  // namespace deadeye::detail
