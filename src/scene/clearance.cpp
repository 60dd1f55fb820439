#include "scene/clearance.hpp"

#include "scene/mesh_sweep.hpp"
#include "scene/nearby.hpp"

namespace deadeye::detail {
namespace {

double first_touch(const SceneObject& object, const Sweep& sweep, double limit) {
    const Solid& solid = object.solid;
    const double place = largest_part(object.collider.position);
    // Wider than all the allowances for rounding that an exact test makes.
    const double rounding = 1024 * relative_rounding * (place + largest_part(sweep.from) + object.bound);
    const Vec3 from = sweep.from - object.collider.position;
    if (const MeshCore* const mesh = object.mesh) {
        const double radius =
            sweep.radius + 4 * mesh->most_seam + rounding + 1024 * relative_rounding * mesh->magnitude;
        return MeshSweep(*mesh, {solid.to_local(from), solid.to_local(sweep.move), radius}, place)
            .first(limit, 0)
            .fraction;
    }
    const Sweep wider{from, sweep.move, sweep.radius + rounding};
    if (solid.nearest(from).distance <= wider.radius) return 0;
    const double entry = solid.entry(wider);
    return within(entry, 0, limit) ? entry : never;
}

bool is_in_the_way(const SceneObject& object, std::uint32_t mask) {
    return !object.is_removed() && (object.collider.layers & mask) != 0;
}

double first_still_plane(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask) {
    double first = never;
    for (const Slot slot : scene.index().planes()) {
        const SceneObject& plane = scene.object(slot);
        if (is_in_the_way(plane, mask) && !scene.index().movers().contains(slot))
            first = smaller(first, first_touch(plane, sweep, 1));
    }
    return first;
}

}  // namespace

double first_still_box(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask) {
    double first = first_still_plane(scene, sweep, mask);
    double limit = smaller(first, 1.0);
    for_each_near(scene.index().still_tree(), sweep, limit, [&](Slot slot) {
        const SceneObject& object = scene.object(slot);
        if (!is_in_the_way(object, mask)) return;
        const double rounding =
            1024 * relative_rounding * (largest_part(sweep.from) + largest_part(object.centre()) + object.bound);
        const Solid box{Shape::box, false, 0, object.reach + all_axes(sweep.radius + rounding)};
        const Sweep ray{sweep.from - object.centre(), sweep.move, 0};
        const double entry = box.nearest(ray.from).distance <= 0 ? 0 : box.entry(ray);
        if (within(entry, 0, limit)) first = limit = entry;
        if (first == 0) limit = -1;
    });
    return first;
}

double first_still_surface(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask) {
    double first = first_still_plane(scene, sweep, mask);
    double limit = smaller(first, 1.0);
    for_each_near(scene.index().still_tree(), sweep, limit, [&](Slot slot) {
        const SceneObject& object = scene.object(slot);
        if (!is_in_the_way(object, mask)) return;
        if (const double entry = first_touch(object, sweep, limit); entry < never) first = limit = entry;
        if (first == 0) limit = -1;
    });
    return first;
}

}  // namespace deadeye::detail
