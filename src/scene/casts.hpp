#pragma once

// Turns the public casts and sight lines into queries, in 3D.

#include "scene/limits.hpp"
#include "scene/search.hpp"

namespace deadeye::detail {

/// Which contacts a cast asks for: the nearest, whichever is found first, or every one.
enum class CastMode : std::uint8_t { first, any, all };

/// Returns how deep in a surface rounding may have left a sweep that was put on it.
inline double on_surface(const Sweep& sweep) { return surface_rounding * (max_norm(sweep.from) + sweep.radius); }

Status validate_times(const SceneCore& scene, std::span<const LayerTime> layer_times);
Status validate_cast(const SceneCore& scene, const Cast& cast);

/// The cast must be valid. The query points to its layer times, and so must not outlive them.
DEADEYE_INLINE Query query_for(const SceneCore& scene, const Cast& cast, CastMode mode) {
    const Sweep sweep{cast.from, cast.to - cast.from, cast.radius};
    return {.sweep = sweep,
            .time = cast.time.value_or(scene.clock().now()),
            .filter = cast.filter,
            .hits_walls_from_inside = cast.hits_from_inside,
            .hits_targets_from_inside = cast.hits_from_inside,
            .surface_depth = on_surface(sweep),
            .layer_times = cast.layer_times,
            .every_part = cast.every_part && mode == CastMode::all,
            .finds_shape_exits = true,
            .finds_mesh_exits = cast.through_meshes || mode == CastMode::all,
            .takes_any = mode == CastMode::any};
}

/// Whether a wall of the `mask` layers lies between two points. A wall that `to` lies on does not count, and nor does
/// one that `from` lies on if the line leads away from it.
bool is_hidden(const SceneCore& scene, const Vec3& from, const Vec3& to, double time, std::uint32_t mask);

/// Returns `ok` if the line is clear, `blocked` if it is not, or else what is wrong with the arguments.
Status line_of_sight(const SceneCore& scene, const Vec3& from, const Vec3& to, std::optional<double> time,
                     std::uint32_t mask);

}  // namespace deadeye::detail
