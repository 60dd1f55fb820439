#pragma once

#include "scene/grid.hpp"
#include "scene/nearby.hpp"

namespace deadeye::detail {

struct Touch {
    double fraction = never;
    double exit = never;
    Vec3 normal{}, surface_velocity{};
    const SceneObject* object = nullptr;
    std::uint32_t part = 0;
    MaterialId material = 0;
    bool is_planar = false;      ///< The surface is taken for a plane there.
    bool starts_inside = false;  ///< The sweep was inside from the start,
    double depth = 0;            ///< and this far in.

    explicit operator bool() const { return fraction < never; }
};

/// Says whether a touch counts. It may be asked about any touch, in any order.
using TouchFilter = FunctionRef<bool(const Touch&)>;

/// Which objects a query's indexes offer.
enum class Candidates : std::uint8_t {
    near,
    near_movers,  ///< The caller knows that nothing still is near.
    all,          ///< With no index, as a reference.
};

/// The one question that everything asks of a scene. A cast has no duration; a piece of a projectile's flight has.
struct Query {
    Sweep sweep;
    double time;
    double duration = 0;
    Filter filter{};

    /// Whether starting inside a wall, or a target, is a touch.
    bool hits_walls_from_inside = true, hits_targets_from_inside = true;
    /// A sweep that starts no deeper than this in a wall is on its surface: it may leave, but not go further in.
    double surface_depth = 0;
    std::span<const ObjectKey> passed{};  ///< What to pass through.
    const TouchFilter* accepts = nullptr;
    std::span<const LayerTime> layer_times{};  ///< As for a cast.

    bool every_part = false;
    bool finds_shape_exits = false, finds_mesh_exits = false;
    bool takes_any = false;  ///< Any touch will do, and not only the first.
    Candidates candidates = Candidates::near;
    const Grid* grid = nullptr;  ///< Of this tick's movers, if the query is within the tick.

    /// `time_slack`, as a fraction.
    [[nodiscard]] double slack() const { return duration > 0 ? time_slack / duration : 0; }

    [[nodiscard]] DEADEYE_INLINE bool leaves_out(const SceneObject& object) const {
        const bool is_own = object.collider.id == filter.owner && filter.owner != no_entity;
        if (object.collider.wall ? !filter.walls : !filter.targets || is_own) return true;
        return !passed.empty() && std::find(passed.begin(), passed.end(), object_key(object.handle)) != passed.end();
    }
};

/// Calls `visit(slot)` for the objects that `rest` may meet by its fraction `limit`, which a visit may lower. `rest` is
/// the query's sweep, from some place along it.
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
