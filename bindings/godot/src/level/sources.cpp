#include "level/sources.hpp"

#include "engine/tree.hpp"
#include "level/csg.hpp"
#include "level/maps.hpp"
#include "nodes/hit_box.hpp"

namespace deadeye::godot {
namespace {

struct ClassSource {
    const char* class_name;
    Source source;
};

/// A class comes before its ancestors.
template <Vector V>
std::vector<ClassSource> class_sources() {
    if constexpr (is_3d<V>) {
        return {{"AnimatableBody3D", Source::animatable_body},
                {"StaticBody3D", Source::static_body},
                {"PhysicalBone3D", Source::bone},
                {"PhysicsBody3D", Source::moving_body},
                {"Area3D", Source::area},
                {"CollisionShape3D", Source::shape},
                {"CollisionPolygon3D", Source::shape},
                {HitBoxNode<V>::class_name, Source::hit_box},
                {"CSGShape3D", Source::csg},
                {"GridMap", Source::map},
                {"SoftBody3D", Source::unsupported},
                {"MeshInstance3D", Source::mesh}};
    } else {
        return {{"AnimatableBody2D", Source::animatable_body},
                {"StaticBody2D", Source::static_body},
                {"PhysicalBone2D", Source::bone},
                {"PhysicsBody2D", Source::moving_body},
                {"Area2D", Source::area},
                {"CollisionShape2D", Source::shape},
                {"CollisionPolygon2D", Source::shape},
                {HitBoxNode<V>::class_name, Source::hit_box},
                {"TileMapLayer", Source::map},
                {"TileMap", Source::unsupported},
                {"MeshInstance2D", Source::mesh},
                {"Polygon2D", Source::mesh}};
    }
}

bool is_collision_object(Source source) { return source >= Source::static_body && source <= Source::area; }

/// Whether a node's process mode is disabled, as it is for one that waits in a pool. A body may choose to stay in its
/// space all the same.
template <Vector V>
bool is_put_away(const Object& node, Source source) {
    if (is_collision_object(source)) {
        const Name& get_space = source == Source::area ? "area_get_space"_name : "body_get_space"_name;
        return !physics_server<V>().call(get_space, node.call("get_rid"_name)).is_true();
    }
    // Of Node.ProcessMode.
    constexpr int inherited = 0;
    constexpr int disabled = 4;
    const auto mode_of = [](const Object& one) { return one.call<int>("get_process_mode"_name); };
    return mode_of(nearest_upwards(node, [&](const Object& above) { return mode_of(above) != inherited; })) == disabled;
}

/// Calls `visit(owner, shape)` for each shape of a collision object. An owner is the engine's number for a shape node.
template <class Visit>
void for_each_shape(const Object& node, const Visit& visit) {
    const Variant owners = node.call("get_shape_owners"_name);
    for (const std::int32_t owner : packed_items<std::int32_t>(owners)) {
        const auto count = node.call<std::int64_t>("shape_owner_get_shape_count"_name, owner);
        for (std::int64_t i = 0; i < count; ++i)
            visit(owner, node.call<Object>("shape_owner_get_shape"_name, owner, i));
    }
}

bool has_csg_collision(const Object& node) {
    return node.get<bool>("use_collision"_name) && node.call<bool>("is_root_shape"_name);
}

/// The node's own, or else that of the nearest ancestor which has one.
Object material_of(const Object& node) {
    for (const Name* property : {&"physics_material_override"_name, &"physics_material"_name}) {
        auto material = node.get<Object>(*property);
        if (material.native<MaterialResource>() != nullptr) return material;
    }
    const auto has_one = [](const Object& holder) { return static_cast<bool>(material_in_metadata(holder)); };
    return material_in_metadata(nearest_upwards(node, has_one));
}

Object material_of_part(const Object& part, const Object& shape) {
    const Object own = material_in_metadata(part);
    return own ? own : material_in_metadata(shape);
}

}  // namespace

template <Vector V>
Source source_of(const Object& node) {
    static std::unordered_map<std::string, Source> known;
    const auto [entry, is_new] = known.try_emplace(node.call<std::string>("get_class"_name), Source::none);
    if (!is_new) return entry->second;
    const std::vector<ClassSource> sources = class_sources<V>();
    const auto found = std::ranges::find_if(sources, [&](const ClassSource& one) { return node.is_a(one.class_name); });
    if (found != sources.end()) entry->second = found->source;
    return entry->second;
}

Role role_of(const Object& node, Source source, bool has_hit_boxes, const LevelOptions& options) {
    std::optional<Role> chosen;
    bool takes_meshes = false;
    for (Object above = node; above; above = parent_of(above)) {
        const auto is_in = [&](const char* name) { return above.call<bool>("is_in_group"_name, name); };
        if (!above.call("get_groups"_name).is_true()) continue;
        if (is_in(group::ignored)) return Role::left_out;
        takes_meshes = takes_meshes || is_in(group::meshes);
        // An area that only watches for something is common, so one must be in a group itself.
        if (chosen || (source == Source::area && above != node)) continue;
        if (is_in(group::targets)) chosen = Role::target;
        if (is_in(group::walls)) chosen = Role::wall;
    }

    if (has_hit_boxes) return Role::target;
    switch (source) {
        case Source::static_body:
        case Source::animatable_body:
        case Source::csg:
        case Source::map:
        case Source::unsupported: return chosen.value_or(Role::wall);
        case Source::moving_body:
        case Source::bone: return chosen.value_or(Role::target);
        case Source::area: return chosen.value_or(options.collides_with_areas ? Role::target : Role::left_out);
        case Source::mesh: return takes_meshes ? chosen.value_or(Role::wall) : Role::left_out;
        default: return Role::left_out;
    }
}

template <Vector V>
Object body_of_hit_box(const Object& node) {
    if (const HitBoxNode<V>* const box = node.native<HitBoxNode<V>>()) return box->body();
    if (source_of<V>(node) != Source::area || role_of(node, Source::area, false, {}) != Role::target) return {};
    return nearest_upwards(node, [](const Object& above) { return source_of<V>(above) == Source::moving_body; });
}

template <Vector V>
Fingerprint fingerprint_of(const Object& node, Source source, std::span<const Object> hit_boxes) {
    Fingerprint print;
    const auto mix = [&](std::uint64_t value) {
        constexpr std::uint64_t odd_multiplier = 0x9E3779B97F4A7C15;
        print.hash = (print.hash + value + 1) * odd_multiplier;
    };
    const auto mix_properties = [&](std::initializer_list<const Name*> properties) {
        for (const Name* property : properties) mix(node.get(*property).hash());
    };

    if (is_collision_object(source)) {
        mix(is_put_away<V>(node, source) ? 1 : 0);
        mix(node.call<std::uint32_t>("get_collision_layer"_name));
        print.cost = 0;
        for_each_shape(node, [&](std::int32_t owner, const Object& shape) {
            mix(shape.id());
            mix(node.call("is_shape_owner_disabled"_name, owner).hash());
            mix(node.call("shape_owner_get_transform"_name, owner).hash());
            ++print.cost;
        });
        print.cost = std::max<std::size_t>(print.cost, 1);
    } else if (source == Source::csg && has_csg_collision(node)) {
        mix_properties({&"collision_layer"_name});
        // Each rebuild makes a new mesh, but often at the same address, which is all that its hash tells.
        for (const Object& mesh : items_of<Object>(node.call("get_meshes"_name))) mix(mesh.id());
    } else if (source == Source::map) {
        if constexpr (is_3d<V>) {
            mix_properties({&"collision_layer"_name, &"cell_size"_name, &"cell_scale"_name, &"cell_center_x"_name,
                            &"cell_center_y"_name, &"cell_center_z"_name});
            mix(node.get<Object>("mesh_library"_name).id());
        } else {
            mix_properties({&"enabled"_name, &"collision_enabled"_name});
            const auto tile_set = node.get<Object>("tile_set"_name);
            mix(tile_set.id());
            const auto layers = tile_set.call<std::int64_t>("get_physics_layers_count"_name);
            for (std::int64_t layer = 0; layer < layers; ++layer)
                mix(tile_set.call<std::uint32_t>("get_physics_layer_collision_layer"_name, layer));
        }
        const Variant cells =
            is_3d<V> ? node.get("data"_name).call("get"_name, "cells") : node.get("tile_map_data"_name);
        mix(cells.hash());
        // A GridMap has 3 numbers for a cell, and a TileMapLayer 12 bytes. Eight cells take as long as a shape.
        print.cost += cells.size() / by_dimension<V>(12U, 3U) / 8;
    } else if (source == Source::mesh) {
        mix(node.get<Object>("mesh"_name).id());
        mix_properties({&"polygon"_name, &"offset"_name});
    }
    if (!hit_boxes.empty() && !is_collision_object(source)) mix(is_put_away<V>(node, source) ? 1 : 0);
    // The add-on's own hit boxes tell of their changes.
    for (const Object& box : hit_boxes) {
        if (box.native<HitBoxNode<V>>() != nullptr) continue;
        const Fingerprint of_area = fingerprint_of<V>(box, Source::area, {});
        mix(of_area.hash);
        print.cost += of_area.cost;
    }
    return print;
}

template <Vector V>
std::vector<Solid<V>> SolidReader<V>::read(const Object& node, Source source, std::span<const Object> hit_boxes,
                                           const LevelOptions& options) {
    std::vector<Solid<V>> solids =
        hit_boxes.empty() ? read_shapes(node, source, options.mesh_layer) : read_hit_boxes(node, source, hit_boxes);
    std::erase_if(solids, [](const Solid<V>& solid) { return !solid.form; });
    const MaterialId material = solids.empty() ? 0 : catalog_.material_id(material_of(node));
    for (Solid<V>& solid : solids) {
        solid.layers &= options.collision_mask;
        if (solid.material == 0) solid.material = material;
    }
    return solids;
}

template <Vector V>
std::vector<Solid<V>> SolidReader<V>::read_shapes(const Object& node, Source source, std::uint32_t mesh_layer) {
    if (is_collision_object(source)) return read_collision_object(node, source);
    if (source == Source::mesh) return {{.form = read_mesh(node), .part = node, .layers = mesh_layer}};
    if (source == Source::csg && has_csg_collision(node)) {
        const Object mesh = csg_mesh_with_materials(node);
        return {{.form = mesh ? std::make_shared<Form<V>>(shapes_.read_mesh(mesh, {}))
                              : shapes_.form_of(node.call<Object>("bake_collision_shape"_name), node),
                 .part = node,
                 .layers = node.get<std::uint32_t>("collision_layer"_name)}};
    }
    if (source == Source::map) {
        if constexpr (is_3d<V>)
            return grid_map_solids(node, shapes_);
        else
            return tile_map_solids(node, catalog_);
    }
    if (source == Source::unsupported) {
        warn_once(node, std::string("this kind of node is not supported, so shots pass through it. ") +
                            by_dimension<V>("Use TileMapLayer nodes, or put it", "Put it") + " in the group " +
                            group::ignored + ".");
    }
    return {};
}

template <Vector V>
std::vector<Solid<V>> SolidReader<V>::read_collision_object(const Object& node, Source source) {
    const auto layers = is_put_away<V>(node, source) ? 0 : node.call<std::uint32_t>("get_collision_layer"_name);
    std::vector<Solid<V>> solids;
    for_each_shape(node, [&](std::int32_t owner, const Object& shape) {
        const auto part = node.call<Object>("shape_owner_get_owner"_name, owner);
        if (part.call<bool>("is_in_group"_name, group::ignored)) return;
        const bool is_polygon = part.is_a(by_dimension<V>("CollisionPolygon2D", "CollisionPolygon3D"));
        if (is_polygon && !solids.empty() && solids.back().part == part) return;
        solids.push_back({.form = is_polygon ? std::make_shared<Form<V>>(collision_polygon_faces<V>(part))
                                             : shapes_.form_of(shape, part),
                          .frame = node.call<Frame<V>>("shape_owner_get_transform"_name, owner),
                          .part = part,
                          .layers = node.call<bool>("is_shape_owner_disabled"_name, owner) ? 0 : layers,
                          .material = catalog_.material_id(material_of_part(part, shape))});
    });
    return solids;
}

template <Vector V>
std::vector<Solid<V>> SolidReader<V>::read_hit_boxes(const Object& node, Source source,
                                                     std::span<const Object> hit_boxes) {
    const auto body_layers = is_collision_object(source) ? node.call<std::uint32_t>("get_collision_layer"_name) : 1;
    const bool is_away = is_put_away<V>(node, source);
    std::vector<Solid<V>> solids;
    for (const Object& part : hit_boxes) {
        const HitBoxNode<V>* const box = part.native<HitBoxNode<V>>();
        if (box == nullptr) {
            for (Solid<V>& solid : read_collision_object(part, Source::area)) {
                solid.part = part;
                solid.is_hit_box = true;
                if (solid.material == 0) solid.material = catalog_.material_id(material_in_metadata(part));
                solids.push_back(std::move(solid));
            }
            continue;
        }
        // The editor shows these in its scene dock.
        if (!is_in_editor()) {
            for (const std::string& problem : box->configuration_warnings()) warn_once(part, problem);
        }
        solids.push_back({.form = box->is_usable() ? shapes_.form_of(box->shape(), part) : nullptr,
                          .part = part,
                          .is_hit_box = true,
                          .layers = is_away ? 0 : box->layers(body_layers),
                          .material = catalog_.material_id(box->material() ? box->material()
                                                                           : material_of_part(part, box->shape()))});
    }
    return solids;
}

template <Vector V>
std::shared_ptr<const Form<V>> SolidReader<V>::read_mesh(const Object& node) {
    if constexpr (!is_3d<V>) {
        if (node.is_a("Polygon2D")) {
            auto corners = node.get<std::vector<Vec2>>("polygon"_name);
            corners.resize(corners.size() -
                           std::min(corners.size(), node.get<std::size_t>("internal_vertex_count"_name)));
            Faces<Vec2> faces;
            faces.append(outline(std::move(corners)), {.origin = node.get<Vec2>("offset"_name)});
            return std::make_shared<Form<V>>(std::move(faces));
        }
    }
    return shapes_.form_of_instance(node);
}

template Source source_of<Vec2>(const Object&);
template Source source_of<Vec3>(const Object&);
template Fingerprint fingerprint_of<Vec2>(const Object&, Source, std::span<const Object>);
template Fingerprint fingerprint_of<Vec3>(const Object&, Source, std::span<const Object>);
template Object body_of_hit_box<Vec2>(const Object&);
template Object body_of_hit_box<Vec3>(const Object&);
template class SolidReader<Vec2>;
template class SolidReader<Vec3>;

}  // namespace deadeye::godot
