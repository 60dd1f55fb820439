#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/support/errors.hpp"
#include "cli/support/files.hpp"
#include "cli/support/keys.hpp"
#include "cli/support/scenario_projectile.hpp"
#include "cli/support/scenario_scene.hpp"
#include "cli/support/units.hpp"
#include "lab/link.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

constexpr std::uint64_t scenario_version = 1, most_colliders = 1'000'000, most_projectiles = 10'000'000;

/// Outside quotes, whatever is not ASCII is a no-break space, or a comment in any encoding.
std::string ascii_but_for_names(std::string_view line) {
    std::string text;
    char open_quote = 0;
    bool is_comment = false;
    for (const char letter : line) {
        is_comment = is_comment || (letter == '#' && open_quote == 0);
        if (letter == open_quote)
            open_quote = 0;
        else if (!is_comment && open_quote == 0 && (letter == '"' || letter == '\''))
            open_quote = letter;
        text += static_cast<unsigned char>(letter) < 0x80 || open_quote != 0 ? letter : ' ';
    }
    return text;
}

toml::table parse(const lab::Source& source) {
    lab::LineReader lines(source.bytes);
    std::string text;
    for (std::string_view line;;) {
        const lab::LineReader::Outcome outcome = lines.next(line);
        if (outcome == lab::LineReader::Outcome::end) break;
        if (outcome == lab::LineReader::Outcome::too_long || text.size() > 64U << 20U)
            throw BadInput(fmt::format("{}, line {}: a scenario is at most 64 MiB, in lines of 1 MiB", source.name,
                                       lines.number()));
        text += ascii_but_for_names(line) + '\n';
        // The parser recurses on each part of a dotted key.
        if (line.find('=') != std::string_view::npos || line.find('[') != std::string_view::npos) {
            const std::string_view key = line.substr(0, line.find_first_of("=#,"));
            if (std::ranges::count(key, '.') > 64)
                throw BadInput(fmt::format("{}, line {}: the key has too many parts", source.name, lines.number()));
        }
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw BadInput(fmt::format("{}, line {}, column {}: {}", source.name, error.source().begin.line,
                                   error.source().begin.column, error.description()));
    }
}

void read_weapon(Keys& keys, Gun& gun) {
    Weapon& w = gun.weapon;
    enum class Emitter : std::uint8_t { none, ring, fan, spiral } emitter = Emitter::none;
    keys.read("emitter", emitter, {"none", "ring", "fan", "spiral"});
    w.pellets = static_cast<std::uint32_t>(keys.whole("pellets", 0xFFFF).value_or(1));
    if (emitter != Emitter::none)
        w = emitter == Emitter::fan ? fan_emitter(w.pellets, 30 * degree, 0, 1)
                                    : spiral_emitter(w.pellets, emitter == Emitter::spiral ? 10 * degree : 0, 0, 1);
    w.interval = keys.number("interval", 1e-6, 1e12).value_or(0.1);
    keys.read("speed", w.speed), keys.read("mode", w.mode, {"automatic", "semi_automatic", "burst"});
    keys.read("burst_count", w.burst_count), keys.read("burst_pause", w.burst_pause),
        keys.read("max_catch_up", w.max_catch_up);
    w.inherit = keys.number("inherit").value_or(w.inherit);
    keys.read("ammo", w.reserve), keys.read("magazine", w.magazine), keys.read("ammo_per_shot", w.ammo_per_shot),
        keys.read("reload_time", w.reload_time), keys.read("auto_reload", w.auto_reload);
    keys.read("pattern", w.spread.pattern, {"uniform", "centered", "gaussian", "ring", "fan", "fixed"});
    keys.read("half_angle", w.spread.half_angle, degree), keys.read("seed", w.seed);
    if (const std::optional<double> tall = keys.number("vertical_half_angle", 0, 180))
        w.spread.vertical_half_angle = *tall * degree;
    keys.read("bloom_per_shot", w.bloom_per_shot, degree), keys.read("max_bloom", w.max_bloom, degree),
        keys.read("bloom_recovery", w.bloom_recovery, degree);
    keys.read("recovery_delay", w.recovery_delay), keys.read("spread_per_speed", w.spread_per_speed, degree),
        keys.read("accurate_first_shot", w.accurate_first_shot), keys.read("string_gap", w.string_gap);
    w.turn += keys.number("turn").value_or(0) * degree;
    if (const std::optional<double> turn = keys.number("turn_per_shot")) w.turn_per_shot = *turn * degree;
    gun.points = keys.pairs("points");
    for (const Vec2& kick : keys.pairs("recoil")) gun.recoil.push_back(kick * degree);
}

