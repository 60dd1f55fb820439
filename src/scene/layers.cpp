#include "scene/layers.hpp"

#include "scene/mesh_sweep.hpp"
#include "scene/stance.hpp"

namespace deadeye::detail {
namespace {

Passage through_mesh(const Stance& wall, const Sweep& line, double reached) {
    const MeshCore& mesh = *wall.object().mesh;
    const Solid& frame = wall.solid();
    const MeshSweep sweep(mesh, {frame.to_local(line.from), frame.to_local(line.move), line.radius},
                          max_norm(wall.position()));
    const auto side_of = [&](const FaceTouch& face) {
        return Layer::Side{max(face.fraction, reached), frame.to_world(face.normal), mesh.faces[face.place]};
    };
    Passage passage{{}, sweep.exit(reached)};
    sweep.for_each_layer(reached, passage.clear, [&](const FaceTouch& in, const FaceTouch& out) {
        passage.layers.push({side_of(in), side_of(out), mesh.materials[in.place]});
        passage.layers.items[passage.layers.count - 1].out = side_of(out);
    });
    return passage;
}

Passage through_solid(const Stance& wall, const Sweep& line, double reached) {
    const Solid& solid = wall.solid();
    Passage passage{{}, solid.exit(line, reached)};
    const Sweep centre{line.from, line.move, 0};
    const double entry = solid.entry(centre);
    if (entry == never || passage.clear == never) return passage;
    const auto side_at = [&](double distance) {
        return Layer::Side{max(distance, reached), solid.nearest(centre.at(distance)).normal, 0};
    };
    passage.layers.push({side_at(entry), side_at(solid.exit(centre, entry)), wall.object().collider.material});
    return passage;
}

}  // namespace

Passage passage_through(const SceneCore& scene, double time, const Sweep& line, const Touch& touch, double reached) {
    const Moment moment = scene.clock().moment(time, 0);
    const Stance wall(scene, *touch.object, moment);
    const Sweep relative = wall.relative(line);
    Passage passage =
        touch.object->mesh ? through_mesh(wall, relative, reached) : through_solid(wall, relative, reached);
    // Only a sphere's side meets the wall. It pays for as far as that scrapes along.
    if (passage.layers.count == 0 && passage.clear < never) {
        const double start = min(reached + line.radius, (reached + passage.clear) / 2);
        const double end = max(passage.clear - line.radius, start);
        passage.layers.push({{start, touch.normal, touch.part}, {end, -touch.normal, touch.part}, touch.material});
    }
    return passage;
}

}  // namespace deadeye::detail
