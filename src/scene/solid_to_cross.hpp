#pragma once

#include "scene/posed_object.hpp"

namespace deadeye::detail {

/// Returns the solid in which to measure a line's way through a collider. The line is relative to the collider.
///
/// Rounding opens cracks between boxes that are set flush. A line along one is taken to hit them, and must then also
/// have their whole thickness to go through. So a wall that is a box is widened at the sides that the line runs along.
inline Solid solid_to_cross(const PosedObject& posed, const Sweep& line) {
    Solid solid = posed.solid();
    if (solid.shape != Shape::box || !posed.object().collider.wall) return solid;
    const Vec3 move = abs_per_axis(solid.to_local(line.move));
    const double margin = cull_rounding * (max_norm(line.from) + max_norm(posed.position()) + max_norm(solid.extent));
    for (const auto axis : coordinates) {
        if (move.*axis < float_margin * max_norm(move)) solid.extent.*axis += margin;
    }
    return solid;
}

}  // namespace deadeye::detail
