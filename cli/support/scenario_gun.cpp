#include "cli/support/scenario_gun.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/support/input.hpp"
#include "cli/support/scenario_projectile.hpp"
#include "cli/support/units.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

// An emitter starts as a visible pattern, which `half_angle` and `turn_per_shot` then change.
constexpr double usual_fan_half_angle = 30 * degree;
constexpr double usual_spiral_turn = 10 * degree;
// Far enough to cross any level.
constexpr double usual_hitscan_range = 1e6;
constexpr std::size_t most_listed_times = 1'000'000;

/// The weapon that the other keys then change.
Weapon read_emitter(Keys& keys) {
    enum class Emitter : std::uint8_t { none, ring, fan, spiral };
    Emitter emitter = Emitter::none;
    keys.read("emitter", emitter, {"none", "ring", "fan", "spiral"});
    const auto pellets = static_cast<std::uint32_t>(keys.whole("pellets", UINT16_MAX).value_or(1));
    switch (emitter) {
        case Emitter::ring: return spiral_emitter(pellets, 0, 0, 1);
        case Emitter::fan: return fan_emitter(pellets, usual_fan_half_angle, 0, 1);
        case Emitter::spiral: return spiral_emitter(pellets, usual_spiral_turn, 0, 1);
        case Emitter::none: break;
    }
    return {.pellets = pellets};
}

void read_firing(Keys& keys, Weapon& weapon) {
    weapon.interval = keys.number("interval", 1e-6, 1e12).value_or(0.1);
    keys.read("speed", weapon.speed);
    keys.read("mode", weapon.mode, {"automatic", "semi_automatic", "burst"});
    keys.read("burst_count", weapon.burst_count);
    keys.read("burst_pause", weapon.burst_pause);
    keys.read("max_catch_up", weapon.max_catch_up);
    weapon.inherit = keys.number("inherit").value_or(weapon.inherit);
    keys.read("ammo", weapon.reserve);
    keys.read("magazine", weapon.magazine);
    keys.read("ammo_per_shot", weapon.ammo_per_shot);
    keys.read("reload_time", weapon.reload_time);
    keys.read("auto_reload", weapon.auto_reload);
}

void read_spread(Keys& keys, Gun& gun) {
    Weapon& weapon = gun.weapon;
    keys.read("pattern", weapon.spread.pattern, {"uniform", "centered", "gaussian", "ring", "fan", "fixed"});
    keys.read("half_angle", weapon.spread.half_angle, degree);
    keys.read("seed", weapon.seed);
    if (const std::optional<double> tall = keys.number("vertical_half_angle", 0, 180))
        weapon.spread.vertical_half_angle = *tall * degree;
    keys.read("bloom_per_shot", weapon.bloom_per_shot, degree);
    keys.read("max_bloom", weapon.max_bloom, degree);
    keys.read("bloom_recovery", weapon.bloom_recovery, degree);
    keys.read("recovery_delay", weapon.recovery_delay);
    keys.read("spread_per_speed", weapon.spread_per_speed, degree);
    keys.read("accurate_first_shot", weapon.accurate_first_shot);
    keys.read("string_gap", weapon.string_gap);
    weapon.turn += keys.number("turn").value_or(0) * degree;
    if (const std::optional<double> turn = keys.number("turn_per_shot")) weapon.turn_per_shot = *turn * degree;
    gun.points = keys.pairs("points");
    for (const Vec2& kick : keys.pairs("recoil")) gun.recoil.push_back(kick * degree);
}

std::optional<EntityId> read_target_id(Keys& keys, const std::string& key, const Scenario& scenario) {
    const std::optional<std::uint64_t> given = keys.whole(key, UINT32_MAX);
    if (!given) return std::nullopt;
    const auto id = static_cast<EntityId>(*given);
    if (!scenario.rig_with(id) && !scenario.collider_by_id.contains(id)) keys.fail(key, "no target or rig has this id");
    return id;
}

