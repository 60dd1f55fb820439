#include "level/csg.hpp"

#include "engine/tree.hpp"
#include "level/shapes.hpp"

namespace deadeye::godot {
namespace {

/// The nodes that the engine combines into this one.
std::vector<Object> operands_of(const Object& node) {
    std::vector<Object> children = children_of(node);
    std::erase_if(children,
                  [](const Object& child) { return !child.is_a("CSGShape3D") || !child.get<bool>("visible"_name); });
    return children;
}

template <class Test>
bool is_any_below(const Object& node, const Test& test) {
    return std::ranges::any_of(operands_of(node),
                               [&](const Object& operand) { return test(operand) || is_any_below(operand, test); });
}

/// Such a node has no shape outside the scene tree, so it cannot be copied.
bool follows_a_path(const Object& node) {
    constexpr int path_mode = 2;  // CSGPolygon3D.MODE_PATH
    return node.is_a("CSGPolygon3D") && node.get<int>("mode"_name) == path_mode;
}

Object baked_mesh_of(const Object& root) {
    const Variant place_and_mesh = root.call("get_meshes"_name);
    return place_and_mesh.size() == 2 ? place_and_mesh[1].as<Object>() : Object();
}

/// A node of the same shape, with no script, children or collision.
Object bare_copy_of(const Object& node) {
    const Object classes = Object::singleton("ClassDB"_name);
    const Variant class_name = node.call("get_class"_name);
    auto copy = classes.call<Object>("instantiate"_name, class_name);
    const auto take = [&](const Variant& property) {
        copy.call("set"_name, property, node.call("get"_name, property));
    };
    const bool leaves_out_inherited = true;
    const Variant properties = classes.call("class_get_property_list"_name, class_name, leaves_out_inherited);
    for (std::size_t i = 0; i < properties.size(); ++i) take(properties[i].call("get"_name, "name"));
    for (const char* property : {"transform", "operation", "flip_faces"}) take(property);
    return copy;
}

bool has_materials(const Object& mesh) {
    const auto surfaces = mesh.call<std::int64_t>("get_surface_count"_name);
    for (std::int64_t surface = 0; surface < surfaces; ++surface) {
        if (material_in_metadata(mesh.call<Object>("surface_get_material"_name, surface))) return true;
    }
    return false;
}

/// Has a copied node draw in `stand_in` each face whose drawn material has no DeadeyeMaterial in its metadata.
void draw_in_stand_in(const Object& copy, const Object& stand_in) {
    const auto drawn = copy.get<Object>("material"_name);
    // A CSGMesh3D with no material is drawn in those of its mesh's surfaces.
    const Object mesh = !drawn && copy.is_a("CSGMesh3D") ? copy.get<Object>("mesh"_name) : Object();
    if (!mesh || !has_materials(mesh)) {
        if (!material_in_metadata(drawn)) copy.set("material"_name, stand_in);
        return;
    }
    const auto own_mesh = mesh.call<Object>("duplicate"_name);
    const auto surfaces = own_mesh.call<std::int64_t>("get_surface_count"_name);
    for (std::int64_t surface = 0; surface < surfaces; ++surface) {
        if (!material_in_metadata(own_mesh.call<Object>("surface_get_material"_name, surface)))
            own_mesh.call("surface_set_material"_name, surface, stand_in);
    }
    copy.set("mesh"_name, own_mesh);
}

/// `stand_in` is the drawn material for the nodes that have none of their own in any metadata; or none.
Object copy_with_stand_ins(const Object& node, const Object& stand_in) {
    Object copy = bare_copy_of(node);
    if (stand_in) draw_in_stand_in(copy, stand_in);
    for (const Object& operand : operands_of(node)) {
        const Object own = material_in_metadata(operand);
        const Object its_stand_in = own ? Object::create("ShaderMaterial") : stand_in;
        if (own) its_stand_in.call("set_meta"_name, material_key, own);
        copy.call("add_child"_name, copy_with_stand_ins(operand, its_stand_in));
    }
    return copy;
}

Object mesh_of_copy(const Object& root) {
    const Object copy = copy_with_stand_ins(root, {});
    copy.set("calculate_tangents"_name, false);
    copy.call("_update_shape"_name);
    Object mesh = baked_mesh_of(copy);
    copy.call("free"_name);
    return mesh;
}

}  // namespace

Object csg_mesh_with_materials(const Object& root) {
    Object mesh = baked_mesh_of(root);
    const auto has_own = [](const Object& node) { return static_cast<bool>(material_in_metadata(node)); };
    if (mesh && is_any_below(root, has_own)) {
        if (!follows_a_path(root) && !is_any_below(root, follows_a_path)) return mesh_of_copy(root);
        warn_once(root, std::string("the ") + material_key +
                            " metadata of the nodes below it is ignored, because a CSGPolygon3D in it follows a path. "
                            "Put that metadata on the materials that they are drawn in.");
    }
    return has_materials(mesh) ? mesh : Object();
}

Object csg_root_of(const Object& node) {
    return nearest_upwards(node, [](const Object& one) { return !parent_of(one).is_a("CSGShape3D"); });
}

}  // namespace deadeye::godot
