#include "net/gun_ledger.hpp"

namespace deadeye::detail {
namespace {

// A half-angle travels to within this.
constexpr double cone_rounding = 5e-5;

std::uint32_t shots_in_magazine(const Weapon& weapon) {
    return weapon.magazine > 0 && weapon.ammo_per_shot > 0 ? weapon.magazine / weapon.ammo_per_shot : unlimited;
}

}  // namespace

void GunLedger::arm(std::uint8_t index, const Weapon& weapon, double time) {
    weapon_ = index;
    armed_at_ = time;
    is_unused_ = true;
    rounds_ = weapon.reserve == unlimited ? unlimited : weapon.magazine;
    supply(weapon.reserve);
    loaded_shots_ = shots_in_magazine(weapon);
}

void GunLedger::supply(std::uint32_t rounds) {
    if (rounds_ == unlimited || rounds == unlimited)
        rounds_ = unlimited;
    else
        rounds_ += std::min(rounds, unlimited - 1 - std::min(rounds_, unlimited - 1));
}

bool GunLedger::is_past_highest(std::uint32_t number) const {
    return !highest_ || static_cast<std::int32_t>(number - *highest_) > 0;
}

bool GunLedger::is_forgotten(std::uint32_t number) const {
    return !is_past_highest(number) && *highest_ - number >= window;
}

bool GunLedger::has_judged(std::uint32_t number) const {
    const Entry& entry = entries_[number % window];
    const std::optional<std::uint32_t> refused = refused_[number % window];
    return is_forgotten(number) || (entry.is_used && entry.number == number) ||
           (refused && static_cast<std::int32_t>(*refused - number) >= 0);
}

/// The nearest shot that counted, below or above.
const GunLedger::Entry* GunLedger::neighbor(std::uint32_t number, int direction) const {
    if (highest_ && is_past_highest(number)) return direction < 0 ? &entries_[*highest_ % window] : nullptr;
    for (std::uint32_t distance = 1; distance < window; ++distance) {
        const std::uint32_t other = direction < 0 ? number - distance : number + distance;
        const Entry& entry = entries_[other % window];
        if (entry.is_used && entry.number == other) return &entry;
    }
    return nullptr;
}

GunLedger::Schedule GunLedger::schedule(const Weapon& weapon, const GunClaim& claim) const {
    // What was skipped before a weapon's first shot belongs to the one before it, or to another life.
    const bool is_first = is_unused_ && (claim.time >= armed_at_ || !highest_);
    const std::uint32_t shots = is_first ? 1 : claim.number - *highest_;
    const double interval = weapon.interval / claim.haste;
    const double reload_wait = larger(weapon.reload_time - interval, 0.0);
    const double unloaded = shots - std::min(shots, loaded_shots_);
    const double reloads = -whole_below(-unloaded / shots_in_magazine(weapon));
    if (is_first) return {shots, -infinity, -infinity, 0, reload_wait, 0};

    // A reload ends a burst early, in place of its pause.
    const double pause = weapon.magazine > 0 ? smaller(weapon.burst_pause, reload_wait) : weapon.burst_pause;
    const double pause_per_shot = weapon.mode == FireMode::burst ? pause / weapon.burst_count : 0;
    return {.shots = shots,
            .earliest = due_ + shots * interval + reloads * reload_wait,
            .earliest_by_bursts = due_by_bursts_ + shots * (interval + pause_per_shot),
            .burst_lead = pause_per_shot * (weapon.burst_count - 1),
            .reload_wait = reload_wait,
            .reloads = reloads};
}

bool GunLedger::fits_between(const Weapon& weapon, const GunClaim& claim, double slack) const {
    const double interval = weapon.interval / claim.haste;
    const Entry* const before = neighbor(claim.number, -1);
    const Entry* const after = neighbor(claim.number, 1);
    return (!before || claim.time + slack >= before->time + (claim.number - before->number) * interval) &&
           (!after || claim.time - slack <= after->time - (after->number - claim.number) * interval);
}

/// Shots that are missing could only have widened the cone.
WeaponState GunLedger::state_before(std::uint32_t number) const {
    const Entry* const before = neighbor(number, -1);
    if (!before || before->time < armed_at_) return {};
    return {.last_shot_time = before->time, .bloom = before->bloom};
}

Refusal GunLedger::check(const Weapon& weapon, const GunClaim& claim, const RefereeTolerances& tolerances) const {
    const double latest = claim.time + tolerances.fire_time;
    if (is_past_highest(claim.number)) {
        const Schedule next = schedule(weapon, claim);
        const bool is_paid_for = rounds_ == unlimited || std::uint64_t{next.shots} * weapon.ammo_per_shot <= rounds_;
        if (!is_paid_for && claim.time >= armed_at_) return Refusal::ammunition;
        if (latest < next.earliest || latest < next.earliest_by_bursts - next.burst_lead) return Refusal::fire_rate;
    } else if (!fits_between(weapon, claim, tolerances.fire_time)) {
        return Refusal::fire_rate;
    }
    Weapon hastened = weapon;
    hastened.interval /= claim.haste;
    const double tightest =
        half_angle_of(hastened, state_before(claim.number), latest, claim.muzzle_speed, claim.stance);
    return claim.half_angle + cone_rounding < tightest * (1 - tolerances.cone) ? Refusal::cone : Refusal::none;
}

void GunLedger::count(const Weapon& weapon, const GunClaim& claim) {
    const double bloom = bloom_at(weapon, state_before(claim.number), claim.time) + weapon.bloom_per_shot;
    if (is_past_highest(claim.number)) {
        const Schedule next = schedule(weapon, claim);
        if (claim.time >= armed_at_) {
            // Any time to spare may have gone on further reloads. It is rounded up, as times are on the wire.
            const double spare = larger(claim.time - next.earliest, 0.0) + 2 / time_steps_per_second;
            const double reloads =
                next.reloads + (next.reload_wait > 0 ? whole_below(spare / next.reload_wait) : infinity);
            const double magazine = shots_in_magazine(weapon);
            const double loaded = loaded_shots_ + reloads * magazine - next.shots;
            loaded_shots_ = static_cast<std::uint32_t>(smaller(loaded, magazine - 1));
            if (rounds_ != unlimited) rounds_ -= next.shots * weapon.ammo_per_shot;
            is_unused_ = false;
        }
        highest_ = claim.number;
        due_ = larger(claim.time, next.earliest);
        due_by_bursts_ = larger(claim.time, next.earliest_by_bursts);
    }
    entries_[claim.number % window] = {.is_used = true,
                                       .number = claim.number,
                                       .time = claim.time,
                                       .bloom = smaller(bloom, smaller(weapon.max_bloom, pi))};
}

}  // namespace deadeye::detail
