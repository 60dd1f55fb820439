#pragma once

// Turning nodes to face a direction, under parents that may be stretched or mirrored.

#include "engine/tree.hpp"

namespace deadeye::godot {

/// The axes of a node that faces a direction, and is as upright as it can be. `right` serves if that is straight up.
Frame<Vec3> looking_along(const Vec3& direction, const Vec3& up, const Vec3& right);

/// Axes of length 1, at right angles and not mirrored, that face as a frame does and have its up as nearly as they can.
Frame<Vec3> squared_up(const Frame<Vec3>& frame);
Frame<Vec2> squared_up(const Frame<Vec2>& frame);

/// Turns `node` until `pointer`, which is that node or is below it, faces as the global axes `wanted` do.
template <Vector V>
void point_along(const Object& node, const Object& pointer, const Frame<V>& wanted);

}  // namespace deadeye::godot
