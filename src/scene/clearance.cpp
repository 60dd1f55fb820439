#include "scene/clearance.hpp"

#include "scene/mesh_sweep.hpp"
#include "scene/posed_object.hpp"

namespace deadeye::detail {
namespace {

/// Returns a distance that is wider than all the allowances for rounding that an exact test makes.
double rounding_near(const SceneObject& object, const Sweep& sweep) {
    const double magnitude = max_norm(object.collider.position) + max_norm(object.offset) + object.bounding_radius;
    return clearance_rounding * (magnitude + max_norm(sweep.from) + max_norm(sweep.move));
}

/// The sweep is relative to the object's position. A rig counts as the box around it.
double first_touch(const SceneObject& object, const Sweep& sweep, double limit, MeshDetail detail = MeshDetail::faces) {
    const Solid& solid = object.solid;
    const Sweep wider{sweep.from, sweep.move, sweep.radius + rounding_near(object, sweep)};
    if (const MeshCore* const mesh = object.mesh) {
        // An exact test reaches one seam past a face's edges, and merges touches that are two seams apart.
        constexpr double seams = 4;
        const Sweep local{solid.to_local(sweep.from), solid.to_local(sweep.move),
                          wider.radius + seams * mesh->most_seam};
        const MeshSweep in_mesh(*mesh, local, max_norm(object.collider.position));
        return detail == MeshDetail::faces ? in_mesh.first_near(limit) : in_mesh.first_near_box(limit);
    }
    if (solid.nearest(sweep.from).distance <= wider.radius) return 0;
    const double entry = solid.entry(wider);
    return within(entry, 0, limit) ? entry : never;
}

/// The earliest of some fractions, and the limit that it sets on the search for more.
struct Earliest {
    double fraction = never;
    double limit = 1;

    void take(double found) {
        if (found >= fraction) return;
        fraction = found;
        limit = found > 0 ? found : stop_walk;
    }
};

}  // namespace

// Removed objects count too, because a late projectile may still meet them.
double first_still(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask, MeshDetail detail) {
    Earliest earliest;
    const auto visit = [&](Slot slot) {
        const SceneObject& object = scene.object(slot);
        if ((object.collider.layers & mask) == 0 || object.has_moved_lately() || earliest.limit < 0) return;
        const Sweep relative{sweep.from - object.collider.position, sweep.move, sweep.radius};
        earliest.take(first_touch(object, relative, earliest.limit, detail));
    };
    for (const Slot slot : scene.index().planes()) visit(slot);
    for_each_near(scene.index().still_tree(), sweep, earliest.limit, visit);
    return earliest.fraction;
}

double first_near(const SceneCore& scene, const Query& query) {
    const TimeSlice slice = scene.clock().slice(query.time, query.duration);
    Earliest earliest;
    for_each_candidate(scene, query, slice, query.sweep, earliest.limit, [&](Slot slot) {
        const SceneObject& object = scene.object(slot);
        if (earliest.limit < 0 || query.leaves_out(object)) return;
        // Within a past tick it may rotate, swerve and change its size, so no one pose holds it.
        if (slice.is_past && object.is_rewound() && object.has_moved_lately()) return earliest.take(0);
        const PosedObject posed(scene, object, slice);
        if ((posed.layers() & query.filter.mask) == 0) return;
        Sweep relative = posed.relative(query.sweep);
        // The query also owns the contacts that are up to the slack before its start.
        relative.radius += max_norm(relative.move) * 2 * min(query.slack(), 1.0);
        earliest.take(first_touch(object, relative, earliest.limit));
    });
    return earliest.fraction;
}

}  // namespace deadeye::detail
