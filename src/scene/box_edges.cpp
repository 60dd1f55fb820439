#include "scene/box_edges.hpp"

#include "scene/nearby.hpp"

namespace deadeye::detail {
namespace {

/// Returns, for each of the box's own axes, 1 or -1 if the touch is on the face at that end, and otherwise 0.
Vec3 touched_faces(const BoxTouch& touch) {
    const Solid& box = touch.wall.solid();
    const Vec3 point = box.to_local(touch.point);
    const Vec3 move = box.to_local(touch.move);
    Vec3 faces;
    for (const auto axis : coordinates) {
        if (abs(point.*axis) < box.extent.*axis - touch.margin) continue;
        // A box with no thickness is touched on the face that the ray comes to first.
        const double side = box.extent.*axis > touch.margin ? point.*axis : -(move.*axis);
        faces.*axis = side < 0 ? -1 : 1;
    }
    return faces;
}

/// Whether a point is inside any wall collider that `counts`, other than `own`.
bool is_in_another_wall(const SceneCore& scene, const TimeSlice& slice, WallFilter counts, const SceneObject& own,
                        const Vec3& point) {
    bool is_inside = false;
    for_each_around(scene.index(), point, 0, slice, [&](Slot slot) {
        const SceneObject& other = scene.object(slot);
        if (&other == &own || !other.collider.wall || other.kind != ObjectKind::collider) return;
        const PosedObject posed(scene, other, slice);
        if (posed.solid().nearest(point - posed.position()).distance < 0 && counts(posed)) is_inside = true;
    });
    return is_inside;
}

}  // namespace

bool is_on_edge(const BoxTouch& touch) {
    const Vec3 faces = touched_faces(touch);
    return dot(faces, faces) > 1;
}

std::optional<Vec3> open_face(const SceneCore& scene, const TimeSlice& slice, WallFilter counts,
                              const BoxTouch& touch) {
    const Solid& box = touch.wall.solid();
    assert(box.shape == Shape::box);
    const Vec3 faces = touched_faces(touch);
    // Of the open faces, the one that the ray meets most nearly head on wins.
    std::optional<Vec3> best;
    for (const auto axis : coordinates) {
        Vec3 face;
        face.*axis = faces.*axis;
        const Vec3 normal = box.to_world(face);
        if (dot(touch.move, normal) >= (best ? dot(touch.move, *best) : 0)) continue;
        // This point is just off the face, and just in from its edges.
        const Vec3 beside = touch.point + box.to_world(face * 2 - faces) * (2 * touch.margin);
        if (!is_in_another_wall(scene, slice, counts, touch.wall.object(), touch.wall.position() + beside))
            best = normal;
    }
    return best;
}

Vec3 clear_of_edges(const PosedObject& wall, const Vec3& point, const Vec3& normal, double skin) {
    const Solid& box = wall.solid();
    assert(box.shape == Shape::box);
    const Vec3 local = box.to_local(point - wall.position());
    const Vec3 face = box.to_local(normal);
    Vec3 inwards;
    for (const auto axis : coordinates) {
        const double to_edge = box.extent.*axis - abs(local.*axis);
        // In the box's axes, each of the normal's coordinates is close to 0, 1 or -1.
        const bool runs_along_face = abs(face.*axis) < 0.5 && box.extent.*axis > skin;
        if (runs_along_face && abs(to_edge) < skin) inwards.*axis = std::copysign(skin - to_edge, -(local.*axis));
    }
    return inwards == Vec3{} ? point : point + box.to_world(inwards) + normal * skin;
}

}  // namespace deadeye::detail
