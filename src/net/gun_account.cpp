#include "net/gun_account.hpp"

namespace deadeye::detail {
namespace {

// A half-angle travels to within this.
constexpr double cone_rounding = 5e-5;

std::uint32_t shots_in_magazine(const Weapon& weapon) {
    return weapon.magazine > 0 && weapon.ammo_per_shot > 0 ? weapon.magazine / weapon.ammo_per_shot : unlimited;
}

/// The least waits of a weapon at some haste.
struct Waits {
    double interval;
    double reload;  ///< That each adds to the interval.
    double pause;   ///< That the end of each burst adds. A reload may take its place.

    Waits(const Weapon& weapon, double haste)
        : interval(weapon.interval / haste),
          reload(larger(weapon.reload_time - interval, 0.0)),
          pause(weapon.mode == FireMode::burst ? weapon.burst_pause : 0) {
        if (weapon.magazine > 0) pause = smaller(pause, reload);
    }
};

/// The least time from one shot to another that is numbered `steps` higher.
double least_time_for(const Weapon& weapon, double haste, std::uint32_t steps) {
    const Waits waits(weapon, haste);
    const std::uint32_t reloads = steps / shots_in_magazine(weapon);
    const std::uint32_t bursts = weapon.mode == FireMode::burst ? steps / weapon.burst_count : 0;
    const std::uint32_t pauses = bursts - std::min(bursts, reloads);
    return steps * waits.interval + reloads * waits.reload + pauses * waits.pause;
}

}  // namespace

GunAccount::GunAccount(const Weapon& weapon) : rounds_(weapon.magazine), loaded_shots_(shots_in_magazine(weapon)) {
    supply(weapon.reserve);
}

void GunAccount::supply(std::uint32_t rounds) {
    if (rounds_ == unlimited || rounds == unlimited)
        rounds_ = unlimited;
    else
        rounds_ += std::min(rounds, unlimited - 1 - std::min(rounds_, unlimited - 1));
}

/// What was skipped before the first shot may belong to another weapon or another life, and is paid for if it comes.
std::uint32_t GunAccount::shots_to_pay(std::uint32_t number) const {
    if (!is_used_) return 1;
    if (follows_all(number)) return number - highest_;
    return precedes_all(number) ? lowest_ - number : 0;
}

const GunAccount::Entry* GunAccount::find(std::uint32_t number) const {
    const Entry& entry = entries_[number % shot_window];
    return entry.is_used && entry.number == number ? &entry : nullptr;
}

GunAccount::Schedule GunAccount::schedule(const Weapon& weapon, const GunClaim& claim) const {
    if (!is_used_) return {};
    const Waits waits(weapon, claim.haste);
    const std::uint32_t shots = shots_to_pay(claim.number);
    const double unloaded = shots - std::min(shots, loaded_shots_);
    const double reloads = whole_above(unloaded / shots_in_magazine(weapon));
    const double pause_per_shot = weapon.mode == FireMode::burst ? waits.pause / weapon.burst_count : 0;
    return {.earliest = due_ + shots * waits.interval + reloads * waits.reload,
            .earliest_by_bursts = due_by_bursts_ + shots * (waits.interval + pause_per_shot),
            .burst_lead = pause_per_shot * (weapon.burst_count - 1),
            .reloads = reloads};
}

/// Each pair of shots is given the greatest haste that there was between them.
bool GunAccount::keeps_its_distance(const Weapon& weapon, const GunClaim& claim, double slack) const {
    // The next shot above knows of the haste since the one below.
    std::optional<double> haste_around;
    double haste = claim.haste;
    for (std::uint32_t steps = 1; steps < shot_window; ++steps) {
        const Entry* const later = find(claim.number + steps);
        if (!later) continue;
        haste = larger(haste, later->haste);
        if (!haste_around) haste_around = haste;
        if (later->time - claim.time + slack < least_time_for(weapon, haste, steps)) return false;
    }
    haste = haste_around.value_or(claim.haste);
    for (std::uint32_t steps = 1; steps < shot_window; ++steps) {
        const Entry* const earlier = find(claim.number - steps);
        if (!earlier) continue;
        if (claim.time - earlier->time + slack < least_time_for(weapon, haste, steps)) return false;
        haste = larger(haste, earlier->haste);
    }
    return true;
}

/// Shots that are missing could only have widened the cone.
WeaponState GunAccount::state_before(std::uint32_t number) const {
    const Entry* before = follows_all(number) ? find(highest_) : nullptr;
    for (std::uint32_t steps = 1; !before && steps < shot_window; ++steps) before = find(number - steps);
    return before ? WeaponState{.last_shot_time = before->time, .bloom = before->bloom} : WeaponState{};
}

Refusal GunAccount::check(const Weapon& weapon, const GunClaim& claim, const RefereeTolerances& tolerances) const {
    const std::uint64_t cost = std::uint64_t{shots_to_pay(claim.number)} * weapon.ammo_per_shot;
    if (rounds_ != unlimited && cost > rounds_) return Refusal::ammunition;

    const double latest = claim.time + tolerances.fire_time;
    if (follows_all(claim.number)) {
        const Schedule next = schedule(weapon, claim);
        if (latest < next.earliest || latest < next.earliest_by_bursts - next.burst_lead) return Refusal::fire_rate;
    }
    if (!keeps_its_distance(weapon, claim, tolerances.fire_time)) return Refusal::fire_rate;

    Weapon hastened = weapon;
    hastened.interval /= claim.haste;
    const double tightest =
        half_angle_of(hastened, state_before(claim.number), latest, claim.muzzle_speed, claim.stance);
    return claim.half_angle + cone_rounding < tightest * (1 - tolerances.cone) ? Refusal::cone : Refusal::none;
}

void GunAccount::count(const Weapon& weapon, const GunClaim& claim) {
    const double bloom = bloom_at(weapon, state_before(claim.number), claim.time) + weapon.bloom_per_shot;
    if (rounds_ != unlimited) rounds_ -= shots_to_pay(claim.number) * weapon.ammo_per_shot;
    if (follows_all(claim.number)) move_clock_to(weapon, claim);
    if (precedes_all(claim.number)) lowest_ = claim.number;
    is_used_ = true;
    entries_[claim.number % shot_window] = {.is_used = true,
                                            .number = claim.number,
                                            .time = claim.time,
                                            .bloom = smaller(bloom, smaller(weapon.max_bloom, pi)),
                                            .haste = claim.haste};
}

/// Makes a shot the highest.
void GunAccount::move_clock_to(const Weapon& weapon, const GunClaim& claim) {
    const Schedule next = schedule(weapon, claim);
    // Any time to spare may have gone on further reloads. It is rounded up, as times are on the wire.
    const double spare = larger(claim.time - next.earliest, 0.0) + 2 / time_steps_per_second;
    const double reload_wait = Waits(weapon, claim.haste).reload;
    const double reloads = next.reloads + (reload_wait > 0 ? whole_below(spare / reload_wait) : infinity);
    const double magazine = shots_in_magazine(weapon);
    const double loaded = loaded_shots_ + reloads * magazine - shots_to_pay(claim.number);
    loaded_shots_ = static_cast<std::uint32_t>(smaller(loaded, magazine - 1));
    highest_ = claim.number;
    due_ = larger(claim.time, next.earliest);
    due_by_bursts_ = larger(claim.time, next.earliest_by_bursts);
}

}  // namespace deadeye::detail
