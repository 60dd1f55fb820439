#include "engine/tree.hpp"

namespace deadeye::godot {

void set_global_axes(const Object& node, const Frame<Vec2>& turn) {
    node.call("set_global_rotation"_name, std::atan2(turn.axes[0].y, turn.axes[0].x));
}

// Through its own quaternion. Setting the global transform would round the scale anew at every tick.
void set_global_axes(const Object& node, const Frame<Vec3>& turn) {
    const auto parent = node.call<Object>("get_parent_node_3d"_name);
    const std::optional<Frame<Vec3>> above = parent ? global_rigid_frame<Vec3>(parent) : Frame<Vec3>{};
    const std::optional<SplitFrame<Vec3>> local = above ? split(inverse(*above) * turn) : std::nullopt;
    if (!local) return;
    const Quat& q = local->rigid.rotation;
    const std::array<Variant, 4> parts{q.x, q.y, q.z, q.w};
    node.set("quaternion"_name, Variant::construct(GDEXTENSION_VARIANT_TYPE_QUATERNION, parts));
}

template <Vector V>
Atmosphere<V> atmosphere_at(const Object& node) {
    const Object world = physics_world_of<V>(node);
    // The editor's own space does not follow the project's settings.
    if (!world || is_in_editor()) {
        const auto setting = [](const char* name) {
            const std::string section = by_dimension<V>("physics/2d/", "physics/3d/");
            return Object::singleton("ProjectSettings"_name).call("get_setting_with_override"_name, section + name);
        };
        const Variant direction = setting("default_gravity_vector");
        const Variant strength = setting("default_gravity");
        const Variant damp = setting("default_linear_damp");
        return {direction.as<V>() * strength.as<double>(), damp.as<double>()};
    }

    // The physics servers' AreaParameter.
    constexpr int gravity = 1;
    constexpr int gravity_vector = 2;
    constexpr int linear_damp = 6;
    const Object server = physics_server<V>();
    const Variant space = world.call("get_space"_name);
    return {server.call<V>("area_get_param"_name, space, gravity_vector) *
                server.call<double>("area_get_param"_name, space, gravity),
            server.call<double>("area_get_param"_name, space, linear_damp)};
}

template Atmosphere<Vec2> atmosphere_at(const Object&);
template Atmosphere<Vec3> atmosphere_at(const Object&);

}  // namespace deadeye::godot
