#include "net/gun_ledger.hpp"

namespace deadeye::detail {

void GunLedger::arm(std::uint8_t index, std::uint32_t rounds, double time, double max_rewind) {
    const bool is_same_weapon = weapon_ == index;
    // After two armings in quick succession, the client may yet know of neither.
    if (account_.is_used() || time >= former_until_) former_ = account_;
    former_until_ = is_same_weapon && is_finite(time) ? time + max_rewind : -infinity;
    weapon_ = index;
    account_ = GunAccount(rounds);
}

void GunLedger::supply(std::uint32_t rounds) {
    account_.supply(rounds);
    former_.supply(rounds);
}

Refusal GunLedger::enter(const Weapon& weapon, const GunClaim& claim, const RefereeTolerances& tolerances) {
    const bool may_be_former = claim.time < former_until_ && account_.precedes_all(claim.number);
    if (may_be_former && former_.check(weapon, claim, tolerances) == Refusal::none) {
        former_.count(weapon, claim, tolerances);
        return Refusal::none;
    }
    const Refusal refusal = account_.check(weapon, claim, tolerances);
    if (refusal == Refusal::none) account_.count(weapon, claim, tolerances);
    return refusal;
}

}  // namespace deadeye::detail
