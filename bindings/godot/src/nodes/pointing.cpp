#include "nodes/pointing.hpp"

#include <cmath>
#include <numbers>

namespace deadeye::godot {

Frame<Vec3> looking_along(const Vec3& direction, const Vec3& up, const Vec3& right) {
    const Vec3 across = cross(direction, up);
    const Vec3 x = length(across) > 1e-6 ? normalized(across) : normalized(right - direction * dot(right, direction));
    return {.axes = {x, cross(x, direction), -direction}};
}

Frame<Vec3> squared_up(const Frame<Vec3>& frame) {
    return looking_along(normalized(frame.forward()), normalized(frame.axes[1]), frame.axes[0]);
}

Frame<Vec2> squared_up(const Frame<Vec2>& frame) {
    const Vec2 x = normalized(frame.forward());
    return {.axes = {x, perpendicular(x)}};
}

// The turn is worked out in the frame of the node's parent, where it is a plain rotation however that is stretched or
// mirrored.
template <Vector V>
void point_along(const Object& node, const Object& pointer, const Frame<V>& wanted) {
    const auto local = node.call<Frame<V>>("get_transform"_name);
    const Frame<V> global = global_frame<V>(node);
    if (local.determinant() == 0 || global.determinant() == 0) return;
    const Frame<V> to_parent = local * inverse(global);
    const Frame<V> turn = squared_up(to_parent * wanted) * inverse(squared_up(to_parent * global_frame<V>(pointer)));

    // Only the rotation is set. Setting the transform would round the scale anew at every tick.
    if constexpr (is_3d<V>) {
        const auto scale = node.call<V>("get_scale"_name);
        const Frame<V> rotation{.axes = {local.axes[0] / scale.x, local.axes[1] / scale.y, local.axes[2] / scale.z}};
        const std::optional<SplitFrame<V>> turned = split(turn * rotation);
        if (!turned) return;
        const Quat& q = turned->rigid.rotation;
        const std::array<Variant, 4> parts{q.x, q.y, q.z, q.w};
        node.set("quaternion"_name, Variant::construct(GDEXTENSION_VARIANT_TYPE_QUATERNION, parts));
    } else {
        const double angle = node.call<double>("get_rotation"_name) + std::atan2(turn.axes[0].y, turn.axes[0].x);
        node.call("set_rotation"_name, std::remainder(angle, 2 * std::numbers::pi));
    }
}

template void point_along(const Object&, const Object&, const Frame<Vec2>&);
template void point_along(const Object&, const Object&, const Frame<Vec3>&);

}  // namespace deadeye::godot
