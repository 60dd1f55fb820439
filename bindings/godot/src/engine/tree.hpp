#pragma once

// What the add-on asks of the scene tree and the project, in 2D and 3D alike.

#include <vector>

#include "engine/object.hpp"

namespace deadeye::godot {

using NodeRef = Ref<Builtin<"Node">>;
/// A Node2D or a Node3D.
template <Vector V>
using SpatialRef = Ref<std::conditional_t<is_3d<V>, Builtin<"Node3D">, Builtin<"Node2D">>>;
template <Vector V>
inline constexpr const char* spatial_class = by_dimension<V>("Node2D", "Node3D");
template <Vector V>
inline constexpr const char* collision_object_class = by_dimension<V>("CollisionObject2D", "CollisionObject3D");

inline bool is_in_editor() {
    static const bool answer = Object::singleton("Engine"_name).call<bool>("is_editor_hint"_name);
    return answer;
}
inline double ticks_per_second() {
    return Object::singleton("Engine"_name).call<double>("get_physics_ticks_per_second"_name);
}

inline bool is_in_tree(const Object& node) { return node.call<bool>("is_inside_tree"_name); }
inline Object parent_of(const Object& node) { return node.call<Object>("get_parent"_name); }
inline std::vector<Object> children_of(const Object& node) { return items_of<Object>(node.call("get_children"_name)); }

/// The node itself or its nearest ancestor that passes a test; or none.
template <class Test>
Object nearest_upwards(Object node, const Test& test) {
    while (node && !test(node)) node = parent_of(node);
    return node;
}

/// Visits a node and all below it, in the tree's order.
template <class Visit>
void for_each_below(const Object& node, const Visit& visit) {
    visit(node);
    for (const Object& child : children_of(node)) for_each_below(child, visit);
}

/// Adds a child that is not saved with the scene, and that scripts do not see among its parent's children.
inline void add_hidden_child(const Object& parent, const Object& child) {
    constexpr int at_the_back = 2;  // Node.INTERNAL_MODE_BACK
    parent.call("add_child"_name, child, false, at_the_back);
}

/// The node must be in the tree.
template <Vector V>
Frame<V> global_frame(const Object& node) {
    return node.call<Frame<V>>("get_global_transform"_name);
}

/// Gives a node these axes in the world, which are of length 1. It keeps its place and its scale.
void set_global_axes(const Object& node, const Frame<Vec2>& turn);
void set_global_axes(const Object& node, const Frame<Vec3>& turn);

/// The node's frame without its scale. Absent if that has an axis of no length, or is not finite.
template <Vector V>
std::optional<Frame<V>> global_rigid_frame(const Object& node) {
    const std::optional<SplitFrame<V>> parts = split(global_frame<V>(node));
    return parts ? std::optional(frame_of(parts->rigid)) : std::nullopt;
}

/// The World2D or World3D that a node is in: its physics space, which has one DeadeyeWorld. None outside the tree.
template <Vector V>
Object physics_world_of(const Object& node) {
    const auto viewport = node.call<Object>("get_viewport"_name);
    return viewport.call<Object>(is_3d<V> ? "find_world_3d"_name : "find_world_2d"_name);
}

template <Vector V>
Object physics_server() {
    return Object::singleton(is_3d<V> ? "PhysicsServer3D"_name : "PhysicsServer2D"_name);
}

/// What a physics space does to the bodies in it, outside any area.
template <Vector V>
struct Atmosphere {
    V gravity{};
    double linear_damp = 0;
};

/// The project's settings, or what a script has since given the node's space.
template <Vector V>
Atmosphere<V> atmosphere_at(const Object& node);

}  // namespace deadeye::godot
