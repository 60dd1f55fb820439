#include "cli/support/scenario_projectile.hpp"

#include <cmath>
#include <set>

#include "cli/support/input.hpp"
#include "cli/support/units.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

void read_flight(Keys& keys, Flight& flight) {
    keys.read("gravity", flight.gravity);
    keys.read("wind", flight.wind);
    keys.read("drag", flight.drag);
    keys.read("damping", flight.damping);
    keys.read("engine", flight.engine,
              {"exact", "godot", "physx", "unity", "jolt", "box2d2", "box2d3", "bullet", "torque", "rapier", "havok",
               "phaser", "unreal", "source"});
    keys.read("tick_rate", flight.tick_rate);
    keys.read("max_speed", flight.max_speed);
    keys.read("thrust", flight.thrust);
    flight.substeps = static_cast<int>(keys.whole("substeps", 64).value_or(1));
}

void read_contacts(Keys& keys, ProjectileType& type) {
    keys.read("radius", type.radius);
    keys.read("arming_delay", type.arming_delay);
    keys.read("mask", type.mask);
    type.ricochet_angle = keys.number("ricochet_angle", 0, 90).value_or(0) * degree;
    keys.read("ricochets", type.ricochets);
    if (const std::optional<double> restitution = keys.number("restitution", 0, 1)) {
        type.restitution = *restitution;
        // Beside a ricochet angle it is for the ricochets, and steeper shots still stop.
        if (type.ricochet_angle == 0) type.bounces = UINT16_MAX;
    }
    keys.read("bounces", type.bounces);
    keys.read("friction", type.friction);
    keys.read("pierce", type.pierce);
    keys.read("penetration", type.penetration);
    keys.read("sticks_to_walls", type.sticks_to_walls);
    keys.read("sticks_to_targets", type.sticks_to_targets);
    keys.read("bounces_off_targets", type.bounces_off_targets);
    keys.read("fuse_radius", type.fuse_radius);
    keys.read("hits_owner", type.hits_owner);
    keys.read("hits_from_inside", type.hits_from_inside);
    keys.read("tolerance", type.tolerance);
}

void read_steering(Keys& keys, ProjectileType& type) {
    keys.read("turn_rate", type.turn_rate, degree);
    keys.read("guidance", type.guidance, {"pursuit", "lead"});
    type.lock_cone = keys.number("lock_cone", 0, 180).value_or(180) * degree;
    keys.read("homing_delay", type.homing_delay);
    const Vec3 axis = keys.direction("curve_axis").value_or(Vec3{0, 0, 1});
    type.curve = axis * (keys.number("curve", -1e6, 1e6).value_or(0) * degree);
}

ScenarioMaterial read_material(Keys& keys) {
    ScenarioMaterial read;
    Material& material = read.material;
    material.restitution = keys.number("restitution", 0, 1);
    material.friction = keys.number("friction", 0);
    keys.read("resistance", material.resistance);
    material.sheet_thickness = keys.number("sheet_thickness", 0).value_or(0);
    material.ricochet_angle = keys.number("ricochet_angle", 0, 90).value_or(90) * degree;
    if (keys.has("sticks")) keys.read("sticks", material.sticks.emplace());
    if (keys.has("reaction"))
        keys.read("reaction", read.reaction.emplace(), {"ignore", "stop", "bounce", "pass", "stick"});
    read.one_way = keys.direction("one_way");
    return read;
}

}  // namespace

std::uint16_t read_type(Keys& keys, Scenario& scenario, const Flight& world) {
    ProjectileType type{.flight = world};
    read_flight(keys, type.flight);
    keys.read("lifetime", type.lifetime);
    read_contacts(keys, type);
    read_steering(keys, type);
    std::vector<SpeedKey> speed_curve;
    for (const Vec2& key : keys.pairs("speed_curve")) speed_curve.push_back({key.x, key.y});

    scenario.types.push_back(type);
    scenario.speed_curves.push_back(speed_curve);
    type.speed_curve = speed_curve;
    const Status status = World::create({.types = {&type, 1}, .max_projectiles = 0, .max_colliders = 0}).status;
    keys.expect_ok(status, status == Status::bad_speed_curve ? "speed_curve" : "projectile");
    return static_cast<std::uint16_t>(scenario.types.size() - 1);
}

ChangeInFlight read_change(Keys& keys) {
    ChangeInFlight read{.after = keys.number("after", 0).value_or(0), .velocity = keys.vector("velocity")};
    read.change.lifetime = keys.number("lifetime", 0, INFINITY);
    if (keys.has("mask")) keys.read("mask", read.change.mask.emplace());
    if (keys.has("owner")) keys.read("owner", read.change.owner.emplace());
    keys.finish({"after"});
    return read;
}

void read_materials(std::vector<Keys>& tables, Scenario& scenario) {
    const std::vector<std::string> used = scenario.materials.all();
    std::set<MaterialId> described;
    for (Keys& keys : tables) {
        const std::string name = keys.text("name").value_or("");
        const ScenarioMaterial material = read_material(keys);
        keys.finish({"name"});
        const MaterialId id = scenario.materials.id_of(name);
        if (!described.insert(id).second) keys.fail("name", "another [[material]] has the same name");
        if (id >= used.size()) {
            const std::string hint =
                used.size() > 1 ? "; the nearest is " + lab::in_quotes(lab::nearest(name, used)) : "";
            warn(keys.message("name", "no level, wall, target or part is of this material" + hint));
        }
        scenario.surfaces.resize(std::max<std::size_t>(scenario.surfaces.size(), id + 1U));
        scenario.surfaces[id] = material;
    }
    for (Keys& keys : tables) {
        const std::string name = *keys.text("name");
        for (std::size_t id = 1; id < used.size(); ++id) {
            if (!described.contains(static_cast<MaterialId>(id)) && lab::folded(used[id]) == lab::folded(name))
                warn(keys.message("name", lab::in_quotes(used[id]) + " is another material, because case counts"));
        }
    }
}

}  // namespace deadeye::cli