/// What the gun aims at, and what its shots home on.
void read_targets(Keys& keys, Gun& gun, const Scenario& scenario) {
    gun.aim_at = read_target_id(keys, "aim_at", scenario);
    gun.home_on = read_target_id(keys, "home_on", scenario);
    if (gun.home_on && scenario.types.back().turn_rate == 0)
        warn(keys.message("home_on", "its shots will not steer without a turn_rate"));
    if (const std::optional<std::string> name = keys.text("aim_part")) {
        const ScenarioRig* const rig = gun.aim_at ? scenario.rig_with(*gun.aim_at) : nullptr;
        if (!rig) keys.fail("aim_part", "it names a part of a rig; give that rig's id as aim_at");
        gun.aim_part = static_cast<std::size_t>(std::ranges::find(rig->part_names, *name) - rig->part_names.begin());
        if (gun.aim_part == rig->parts.size())
            keys.fail("aim_part", fmt::format("the rig has no such part; did you mean {}?",
                                              lab::in_quotes(lab::nearest(*name, rig->part_names))));
    }
}

/// What the gun does when, and what becomes of its shots.
void read_timing(Keys& keys, Gun& gun) {
    for (const Vec2& held : keys.pairs("trigger")) {
        if (held.x < 0 || held.y < held.x)
            keys.fail("trigger", "give [press, release] times in seconds from the start");
        gun.inputs.insert(gun.inputs.end(), {{held.x, WeaponInputKind::press}, {held.y, WeaponInputKind::release}});
    }
    if (gun.inputs.empty()) gun.inputs.push_back({0, WeaponInputKind::press});
    for (const double time : keys.numbers("reload_at", 0, most_listed_times))
        gun.inputs.push_back({time, WeaponInputKind::reload});
    for (const double time : keys.numbers("cancel_reload_at", 0, most_listed_times))
        gun.inputs.push_back({time, WeaponInputKind::cancel_reload});
    std::ranges::stable_sort(gun.inputs, {}, &WeaponInput::time);

    gun.intervals = keys.pairs("intervals");
    if (std::ranges::any_of(gun.intervals, [](const Vec2& change) { return change.y < 1e-6; }))
        keys.fail("intervals", "give [time, interval] pairs, with intervals of at least 1e-6");
    std::ranges::stable_sort(gun.intervals, {}, &Vec2::x);
    for (Keys& change : keys.tables("change")) gun.changes.push_back(read_change(change));
}

}  // namespace

Gun read_gun(Keys& keys, Scenario& scenario, const Flight& world) {
    Gun gun;
    gun.weapon = read_emitter(keys);
    read_firing(keys, gun.weapon);
    read_spread(keys, gun);
    gun.weapon.projectile_type = read_type(keys, scenario, world);
    keys.read("position", gun.muzzle.position);
    keys.read("velocity", gun.muzzle.velocity);
    keys.read("aim", gun.muzzle.facing.forward);
    keys.read("up", gun.muzzle.facing.up);
    keys.read("owner", gun.owner);
    keys.read("slot", gun.slot);
    keys.read("stance", gun.stance);
    gun.latency = keys.number("latency", 0, 50).value_or(0);
    gun.blast_radius = keys.number("blast_radius", 0, 1e14);
    gun.eye = keys.vector("eye");
    const std::optional<double> range = keys.number("range", 0, 1e14);
    if (gun.weapon.speed == instant)
        gun.hitscan_range = range.value_or(usual_hitscan_range);
    else if (range)
        keys.fail("range", "only a hitscan gun has a range; set speed = inf, or use lifetime");
    read_targets(keys, gun, scenario);
    read_timing(keys, gun);

    keys.finish({"speed", gun.aim_at ? "aim_at" : "aim"});
    WeaponState state;
    keys.expect_ok(operate(gun.whole_weapon(), state, {.muzzle = gun.muzzle, .stance = gun.stance}, {}).status, "gun");
    return gun;
}

}  // namespace deadeye::cli
