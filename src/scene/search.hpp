#pragma once

#include "scene/posed_object.hpp"
#include "scene/query.hpp"

namespace deadeye::detail {

struct FaceTouch;

/// Finds a query's touches in order: by fraction, then walls before targets, then by handle index, then by part.
class Search {
public:
    DEADEYE_INLINE Search(const SceneCore& scene, const Query& query)
        : scene_(scene),
          query_(query),
          slice_(scene.clock().slice(query.time, query.duration)),
          slack_(query.slack()) {}

    /// Returns the next touch. It is false when there are no more, and then this must not be called again.
    const Touch& next();
    /// Returns the first touch on one object. Call it in place of `next`.
    const Touch& first_on(const SceneObject& object);
    /// Hands over every touch in one walk, in no order. Call it in place of `next`.
    void for_each(FunctionRef<void(const Touch&)> take);

private:
    /// Returns which of the walks an object belongs to, by its layers.
    [[nodiscard]] std::size_t walk_of(const PosedObject& posed) const;
    void visit(Slot slot);
    void visit_collider(const PosedObject& posed);
    void visit_rig(const PosedObject& posed);
    void visit_mesh(const PosedObject& posed);
    static void describe(Touch& touch, const PosedObject& mesh, const FaceTouch& face, double exit);
    [[nodiscard]] bool accepts(const Touch& touch) const { return !query_.accepts || (*query_.accepts)(touch); }
    [[nodiscard]] Touch touch_solid(const Solid& solid, const Sweep& sweep, bool is_wall, double last) const;
    [[nodiscard]] Touch touch_box_wall(const PosedObject& posed, const Sweep& sweep) const;
    [[nodiscard]] Touch touch_flush_box(const PosedObject& posed, const Sweep& sweep, double rounding) const;
    [[nodiscard]] bool is_new(double fraction, const SceneObject& object, std::uint32_t part) const;
    Touch* offer(double fraction, const SceneObject& object, std::uint32_t part);
    void offer(const Touch& touch);

    const SceneCore& scene_;
    const Query& query_;
    TimeSlice slice_;
    double slack_;                                           ///< `time_slack`, as a fraction.
    Touch last_;                                             ///< The one that `next` returned before.
    Touch best_;                                             ///< The earliest so far in this walk.
    const FunctionRef<void(const Touch&)>* take_ = nullptr;  ///< Set during `for_each`.
    std::size_t walk_ = 0;   ///< The index of the layer time that is being walked; or their count, for the rest.
    double walk_start_ = 0;  ///< The fraction that the trees are walked from.
    double walk_limit_ = 1;  ///< How much further than that they need be walked.
};

}  // namespace deadeye::detail
