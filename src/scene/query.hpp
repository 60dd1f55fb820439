#pragma once

#include "scene/grid.hpp"
#include "scene/nearby.hpp"

namespace deadeye::detail {

/// Where a sweep meets an object. It converts to false if there is no touch.
struct Touch {
    double fraction = never;  ///< Of the sweep's move, from 0 to 1.
    double exit = never;      ///< The fraction at which the sweep is out again, if the query asks for that.
    Vec3 normal{};            ///< Of length 1, and out of the surface.
    Vec3 surface_velocity{};
    const SceneObject* object = nullptr;
    std::uint32_t part = 0;  ///< A rig's part, or a mesh's face.
    MaterialId material = 0;
    bool is_planar = false;      ///< The surface can be taken for a plane there.
    bool starts_inside = false;  ///< The sweep was inside from the start.
    double depth = 0;            ///< How far inside it started.

    explicit operator bool() const { return fraction < never; }
};

/// Says whether a touch counts. It may be asked about any touch, in any order.
using TouchFilter = FunctionRef<bool(const Touch&)>;

/// Which objects a query's indexes offer.
enum class Candidates : std::uint8_t {
    near,         ///< Every object that may be near.
    near_movers,  ///< The caller knows that nothing still is near.
    all,          ///< Every object, with no index, as a reference for tests.
};

/// The one request that casts, hitscans and flights all make of a scene.
struct Query {
    Sweep sweep;
    double time;          ///< The clock time at which the sweep starts.
    double duration = 0;  ///< The seconds that the sweep takes, while objects move too. It is 0 for a cast.
    Filter filter{};

    /// Whether starting inside a wall, or a target, is a touch.
    bool hits_walls_from_inside = true;
    bool hits_targets_from_inside = true;
    /// A sweep that starts no deeper than this in a wall is on its surface: it may leave, but not go further in.
    double surface_depth = 0;
    std::span<const ObjectKey> passed{};       ///< The objects to pass through.
    const TouchFilter* accepts = nullptr;      ///< If it is null, every touch counts.
    std::span<const LayerTime> layer_times{};  ///< As for a cast.

    bool every_part = false;         ///< Each part of a rig gives a touch, and not only the first.
    bool finds_shape_exits = false;  ///< Touches on colliders and rigs get their `exit`.
    bool finds_mesh_exits = false;   ///< Touches on meshes get theirs, which takes more walks of the tree.
    bool takes_any = false;          ///< Any touch will do, and not only the first.
    Candidates candidates = Candidates::near;
    const Grid* grid = nullptr;  ///< Of this tick's movers, if the query is within the tick.

    /// `time_slack`, as a fraction.
    [[nodiscard]] double slack() const { return duration > 0 ? time_slack / duration : 0; }

    /// Whether the query ignores an object, whatever its layers.
    [[nodiscard]] DEADEYE_INLINE bool leaves_out(const SceneObject& object) const {
        const bool is_own = object.collider.id == filter.owner && filter.owner != no_entity;
        const bool is_wanted = object.collider.wall ? filter.walls : filter.targets && !is_own;
        if (!is_wanted) return true;
        return !passed.empty() && std::find(passed.begin(), passed.end(), object_key(object.handle)) != passed.end();
    }
};

/// Calls `visit(slot)` for the objects that `rest` may meet by its fraction `limit`, which a visit may lower. `rest` is
/// the query's sweep, from some point along it.
template <class Visit>
DEADEYE_INLINE void for_each_candidate(const SceneCore& scene, const Query& query, const TimeSlice& slice,
                                       const Sweep& rest, const double& limit, const Visit& visit) {
    if (query.candidates == Candidates::all) {
        for (const SceneObject& object : scene.objects()) {
            if (object.handle) visit(scene.slot_of(object));
        }
        return;
    }
    const ObjectIndex& index = scene.index();
    for (const Slot slot : index.planes()) visit(slot);
    if (query.candidates == Candidates::near) for_each_near(index.still_tree(), rest, limit, visit);
    if (index.moving_tree().is_empty() || limit < 0) return;
    // The movers come from the tightest index that can answer: the past boxes, the grid, or else the tree.
    if (slice.is_past && index.past_boxes().is_complete())
        return index.past_boxes().for_each_near(scene.clock().row_of(slice.tick), rest, limit, visit);
    if (query.grid && !slice.is_past) {
        const Sweep& whole = query.sweep;
        const Probe probe{whole.at(0.5), whole.move * (0.5 + min(query.slack(), 1.0)), whole.radius};
        if (query.grid->for_each_near(probe, visit)) return;
    }
    for_each_near(index.moving_tree(), allowing_for_drift(index, rest, slice), limit, visit);
}

}  // namespace deadeye::detail
