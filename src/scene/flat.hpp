#pragma once

// 2D runs on the 3D core with z = 0. C++ says so by its types; the bindings, whose types are all 3D, by a flag.

#include "deadeye/scene.hpp"
#include "scene/scene_core.hpp"

namespace deadeye::detail {

/// A 2D shape's extent in 3D. A rectangle becomes a box so deep that its nearest face is always a side.
inline Vec3 solid_extent(Shape shape, const Vec2& extent) {
    return {extent.x, extent.y, shape == Shape::box ? abs(extent.x) + abs(extent.y) : 0};
}

template <Vector V>
bool is_flat(const BasicScene<V>& scene) {
    return V::dimensions == 2 || (scene.core() && scene.core()->is_flat());
}

}  // namespace deadeye::detail
