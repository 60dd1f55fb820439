#include "cli/support/scenario_scene.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/support/errors.hpp"
#include "cli/support/units.hpp"

namespace deadeye::cli {
namespace {

Scene trial_scene(std::size_t parts = 0) {
    return *Scene::create({.max_colliders = 1, .max_parts = static_cast<std::uint32_t>(parts), .history = 0});
}

/// The keys that colliders and placed levels share.
template <class Placed>
void read_placement(Keys& keys, Placed& placed) {
    keys.read("id", placed.id);
    keys.read("velocity", placed.velocity);
    keys.read("layers", placed.layers);
    keys.read("rotation", placed.rotation);
}

/// The keys by which a wall or a level does more than keep its velocity.
template <class Placed>
void read_motion(Keys& keys, const Placed& placed, WallMotion motion, Scenario& scenario) {
    motion.start = {placed.position, placed.rotation};
    motion.velocity = placed.velocity;
    motion.turn_rate = keys.number("turn_rate", -1e6, 1e6).value_or(0) * degree;
    motion.axis = keys.direction("axis").value_or(motion.axis);
    motion.pivot = keys.vector("pivot").value_or(placed.position);
    keys.read("move_at", motion.move_at);
    keys.read("remove_at", motion.remove_at);
    if (motion.turn_rate != 0 || motion.move_at > 0 || motion.remove_at < INFINITY) scenario.motions.push_back(motion);
}

/// The keys that targets and a rig's parts share. They are the table's last.
template <class Shaped>
void read_shape(Keys& keys, Shaped& shaped, Scenario& scenario) {
    keys.read("shape", shaped.shape, {"sphere", "capsule", "box"});
    keys.read("position", shaped.position);
    keys.read("radius", shaped.radius);
    keys.read("extent", shaped.extent);
    shaped.material = scenario.materials.id_of(keys.text("material").value_or(""));
    std::vector<std::string> required{"position"};
    if (shaped.shape != Shape::box) required.emplace_back("radius");
    if (shaped.shape != Shape::sphere) required.emplace_back("extent");
    keys.finish(required);
}

void read_part(Keys& keys, ScenarioRig& rig, Scenario& scenario) {
    Swing swing;
    const std::optional<Vec3> pivot = keys.vector("pivot");
    swing.axis = keys.direction("axis").value_or(swing.axis);
    swing.angle = keys.number("swing", -360, 360).value_or(0) * degree;
    swing.period = keys.number("period", 1e-3, 1e9).value_or(swing.period);
    swing.phase = keys.number("phase", 0, 1).value_or(swing.phase);
    const std::string name = keys.text("name").value_or(std::to_string(rig.parts.size()));
    if (std::ranges::count(rig.part_names, name) > 0) keys.fail("name", "another part of this rig has the same name");
    rig.part_names.push_back(name);

    Part part;
    keys.read("rotation", part.rotation);
    keys.read("layers", part.layers);
    read_shape(keys, part, scenario);
    expect_valid(keys, {part.shape, part.position, {}, part.radius, part.extent, part.rotation}, "part");
    swing.pivot = pivot.value_or(part.position);
    part.position -= swing.pivot;
    rig.parts.push_back(part);
    rig.swings.push_back(swing);
}

std::shared_ptr<const LevelModel> read_level_model(const Keys& keys, const PlacedLevel& placed, MaterialNames& names) {
    auto level = std::make_shared<LevelModel>();
    try {
        *level = read_level(placed.path, names);
    } catch (const BadInput& error) {
        keys.fail("file", error.what());
    }
    if (placed.scale == 1) return level;

    // A placement cannot scale a mesh, so the mesh is built again.
    for (Vec3f& vertex : level->vertices) vertex = vec_cast<Vec3f>(vec_cast<Vec3>(vertex) * placed.scale);
    Result<Mesh> mesh = Mesh::create(level->vertices, level->indices, {.materials = level->materials});
    keys.expect_ok(mesh.status, "scale");
    level->mesh = std::move(*mesh);
    return level;
}

}  // namespace

void expect_valid(const Keys& keys, const Collider& collider, const std::string& what) {
    keys.expect_ok(trial_scene().add(collider).status, what);
}

void read_target(Keys& keys, Scenario& scenario) {
    Collider target{.id = static_cast<EntityId>(scenario.colliders.size() + 1)};
    read_placement(keys, target);
    read_shape(keys, target, scenario);
    expect_valid(keys, target, "target");
    scenario.colliders.push_back(target);
}

void read_wall(Keys& keys, Scenario& scenario) {
    const std::optional<Vec3> min = keys.vector("min");
    const std::optional<Vec3> max = keys.vector("max");
    const std::optional<Vec3> point = keys.vector("point");
    const std::optional<Vec3> normal = keys.vector("normal");
    Collider wall =
        normal ? plane_wall(point.value_or(Vec3{}), *normal) : box_wall(min.value_or(Vec3{}), max.value_or(Vec3{}));
    read_placement(keys, wall);
    read_motion(keys, wall, {.index = scenario.colliders.size()}, scenario);
    keys.read("rewinds", wall.rewinds);
    wall.material = scenario.materials.id_of(keys.text("material").value_or(""));
    keys.finish(normal || point ? std::vector<std::string>{"normal"} : std::vector<std::string>{"min", "max"});
    if (normal && (min || max))
        keys.fail("normal", "a wall is a box or a plane; give min and max, or point and normal");
    if (!normal && std::min({wall.extent.x, wall.extent.y, wall.extent.z}) < 0)
        keys.fail("max", "it is below min on an axis; swap them");
    expect_valid(keys, wall, "wall");
    scenario.colliders.push_back(wall);
}

void read_rig(Keys& keys, Scenario& scenario) {
    ScenarioRig rig{.id = static_cast<EntityId>(scenario.colliders.size() + scenario.rigs.size() + 1)};
    keys.read("id", rig.id);
    keys.read("position", rig.position);
    keys.read("velocity", rig.velocity);
    keys.read("rotation", rig.rotation);
    rig.turn_rate = keys.number("turn_rate", -1e6, 1e6).value_or(0) * degree;
    rig.patrol = keys.number("patrol", 1e-3, 1e9);
    std::vector<Keys> parts = keys.tables("part");
    keys.finish({"position"});
    if (parts.empty() || parts.size() > max_rig_parts)
        keys.fail("part", "give a rig 1 to 1,024 parts, each as [[rig.part]]");
    for (Keys& part : parts) read_part(part, rig, scenario);
    keys.expect_ok(trial_scene(parts.size()).add_rig({rig.parts}, {rig.bones_at(0), {}, rig.velocity}).status, "rig");
    scenario.rigs.push_back(std::move(rig));
}

void read_placed_level(Keys& keys, Scenario& scenario, const std::string& scenario_path) {
    PlacedLevel level;
    const std::string file = keys.text("file").value_or("");
    keys.read("position", level.placement.position);
    keys.read("rewinds", level.placement.rewinds);
    level.scale = keys.number("scale", 1e-9, 1e9).value_or(level.scale);
    read_placement(keys, level.placement);
    read_motion(keys, level.placement, {.is_level = true, .index = scenario.levels.size()}, scenario);
    keys.finish({"file"});

    const std::filesystem::path folder = std::filesystem::path(scenario_path).parent_path();
    level.path = ((folder.empty() && file == "-" ? "." : folder) / file).string();
    const auto same = std::ranges::find_if(scenario.levels, [&](const PlacedLevel& other) {
        return other.path == level.path && other.scale == level.scale;
    });
    level.model = same != scenario.levels.end() ? same->model : read_level_model(keys, level, scenario.materials);
    keys.expect_ok(trial_scene().add_mesh(level.model->mesh, level.placement).status, "level");
    scenario.levels.push_back(std::move(level));
}

}  // namespace deadeye::cli
