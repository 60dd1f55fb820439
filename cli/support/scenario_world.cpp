// Sizes and creates the world that a scenario needs.

#include <algorithm>
#include <cmath>

#include "cli/support/errors.hpp"
#include "cli/support/scenario.hpp"

namespace deadeye::cli {
namespace {

// Guns get no more room than this unless max_projectiles asks for it, as most shots end long before their lifetime.
constexpr double most_usual_in_flight = 1e6;
// The ticks of history that a world can keep.
constexpr double least_history = 4;
constexpr double most_history = 4096;

/// The most shots that a gun can fire in so many seconds.
double most_shots(const Gun& gun, double seconds) {
    const Weapon& weapon = gun.weapon;
    const bool is_limited = weapon.reserve != unlimited && weapon.ammo_per_shot > 0;
    double interval = weapon.interval;
    for (const Vec2& change : gun.intervals) interval = std::min(interval, change.y);
    return std::min(seconds / interval + 1,
                    is_limited ? static_cast<double>(weapon.reserve) + weapon.magazine : INFINITY);
}

/// The capacities and the clock.
WorldOptions options_for(const Scenario& scenario) {
    auto in_flight = static_cast<double>(scenario.projectiles.size());
    bool rewinds = false;
    for (const Gun& gun : scenario.guns) {
        double lifetime = scenario.types[gun.weapon.projectile_type].lifetime;
        for (const ChangeInFlight& c : gun.changes) lifetime = std::max(lifetime, c.change.lifetime.value_or(0));
        in_flight +=
            gun.weapon.pellets * most_shots(gun, std::min(lifetime, scenario.duration) + 2 / scenario.tick_rate);
        // A blast is judged at its own moment, which is past by the end of its tick.
        rewinds = rewinds || gun.latency > 0 || gun.blast_radius.has_value();
    }
    const double history =
        rewinds ? std::clamp(scenario.max_rewind * scenario.tick_rate + 2, least_history, most_history) : 0;
    std::size_t parts = 0;
    for (const ScenarioRig& rig : scenario.rigs) parts += rig.parts.size();
    const double most_in_flight =
        std::min(in_flight, most_usual_in_flight + static_cast<double>(scenario.projectiles.size()));
    return {.max_projectiles = scenario.max_projectiles.value_or(static_cast<std::uint32_t>(most_in_flight)),
            .max_colliders =
                static_cast<std::uint32_t>(scenario.colliders.size() + scenario.rigs.size() + scenario.levels.size()),
            .history = static_cast<std::uint32_t>(history),
            .max_rewind = scenario.max_rewind,
            .start_time = scenario.start_time,
            .max_parts = static_cast<std::uint32_t>(parts)};
}

ContactRule rule_of(const std::vector<ScenarioMaterial>& surfaces) {
    if (std::ranges::none_of(surfaces, [](const ScenarioMaterial& m) { return m.reaction || m.one_way; })) return {};
    return [&surfaces](const Event& contact, Reaction usual) {
        if (contact.material >= surfaces.size()) return usual;
        const ScenarioMaterial& surface = surfaces[contact.material];
        const bool lets_through = surface.one_way && dot(contact.velocity, *surface.one_way) > 0;
        usual.kind = lets_through ? ReactionKind::ignore : surface.reaction.value_or(usual.kind);
        return usual;
    };
}

}  // namespace

void expect_bounded_work(const Scenario& scenario) {
    constexpr double most_steps = 1e9;
    double pellets = 0;
    for (const Gun& gun : scenario.guns) pellets += gun.weapon.pellets * most_shots(gun, scenario.duration);
    if (pellets > most_steps || scenario.duration * scenario.tick_rate > most_steps)
        throw BadInput("the scenario has over 10^9 pellets or ticks; shorten its duration");
}

World world_for(const Scenario& scenario) {
    std::vector<ProjectileType> types = scenario.types;
    for (std::size_t i = 0; i < scenario.speed_curves.size(); ++i) types[i].speed_curve = scenario.speed_curves[i];
    std::vector<Material> materials(scenario.surfaces.size());
    std::ranges::transform(scenario.surfaces, materials.begin(), &ScenarioMaterial::material);

    WorldOptions options = options_for(scenario);
    options.types = types;
    options.materials = materials;
    options.contact_rule = rule_of(scenario.surfaces);
    Result<World> world = World::create(options);
    expect_ok(world.status, "the scenario");
    return std::move(*world);
}

}  // namespace deadeye::cli
