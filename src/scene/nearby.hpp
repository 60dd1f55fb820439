#pragma once

// Asks the scene's trees for the objects near a sweep or a point.

#include "scene/limits.hpp"
#include "scene/scene_core.hpp"
#include "scene/tree_walk.hpp"

namespace deadeye::detail {

/// Calls `visit(slot)` for the objects of a tree that a sweep may meet by the fraction `limit`, which a visit may
/// lower.
template <class Visit>
DEADEYE_INLINE void for_each_near(const DynamicTree& tree, const Sweep& sweep, const double& limit,
                                  const Visit& visit) {
    if (tree.is_empty() || limit < 0) return;
    // A lone level is the usual case, and its own tree will test its box.
    if (tree.size() == 1) return visit(tree.only_item());
    const double rounding = cull_rounding * max_norm(sweep.from);
    walk_tree(tree.nodes(), tree.root(), TreeRay(sweep.from - tree.origin(), sweep.move, sweep.radius + rounding),
              limit, visit);
}

/// Returns the sweep, widened to meet the boxes of all the movers that it would meet during a time slice.
inline Sweep allowing_for_drift(const ObjectIndex& index, Sweep sweep, const TimeSlice& slice) {
    if (!slice.is_past) sweep.radius += index.drift(slice.end) + index.fastest() * time_slack;
    return sweep;
}

/// Calls `visit(slot)` once for each object that may be within `radius` of a point.
inline void for_each_around(const ObjectIndex& index, const Vec3& point, double radius, const TimeSlice& slice,
                            FunctionRef<void(Slot)> visit) {
    // This radius reaches everything that is in range, and unlike infinity it is safe in the tree's arithmetic.
    const Sweep ball{point, {}, min(radius, 4 * largest_size)};
    constexpr double no_distance = 0;
    for (const Slot slot : index.planes()) visit(slot);
    for (const DynamicTree* tree : {&index.still_tree(), &index.moving_tree()})
        for_each_near(*tree, allowing_for_drift(index, ball, slice), no_distance, visit);
}

}  // namespace deadeye::detail
