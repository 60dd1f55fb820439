#include "scene/wall_crossing.hpp"

#include "scene/mesh_sweep.hpp"
#include "scene/posed_object.hpp"

namespace deadeye::detail {
namespace {

WallCrossing through_mesh(const PosedObject& wall, const Sweep& line, double reached) {
    const MeshCore& mesh = *wall.object().mesh;
    const Solid& mesh_box = wall.solid();
    const MeshSweep sweep(mesh, {mesh_box.to_local(line.from), mesh_box.to_local(line.move), line.radius},
                          max_norm(wall.position()));
    const auto side_of = [&](const FaceTouch& face) {
        return Slab::Side{max(face.fraction, reached), mesh_box.to_world(face.normal), mesh.faces[face.index]};
    };
    WallCrossing crossing{{}, sweep.exit(reached)};
    sweep.for_each_slab(reached, crossing.clear, [&](const FaceTouch& in, const FaceTouch& out) {
        crossing.slabs.push({side_of(in), side_of(out), mesh.materials[in.index]});
        // If there was no room for it, this makes the last slab end where it does.
        crossing.slabs.items[crossing.slabs.count - 1].out = side_of(out);
    });
    return crossing;
}

WallCrossing through_solid(const PosedObject& wall, const Sweep& line, double reached) {
    const Solid& solid = wall.solid();
    WallCrossing crossing{{}, solid.exit(line, reached)};
    const Sweep centre{line.from, line.move, 0};
    const double entry = solid.entry(centre);
    if (entry == never || crossing.clear == never) return crossing;
    const auto side_at = [&](double distance) {
        return Slab::Side{max(distance, reached), solid.nearest(centre.at(distance)).normal, 0};
    };
    crossing.slabs.push({side_at(entry), side_at(solid.exit(centre, entry)), wall.object().collider.material});
    return crossing;
}

}  // namespace

WallCrossing crossing_of(const SceneCore& scene, double time, const Sweep& line, const Touch& touch, double reached) {
    assert(touch.object);
    const TimeSlice slice = scene.clock().slice(time, 0);
    const PosedObject wall(scene, *touch.object, slice);
    const Sweep relative = wall.relative(line);
    WallCrossing crossing =
        touch.object->mesh ? through_mesh(wall, relative, reached) : through_solid(wall, relative, reached);
    // The centre misses the wall, and only the sphere's side meets it. The slab is then the length of that scrape.
    if (crossing.slabs.count == 0 && crossing.clear < never) {
        const double start = min(reached + line.radius, (reached + crossing.clear) / 2);
        const double end = max(crossing.clear - line.radius, start);
        crossing.slabs.push({{start, touch.normal, touch.part}, {end, -touch.normal, touch.part}, touch.material});
    }
    return crossing;
}

}  // namespace deadeye::detail