/// What the gun does when, and what becomes of its shots.
void read_timing(Keys& keys, Gun& gun) {
    for (const Vec2& held : keys.pairs("trigger")) {
        if (held.x < 0 || held.y < held.x)
            keys.fail("trigger", "give [press, release] times in seconds from the start");
        gun.inputs.insert(gun.inputs.end(), {{held.x, WeaponInputKind::press}, {held.y, WeaponInputKind::release}});
    }
    if (gun.inputs.empty()) gun.inputs.push_back({0, WeaponInputKind::press});
    for (const double time : keys.numbers("reload_at", 0, 1'000'000))
        gun.inputs.push_back({time, WeaponInputKind::reload});
    for (const double time : keys.numbers("cancel_reload_at", 0, 1'000'000))
        gun.inputs.push_back({time, WeaponInputKind::cancel_reload});
    std::ranges::stable_sort(gun.inputs, {}, &WeaponInput::time);

    gun.intervals = keys.pairs("intervals");
    if (std::ranges::any_of(gun.intervals, [](const Vec2& change) { return change.y < 1e-6; }))
        keys.fail("intervals", "give [time, interval] pairs, with intervals of at least 1e-6");
    std::ranges::stable_sort(gun.intervals, {}, &Vec2::x);
    for (Keys& change : keys.tables("change")) gun.changes.push_back(read_change(change));
}

Gun read_gun(Keys& keys, Scenario& scenario, const Flight& world) {
    Gun gun;
    read_weapon(keys, gun);
    gun.weapon.projectile_type = read_type(keys, scenario, world);
    keys.read("position", gun.muzzle.position), keys.read("velocity", gun.muzzle.velocity),
        keys.read("aim", gun.muzzle.facing.forward), keys.read("up", gun.muzzle.facing.up);
    keys.read("owner", gun.owner), keys.read("slot", gun.slot), keys.read("stance", gun.stance);
    gun.latency = keys.number("latency", 0, 50).value_or(0);
    gun.blast_radius = keys.number("blast_radius", 0, 1e14);
    gun.eye = keys.vector("eye");
    const std::optional<double> range = keys.number("range", 0, 1e14);
    if (gun.weapon.speed == instant)
        gun.hitscan_range = range.value_or(1e6);
    else if (range)
        keys.fail("range", "only a hitscan gun has a range; set speed = inf, or use lifetime");
    for (const auto& [key, id] : {std::pair{"aim_at", &gun.aim_at}, std::pair{"home_on", &gun.home_on}}) {
        if (const auto given = keys.whole(key, UINT32_MAX)) *id = static_cast<EntityId>(*given);
        if (*id && !scenario.rig_with(**id) && !scenario.collider_by_id.contains(**id))
            keys.fail(key, "no target or rig has this id");
    }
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

    read_timing(keys, gun);

    keys.finish({"speed", gun.aim_at ? "aim_at" : "aim"});
    WeaponState state;
    keys.expect_ok(operate(gun.whole_weapon(), state, {.muzzle = gun.muzzle, .stance = gun.stance}, {}).status, "gun");
    return gun;
}

/// Seeded positions in a box, and velocities in any direction that the box has depth for.
class Scatter {
public:
    Scatter(Keys& keys, std::uint64_t room)
        : count(keys.whole("count", room).value_or(0)),
          dice_(keys.whole("seed", INT64_MAX).value_or(room)),
          speeds_(keys.numbers("speed", 2, 2)) {
        keys.read("min", min_), keys.read("max", max_), keys.read("level", level_), keys.read("round", round_);
        speeds_.resize(2);
    }

    Body next() {
        const Vec3 place =
                       round_ ? in_ball(false) : Vec3{dice_.between(-1, 1), dice_.between(-1, 1), dice_.between(-1, 1)},
                   half = (max_ - min_) / 2, heading = in_ball(level_);
        return {min_ + half + Vec3{place.x * half.x, place.y * half.y, place.z * half.z},
                heading * (dice_.between(speeds_[0], speeds_[1]) / length(heading))};
    }

    std::uint64_t count;

private:
    Vec3 in_ball(bool flat) {
        for (;;) {
            const Vec3 point{dice_.between(-1, 1), dice_.between(-1, 1), flat ? 0 : dice_.between(-1, 1)};
            if (length(point) <= 1 && length(point) > 0) return point;
        }
    }

    lab::Dice dice_;
    std::vector<double> speeds_;
    Vec3 min_, max_;
    bool level_ = false, round_ = false;
};

