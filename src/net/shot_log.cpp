#include "net/shot_log.hpp"

namespace deadeye::detail {
namespace {

// The most that `encode_shot` rounds a half-angle by, in radians.
constexpr double cone_rounding = 5e-5;

std::uint32_t shots_in_magazine(const Weapon& weapon) {
    return weapon.magazine > 0 && weapon.ammo_per_shot > 0 ? weapon.magazine / weapon.ammo_per_shot : unlimited;
}

/// The least time from one shot to another that is `steps` shots later.
double least_time_for(const Weapon& weapon, double haste, std::uint32_t steps) {
    const double interval = weapon.interval / haste;
    const double reload_wait = max(weapon.reload_time - interval, 0.0);
    const std::uint32_t reloads = steps / shots_in_magazine(weapon);
    // A reload ends a burst, in place of its pause.
    const double pause = weapon.magazine > 0 ? min(weapon.burst_pause, reload_wait) : weapon.burst_pause;
    const std::uint32_t bursts = weapon.mode == FireMode::burst ? steps / weapon.burst_count : 0;
    const std::uint32_t pauses = bursts - std::min(bursts, reloads);
    return steps * interval + reloads * reload_wait + pauses * pause;
}

}  // namespace

void ShotLog::supply(std::uint32_t rounds) {
    if (rounds_ == unlimited || rounds == unlimited) {
        rounds_ = unlimited;
        return;
    }
    // A large sum must not become `unlimited`, or wrap round.
    const std::uint32_t room = unlimited - 1 - rounds_;
    rounds_ += std::min(rounds, room);
}

std::size_t ShotLog::place_of(std::uint32_t number) const {
    std::size_t place = size_;
    while (place > 0 && !is_above(number, entries_[place - 1].number)) --place;
    return place;
}

/// What was skipped before the first shot may belong to another weapon or another life, and is paid for if it comes.
std::uint32_t ShotLog::shots_to_pay(std::uint32_t number) const {
    if (!is_used()) return 1;
    const std::size_t place = place_of(number);
    if (place == size_) return number - entries_[size_ - 1].number;
    return place == 0 ? entries_[0].number - number : 0;
}

/// Whether every stretch of shots that the claim would be in takes long enough, at the greatest haste within it. The
/// slack is given once to each stretch, so it does not add up.
bool ShotLog::keeps_the_pace(const Weapon& weapon, const FiredShot& claim, double slack) const {
    const std::size_t place = place_of(claim.number);
    const Entry claimed{.time = claim.time, .haste = claim.haste};
    // The log as it would be with the claim in its place.
    const auto shot = [&](std::size_t i) -> const Entry& {
        if (i == place) return claimed;
        return entries_[i < place ? i : i - 1];
    };
    for (std::size_t last = place; last <= size_; ++last) {
        // A claim that fills a gap has had the haste of the shot that ended the gap.
        double haste = last == place && place < size_ ? entries_[place].haste : 0;
        for (std::size_t first = last; first-- > 0;) {
            haste = max(haste, shot(first + 1).haste);
            if (first > place) continue;
            const double least = least_time_for(weapon, haste, static_cast<std::uint32_t>(last - first));
            if (shot(last).time - shot(first).time + slack < least) return false;
        }
    }
    return true;
}

/// The claim and the shots around it, up to a gap on either side that could have held a reload.
std::uint32_t ShotLog::shots_between_reloads(const FiredShot& claim, double least_reload) const {
    const std::size_t place = place_of(claim.number);
    std::size_t first = place;
    std::size_t end = place;
    for (double time = claim.time; first > 0 && time - entries_[first - 1].time < least_reload; --first)
        time = entries_[first - 1].time;
    for (double time = claim.time; end < size_ && entries_[end].time - time < least_reload; ++end)
        time = entries_[end].time;
    const std::uint32_t forgotten = first == 0 ? forgotten_run_ : 0;
    return static_cast<std::uint32_t>(end - first) + 1 + forgotten;
}

/// Shots that are missing could only have widened the cone.
WeaponState ShotLog::state_before(std::uint32_t number) const {
    const std::size_t place = place_of(number);
    if (place == 0) return {};
    return {.last_shot_time = entries_[place - 1].time, .bloom = entries_[place - 1].bloom};
}

Refusal ShotLog::check(const Weapon& weapon, const FiredShot& claim, const RefereeTolerances& tolerances) const {
    const std::uint64_t cost = std::uint64_t{shots_to_pay(claim.number)} * weapon.ammo_per_shot;
    if (rounds_ != unlimited && cost > rounds_) return Refusal::ammunition;

    const double slack = tolerances.fire_time;
    if (!keeps_the_pace(weapon, claim, slack)) return Refusal::fire_rate;
    if (shots_between_reloads(claim, weapon.reload_time - slack) > shots_in_magazine(weapon)) return Refusal::fire_rate;

    Weapon hastened = weapon;
    hastened.interval /= claim.haste;
    const double tightest =
        half_angle_of(hastened, state_before(claim.number), claim.time + slack, claim.muzzle_speed, claim.stance);
    return claim.half_angle + cone_rounding < tightest * (1 - tolerances.cone) ? Refusal::cone : Refusal::none;
}

void ShotLog::count(const Weapon& weapon, const FiredShot& claim, const RefereeTolerances& tolerances) {
    const double bloom = bloom_at(weapon, state_before(claim.number), claim.time) + weapon.bloom_per_shot;
    assert(check(weapon, claim, tolerances) == Refusal::none);
    if (rounds_ != unlimited) rounds_ -= shots_to_pay(claim.number) * weapon.ammo_per_shot;

    const std::size_t place = place_of(claim.number);
    assert(size_ < entries_.size());
    for (std::size_t i = size_; i > place; --i) entries_[i] = entries_[i - 1];
    ++size_;
    entries_[place] = {.number = claim.number,
                       .time = claim.time,
                       .haste = claim.haste,
                       .bloom = min(bloom, min(weapon.max_bloom, pi))};
    if (size_ > shot_window) forget_oldest(weapon.reload_time - tolerances.fire_time);
}

void ShotLog::forget_oldest(double least_reload) {
    forgotten_run_ = entries_[1].time - entries_[0].time < least_reload ? forgotten_run_ + 1 : 0;
    std::shift_left(entries_.begin(), entries_.end(), 1);
    --size_;
}

}  // namespace deadeye::detail
