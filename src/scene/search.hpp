#pragma once

#include "scene/stance.hpp"

namespace deadeye::detail {

class Grid;
struct FaceTouch;

/// A short name for a live handle, by which a projectile remembers what it has pierced. It is never 0.
inline std::uint32_t tag_of(ColliderHandle handle) {
    constexpr unsigned index_bits = 22;
    return handle.generation << index_bits | handle.index;
}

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
    std::span<const std::uint32_t> passed{};  ///< The tags of targets to pass through.

    bool every_part = false;
    bool finds_shape_exits = false, finds_mesh_exits = false;
    bool takes_any = false;      ///< Any touch will do, and not only the first.
    const Grid* grid = nullptr;  ///< Of this tick's movers, if the query is within the tick.
};

struct Touch {
    double fraction = never;
    double exit = never;
    Vec3 normal{}, surface_velocity{};
    const SceneObject* object = nullptr;
    std::uint32_t part = 0;
    MaterialId material = 0;
    bool is_buried = false;  ///< The sweep was inside from the start.
    bool is_flat = false;    ///< The surface is taken for a plane there.

    explicit operator bool() const { return fraction < never; }
};

/// Finds a query's touches in order: by fraction, then walls before targets, then by handle index, then by part.
class Search {
public:
    DEADEYE_INLINE Search(const SceneCore& scene, const Query& query)
        : scene_(scene),
          query_(query),
          moment_(scene.clock().moment(query.time, query.duration)),
          slack_(query.duration > 0 ? time_slack / query.duration : 0) {}

    /// False when there are no more, and then it must not be called again.
    const Touch& next();
    /// In place of `next`: hands over every touch in one walk, in no order.
    void for_each(FunctionRef<void(const Touch&)> take);

private:
    void visit(Slot slot);
    void visit_collider(const Stance& stance);
    void visit_rig(const Stance& stance);
    void visit_mesh(const Stance& stance);
    static void describe(Touch& touch, const Stance& mesh, const FaceTouch& face, double exit);
    [[nodiscard]] bool is_filtered_out(const SceneObject& object) const;
    [[nodiscard]] Touch touch_solid(const Solid& solid, const Sweep& sweep, bool is_wall, double last) const;
    [[nodiscard]] Touch touch_box_wall(const Stance& stance, const Sweep& sweep) const;
    [[nodiscard]] Touch touch_flush_box(const Stance& stance, const Sweep& sweep, double rounding) const;
    [[nodiscard]] bool is_new(double fraction, const SceneObject& object, std::uint32_t part) const;
    Touch* offer(double fraction, const SceneObject& object, std::uint32_t part);
    void offer(const Touch& touch);

    const SceneCore& scene_;
    const Query& query_;
    Moment moment_;
    double slack_;  ///< `time_slack`, as a fraction.
    Touch last_, best_;
    const FunctionRef<void(const Touch&)>* take_ = nullptr;  ///< During `for_each`.
    double walk_start_ = 0;                                  ///< The fraction that the trees are walked from.
    double walk_limit_ = 1;                                  ///< How much further they need be.
};

}  // namespace deadeye::detail