/// Refuses too many at once, before any is made.
void expect_at_most(std::uint64_t most, std::vector<Keys>& tables, const std::string& what) {
    std::uint64_t total = 0;
    for (Keys& keys : tables) {
        total += keys.whole("count", INT64_MAX).value_or(0);
        if (total > most)
            keys.fail("count",
                      fmt::format("all {} together may hold at most {}, and these make {}", what, most, total));
    }
}

void read_crowd(Keys& keys, Scenario& scenario) {
    Scatter scatter(keys, most_colliders - std::min<std::uint64_t>(scenario.colliders.size(), most_colliders));
    Collider target;
    keys.read("shape", target.shape, {"sphere", "capsule", "box"});
    keys.read("radius", target.radius), keys.read("extent", target.extent), keys.read("layers", target.layers);
    keys.finish({"count", "min", "max"});
    expect_valid(keys, target, "crowd");
    for (std::uint64_t i = 0; i < scatter.count; ++i) {
        const Body body = scatter.next();
        target.position = body.position, target.velocity = body.velocity,
        target.id = static_cast<EntityId>(scenario.colliders.size() + 1);
        scenario.colliders.push_back(target);
    }
}

void read_cloud(Keys& keys, Scenario& scenario, const Flight& world) {
    Scatter scatter(keys, most_projectiles - scenario.projectiles.size());
    const std::uint16_t type = read_type(keys, scenario, world);
    keys.finish({"count", "min", "max"});
    for (std::uint64_t i = 0; i < scatter.count; ++i) {
        const Body body = scatter.next();
        scenario.projectiles.push_back({.position = body.position,
                                        .velocity = body.velocity,
                                        .label = {.user = scenario.projectiles.size(), .type = type}});
    }
}

void index_ids(Scenario& scenario) {
    for (std::size_t i = 0; i < scenario.colliders.size(); ++i)
        scenario.collider_by_id.emplace(scenario.colliders[i].id, i);
    for (std::size_t i = 0; i < scenario.rigs.size(); ++i) scenario.rig_by_id.emplace(scenario.rigs[i].id, i);
}

}  // namespace

const ScenarioRig* Scenario::rig_with(EntityId id) const {
    const auto found = rig_by_id.find(id);
    return found == rig_by_id.end() ? nullptr : &rigs[found->second];
}

Scenario read_scenario(const lab::Source& source) {
    const toml::table root = parse(source);
    Keys keys(root, source.name);
    if (keys.whole("version", INT64_MAX).value_or(1) > scenario_version)
        keys.fail("version", "this file is from a newer Deadeye; upgrade to read it");
    Scenario scenario{keys.number("tick_rate", 0.02, 10'000).value_or(0), keys.number("duration", 0, 1e9).value_or(0),
                      keys.number("start_time", -1e10, 1e10).value_or(0)};
    Flight world{.tick_rate = scenario.tick_rate};
    keys.read("gravity", world.gravity), keys.read("wind", world.wind), keys.read("max_rewind", scenario.max_rewind);
    if (const auto most = keys.whole("max_projectiles", most_projectiles))
        scenario.max_projectiles = static_cast<std::uint32_t>(*most);
    std::vector<Keys> walls = keys.tables("wall"), targets = keys.tables("target"), crowds = keys.tables("crowd"),
                      guns = keys.tables("gun"), clouds = keys.tables("cloud");
    std::vector<Keys> rigs = keys.tables("rig"), levels = keys.tables("level");
    std::vector<Keys> materials = keys.tables("material");
    scenario.save_at = keys.numbers("save_at", 0, 1000);
    keys.finish({"tick_rate", "duration"});
    expect_at_most(most_colliders, crowds, "crowds");
    expect_at_most(most_projectiles, clouds, "clouds");
    if (scenario.max_projectiles) expect_at_most(*scenario.max_projectiles, clouds, "clouds, by max_projectiles,");
    if (guns.size() + clouds.size() > 0xFFFF) keys.fail("gun", "there are over 65,535 guns and clouds");

    for (Keys& target : targets) read_target(target, scenario);
    for (Keys& crowd : crowds) read_crowd(crowd, scenario);
    for (Keys& rig : rigs) read_rig(rig, scenario);
    for (Keys& wall : walls) read_wall(wall, scenario);
    for (Keys& level : levels) read_placed_level(level, scenario, source.name);
    read_materials(materials, scenario);
    index_ids(scenario);
    for (Keys& gun : guns) scenario.guns.push_back(read_gun(gun, scenario, world));
    expect_bounded_work(scenario);
    for (Keys& cloud : clouds) read_cloud(cloud, scenario, world);
    return scenario;
}

}  // namespace deadeye::cli
