// The top of a scenario, and the order in which its tables are read.

#include "cli/support/scenario_gun.hpp"
#include "cli/support/scenario_projectile.hpp"
#include "cli/support/scenario_scatter.hpp"
#include "cli/support/scenario_scene.hpp"
#include "cli/support/scenario_text.hpp"

namespace deadeye::cli {
namespace {

constexpr std::uint64_t scenario_version = 1;
// Each has a type of projectile, and those are numbered in 16 bits.
constexpr std::size_t most_guns_and_clouds = UINT16_MAX;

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
    const toml::table root = parse_scenario_text(source);
    Keys keys(root, source.name);
    if (keys.whole("version", INT64_MAX).value_or(1) > scenario_version)
        keys.fail("version", "this file is from a newer Deadeye; upgrade to read it");
    Scenario scenario;
    scenario.tick_rate = keys.number("tick_rate", 0.02, 10'000).value_or(0);
    scenario.duration = keys.number("duration", 0, 1e9).value_or(0);
    scenario.start_time = keys.number("start_time", -1e10, 1e10).value_or(0);
    Flight world{.tick_rate = scenario.tick_rate};
    keys.read("gravity", world.gravity);
    keys.read("wind", world.wind);
    keys.read("max_rewind", scenario.max_rewind);
    if (const auto most = keys.whole("max_projectiles", most_projectiles))
        scenario.max_projectiles = static_cast<std::uint32_t>(*most);
    std::vector<Keys> walls = keys.tables("wall");
    std::vector<Keys> targets = keys.tables("target");
    std::vector<Keys> crowds = keys.tables("crowd");
    std::vector<Keys> guns = keys.tables("gun");
    std::vector<Keys> clouds = keys.tables("cloud");
    std::vector<Keys> rigs = keys.tables("rig");
    std::vector<Keys> levels = keys.tables("level");
    std::vector<Keys> materials = keys.tables("material");
    scenario.save_at = keys.numbers("save_at", 0, 1000);
    keys.finish({"tick_rate", "duration"});
    expect_at_most(most_colliders, crowds, "crowds");
    expect_at_most(most_projectiles, clouds, "clouds");
    if (scenario.max_projectiles) expect_at_most(*scenario.max_projectiles, clouds, "clouds, by max_projectiles,");
    if (guns.size() + clouds.size() > most_guns_and_clouds) keys.fail("gun", "there are over 65,535 guns and clouds");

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
