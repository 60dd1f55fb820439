#include "scene/casts.hpp"

#include "scene/limits.hpp"
#include "scene/search.hpp"

namespace deadeye::detail {
namespace {

/// A sweep that was put on a surface is within this of it, whichever side rounding left it on.
double on_surface(const Sweep& sweep) { return 256 * relative_rounding * (largest_part(sweep.from) + sweep.radius); }

/// How far short of a point a sight line stops, so that a wall that the point lies on does not hide it.
Vec3 sight_margin(const Vec3& from, const Vec3& to) {
    constexpr double share = 0x1p-20;
    const double length = norm(to - from);
    const double margin = share * length + 0x1p-36 * larger(largest_part(from), largest_part(to));
    return length > 2 * margin ? (to - from) * (margin / length) : (to - from) * 0.5;
}

}  // namespace

Status find_contacts(const SceneCore& scene, const Cast& cast, Wanted wanted, FunctionRef<void(const Contact&)> take) {
    DEADEYE_TRY(require(is_in_range(cast.from) && is_in_range(cast.to), Status::bad_position));
    DEADEYE_TRY(require(within(cast.radius, 0, largest_size), Status::bad_radius));
    if (cast.time) DEADEYE_TRY(scene.validate_time(*cast.time));

    const Sweep sweep{cast.from, cast.to - cast.from, cast.radius};
    const Query query{.sweep = sweep,
                      .time = cast.time.value_or(scene.clock().now()),
                      .filter = cast.filter,
                      .hits_walls_from_inside = cast.hits_from_inside,
                      .hits_targets_from_inside = cast.hits_from_inside,
                      .surface_depth = on_surface(sweep),
                      .every_part = cast.every_part && wanted == Wanted::all,
                      .finds_shape_exits = true,
                      .finds_mesh_exits = cast.through_meshes || wanted == Wanted::all,
                      .takes_any = wanted == Wanted::any};
    Search search(scene, query);
    while (const Touch& touch = search.next()) {
        const Collider& collider = touch.object->collider;
        const Vec3 point = sweep.at(touch.fraction) - touch.normal * (touch.is_buried ? 0 : sweep.radius);
        take({touch.fraction, touch.exit, point, touch.normal, touch.object->handle, collider.id, touch.part,
              touch.material, collider.wall, touch.is_buried});
        if (wanted != Wanted::all) break;
    }
    return Status::ok;
}

bool is_hidden(const SceneCore& scene, const Vec3& from, const Vec3& to, double time, std::uint32_t mask) {
    const Sweep sweep{from, to - from - sight_margin(from, to), 0};
    const Query query{.sweep = sweep,
                      .time = time,
                      .filter = {.mask = mask, .targets = false},
                      .surface_depth = on_surface(sweep),
                      .takes_any = true};
    return static_cast<bool>(Search(scene, query).next());
}

Status line_of_sight(const SceneCore& scene, const Vec3& from, const Vec3& to, std::optional<double> time,
                     std::uint32_t mask) {
    DEADEYE_TRY(require(is_in_range(from) && is_in_range(to), Status::bad_position));
    if (time) DEADEYE_TRY(scene.validate_time(*time));
    const Vec3 start = from + sight_margin(from, to);
    return is_hidden(scene, start, to, time.value_or(scene.clock().now()), mask) ? Status::blocked : Status::ok;
}

}  // namespace deadeye::detail
