#include "weapon/rules.hpp"

#include "math/traps.hpp"
#include "spread/spread_job.hpp"

namespace deadeye {
namespace detail {

namespace {

// Seconds. It bounds the shots in a second of a tick.
constexpr double shortest_interval = 1e-6;
// A label holds a pellet's index in 16 bits.
constexpr std::uint32_t most_pellets_in_a_shot = 0xFFFF;
// Radians. It is far beyond any use, and keeps turns and recoil where their sines are accurate.
constexpr double largest_kick = 1e3;

}  // namespace

Status check(const Weapon& w) {
    DEADEYE_MASK_TRAPS(check(w));
    DEADEYE_TRY(require(is_up_to(w.mode, FireMode::burst) && w.burst_count > 0, Status::bad_fire_mode));
    const bool has_good_times =
        within(w.interval, shortest_interval, latest_weapon_time) && is_non_negative(w.burst_pause) &&
        w.max_catch_up > 0 && is_non_negative(w.reload_time) && is_non_negative(w.recovery_delay) && w.string_gap >= 0;
    DEADEYE_TRY(require(has_good_times, Status::bad_time));
    DEADEYE_TRY(require(w.speed >= 0, Status::bad_speed));
    DEADEYE_TRY(require(is_finite(w.inherit), Status::bad_inherit));
    DEADEYE_TRY(require(within(w.pellets, 1, most_pellets_in_a_shot), Status::bad_pellet));
    DEADEYE_TRY(require(w.magazine == 0 || w.ammo_per_shot <= w.magazine, Status::bad_ammunition));
    DEADEYE_TRY(check(w.spread, w.spread.half_angle));
    const bool has_good_bloom = is_non_negative(w.bloom_per_shot) && w.max_bloom >= 0 &&
                                is_non_negative(w.bloom_recovery) && is_non_negative(w.spread_per_speed);
    const auto is_good_kick = [](const Vec2& kick) { return dot(kick, kick) < largest_kick * largest_kick; };
    const bool has_good_turns =
        abs(w.turn) < largest_kick && abs(w.turn_per_shot) < largest_kick && all_of(w.recoil, is_good_kick);
    return require(has_good_bloom && has_good_turns, Status::bad_angle);
}

double bloom_at(const Weapon& weapon, const WeaponState& state, double time) {
    const double resting = time - state.last_shot_time - weapon.recovery_delay;
    return resting > 0 && weapon.bloom_recovery > 0 ? max(state.bloom - weapon.bloom_recovery * resting, 0.0)
                                                    : state.bloom;
}

double half_angle_of(const Weapon& weapon, const WeaponState& state, double time, double muzzle_speed, double stance) {
    if (weapon.accurate_first_shot && starts_string(weapon, state, time)) return 0;
    const double unscaled =
        weapon.spread.half_angle + bloom_at(weapon, state, time) + weapon.spread_per_speed * muzzle_speed;
    return min(unscaled * stance, widest_half_angle(weapon.spread.pattern));
}

}  // namespace detail

using namespace detail;

Weapon fan_emitter(std::uint32_t bullets, double half_angle, double speed, double interval) {
    return {
        .interval = interval, .speed = speed, .inherit = 0, .pellets = bullets, .spread = {Pattern::fan, half_angle}};
}

Weapon ring_emitter(std::uint32_t bullets, double speed, double interval) {
    DEADEYE_MASK_TRAPS(ring_emitter(bullets, speed, interval));
    const double spacing = 2 * pi / std::max(bullets, 1U);
    Weapon weapon = fan_emitter(bullets, pi - spacing / 2, speed, interval);
    // A fan of an even number has no bullet in its middle.
    if (bullets % 2 == 0) weapon.turn = spacing / 2;
    return weapon;
}

Weapon spiral_emitter(std::uint32_t arms, double turn_per_shot, double speed, double interval) {
    Weapon weapon = ring_emitter(arms, speed, interval);
    weapon.turn_per_shot = turn_per_shot;
    return weapon;
}

WeaponState initial_state(const Weapon& weapon) { return {.loaded = weapon.magazine, .reserve = weapon.reserve}; }

Result<double> present_half_angle(const Weapon& weapon, const WeaponState& state, double time, double muzzle_speed,
                                  double stance) {
    DEADEYE_MASK_TRAPS(present_half_angle(weapon, state, time, muzzle_speed, stance));
    DEADEYE_TRY(check(weapon));
    DEADEYE_TRY(require(is_finite(time), Status::bad_time));
    DEADEYE_TRY(require(is_non_negative(muzzle_speed), Status::bad_speed));
    DEADEYE_TRY(require(is_non_negative(stance), Status::bad_option));
    return {Status::ok, half_angle_of(weapon, state, time, muzzle_speed, stance)};
}

template <class V>
Result<BasicProjectile<V>> pellet_of(const Weapon& weapon, const BasicWeaponEvent<V>& shot, std::uint32_t index) {
    DEADEYE_MASK_TRAPS(pellet_of(weapon, shot, index));
    DEADEYE_TRY(require(shot.kind == WeaponEventKind::shot, Status::bad_option));
    DEADEYE_TRY(require(index < weapon.pellets && index <= most_pellets_in_a_shot, Status::bad_pellet));
    Spread spread = weapon.spread;
    // An ellipse keeps its proportions as it grows.
    if (spread.vertical_half_angle && spread.half_angle > 0) {
        spread.vertical_half_angle =
            min(*spread.vertical_half_angle * (shot.half_angle / spread.half_angle), widest_half_angle(spread.pattern));
    }
    spread.half_angle = shot.half_angle;
    // Two shooters, or one's two weapons, must not fire the same pattern.
    const std::uint64_t seed =
        weapon.seed ^ shot.seed ^ (std::uint64_t{shot.owner + 1} << 32U | std::uint64_t{shot.slot} << 24U);
    const Pellet pellet{.seed = seed, .shot = shot.shot, .index = index, .count = weapon.pellets};
    const Result<V> direction = spread_direction(spread, shot.muzzle.facing, pellet);
    DEADEYE_TRY(direction.status);
    const Result<BasicBody<V>> body =
        launch<V>({shot.muzzle.position, shot.muzzle.velocity}, *direction, weapon.speed, weapon.inherit);
    const Label label{.user = shot.user,
                      .owner = shot.owner,
                      .shot = shot.shot,
                      .pellet = static_cast<std::uint16_t>(index),
                      .type = weapon.projectile_type,
                      .slot = shot.slot};
    return {body.status, {.position = body->position, .velocity = body->velocity, .time = shot.time, .label = label}};
}

const char* to_string(WeaponEventKind action) {
    switch (action) {
        case WeaponEventKind::shot: return "shot";
        case WeaponEventKind::dry_fire: return "dry_fire";
        case WeaponEventKind::reload_started: return "reload_started";
        case WeaponEventKind::reloaded: return "reloaded";
        case WeaponEventKind::reload_cancelled: return "reload_cancelled";
    }
    return "unknown";
}

template Result<Projectile> pellet_of(const Weapon&, const WeaponEvent&, std::uint32_t);
template Result<Projectile2> pellet_of(const Weapon&, const WeaponEvent2&, std::uint32_t);

}  // namespace deadeye
