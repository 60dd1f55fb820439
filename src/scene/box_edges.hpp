#pragma once

// Levels are often built of boxes that are set flush. A ray that hits the joint of two must not see the faces that are
// hidden in it, and must not slip between them. So at an edge, each face is probed for a neighbouring wall.

#include "scene/posed_object.hpp"

namespace deadeye::detail {

/// A ray's touch on a wall that is a box.
struct BoxTouch {
    const PosedObject& wall;
    Vec3 point;     ///< Relative to the wall's position.
    Vec3 move;      ///< Relative to the wall.
    double margin;  ///< A face that is within this distance of the point counts as touched.
};

/// Says whether a wall is there at all for a ray. One that the ray passes through hides nothing from it.
using WallFilter = FunctionRef<bool(const PosedObject&)>;

/// Whether the touch is on an edge or a corner.
bool is_on_edge(const BoxTouch& touch);

/// The normal of the face that a ray on an edge goes in by. A face that lies against another wall that `counts` is
/// no surface, so flush boxes act as one. There is none if the ray goes in by no face that is open to the air.
std::optional<Vec3> open_face(const SceneCore& scene, const TimeSlice& slice, WallFilter counts, const BoxTouch& touch);

/// A point on a box's face, moved in from any edge that it is within `skin` of, and off the face. Right on an edge that
/// two boxes share, nothing would tell the inside of a room from the outside.
Vec3 clear_of_edges(const PosedObject& wall, const Vec3& point, const Vec3& normal, double skin);

}  // namespace deadeye::detail
