// A collider is one slab. A mesh has only faces, so its slabs are found by matching them like brackets: a front face
// opens a slab, and a back face closes the latest open one of its material. Faces that are flush are taken together, so
// their order in the mesh does not matter. A face that has no partner of its own material is a sheet, so that no face
// is ever passed without being paid for.
//
// A line on an edge may be in one solid on its left and in another on its right. So the brackets are matched for each
// of the probes around it, and a slab lasts until the last of its probes has come out.

#include "world/wall_slabs.hpp"

#include "scene/solid_to_cross.hpp"

namespace deadeye::detail {
namespace {

/// Returns a slab of the wall with no thickness. Its events are at the shot's centre.
Slab thin_slab(const Impact& wall, double distance, const Vec3& normal) {
    Slab slab{wall, -normal, wall.part};
    slab.fraction = distance;
    slab.exit = distance;
    slab.normal = normal;
    slab.starts_inside = true;
    slab.is_sheet = wall.object->mesh != nullptr;
    return slab;
}

/// Makes a slab end at the far side of another.
void end_at(Slab& slab, const Slab& other) {
    slab.is_sheet = slab.is_sheet && other.exit == slab.fraction;
    slab.exit = other.exit;
    slab.exit_normal = other.exit_normal;
    slab.exit_part = other.exit_part;
}

/// Returns the open slab that a back face closes, or null. That is the latest of its own material that one of the
/// probes is in; or, if `any_material`, the latest that opened before it, with ties going to the lower material.
Slab* opened_by(const Slab& back, ProbeSet probes, std::span<Slab> slabs, bool any_material) {
    Slab* best = nullptr;
    for (Slab& slab : slabs) {
        const bool shares_probes = (slab.open_probes & probes) != 0;
        // Cracks may leave a front and its back with no probe in common, so a front that has no back yet takes any.
        const bool matches = any_material ? slab.fraction < back.fraction && (shares_probes || slab.is_sheet)
                                          : slab.material == back.material && shares_probes;
        if (!slab.is_open() || !matches) continue;
        if (!best || slab.fraction > best->fraction || slab.material < best->material) best = &slab;
    }
    return best;
}

/// Takes the probes out of a slab by a back face.
void close_slab(Slab& opened, const Slab& back, ProbeSet probes, std::span<Slab> slabs) {
    opened.open_probes &= ~probes;
    // Where two solids of one material are flush, the back of one has been paired with the front of the next, as a
    // sheet. Now that it is known to be within a solid, it becomes the joint between two.
    Slab* last = &opened;
    for (Slab& joint : slabs) {
        const bool is_within = joint.fraction > last->fraction && joint.fraction < back.fraction;
        if (!is_within || !joint.is_sheet || joint.is_open() || joint.material != opened.material) continue;
        end_at(*last, joint);
        last = &joint;
    }
    end_at(*last, back);
}

/// Closes the slabs that a back face's probes are in. Returns false if there are none.
bool close_slabs(const Slab& back, ProbeSet probes, std::span<Slab> slabs, bool any_material) {
    bool has_closed = false;
    while (Slab* const opened = opened_by(back, probes, slabs, any_material)) {
        const ProbeSet shared = opened->open_probes & probes;
        const ProbeSet leaving = shared != 0 ? shared : all_probes;
        close_slab(*opened, back, leaving, slabs);
        has_closed = true;
        probes &= ~leaving;
        if (probes == 0) break;
    }
    return has_closed;
}

/// Returns where a sphere that has been brought to a mesh at `reached` does touch it. A curved flight is brought only
/// to the contact's tangent plane, which at an edge is a little short. That must not count as a crossing of its own.
double start_of_touch(const MeshSweep& sweep, double reached, double radius) {
    const double seam = sweep.merge_fraction();
    if (sweep.end_of_touch(reached) > reached + seam) return reached;
    // `next` passes over the first seam of the way.
    const FaceTouch touch = sweep.next(reached - seam, reached + radius);
    return touch ? touch.fraction : reached;
}

WallCrossing add_mesh_slabs(const PosedObject& posed, const Sweep& line, const Impact& wall, double reached,
                            Slabs& slabs) {
    const MeshCore& mesh = *wall.object->mesh;
    const Solid& mesh_box = posed.solid();
    const MeshSweep sweep(mesh, {mesh_box.to_local(line.from), mesh_box.to_local(line.move), line.radius},
                          max_norm(posed.position()));
    if (line.radius > 0) reached = start_of_touch(sweep, reached, line.radius);
    const double seam = sweep.merge_fraction();
    const std::size_t first = slabs.size();
    const auto own_slabs = [&] { return std::span(slabs.begin() + first, slabs.end()); };

    // While a slab is open, its back may be anywhere up to the far side of the mesh.
    double searched = reached - seam;
    double limit = sweep.end_of_touch(reached) + seam;
    FlushFaces faces;
    while (searched < limit && !slabs.is_full()) {
        faces.count = 0;
        const double crossed = sweep.next_crossings(searched, limit, faces);
        if (crossed == never) break;
        // The fronts go first. Then the backs of their own materials, so that no other back takes their slabs.
        enum Pass : std::uint8_t { fronts, own_backs, other_backs, passes };
        for (int pass = fronts; pass < passes; ++pass) {
            for (FlushFace& face : std::span(faces.items.data(), faces.count)) {
                if (!face.touch || face.is_front != (pass == fronts)) continue;
                Slab slab = thin_slab(wall, max(crossed, reached), mesh_box.to_world(face.touch.normal));
                slab.part = mesh.faces[face.touch.index];
                slab.exit_part = slab.part;
                slab.material = mesh.materials[face.touch.index];
                if (face.is_front)
                    slab.open_probes = face.probes;
                else if (close_slabs(slab, face.probes, own_slabs(), pass == other_backs))
                    face.touch = {};
                if (pass != own_backs) slabs.push(slab);
            }
        }
        searched = crossed + seam;
        const bool is_inside = any_of(own_slabs(), [](const Slab& slab) { return slab.is_open(); });
        limit = is_inside ? never : sweep.end_of_touch(crossed) + seam;
    }

    // If the list has filled up in the middle of a stack of flush solids, the stack is closed at its last joint.
    if (slabs.is_full() && slabs.back().is_sheet && !slabs.back().is_open())
        close_slabs(slabs.back(), all_probes, own_slabs(), /*any_material=*/false);

    // The search for a lone front's back may have gone on past open air. Only the slabs before that are this
    // crossing's.
    double clear = sweep.end_of_touch(reached);
    for (std::size_t i = first; i < slabs.size(); ++i) {
        const Slab& slab = slabs[i];
        if (slab.fraction > clear + seam)
            slabs.truncate(i);
        else if (slab.exit > clear)
            clear = sweep.end_of_touch(slab.exit);
    }
    return {clear, seam};
}

WallCrossing add_solid_slab(const Solid& solid, const Sweep& line, const Impact& wall, double reached, Slabs& slabs) {
    const double clear = solid.exit(line, reached);
    const Sweep centre{line.from, line.move, 0};
    const double entry = solid.entry(centre);
    if (entry == never || clear == never) return {clear, 0};
    const double exit = solid.exit(centre, entry);
    Slab slab = thin_slab(wall, max(entry, reached), solid.nearest(centre.at(entry)).normal);
    slab.exit = max(exit, reached);
    slab.exit_normal = solid.nearest(centre.at(exit)).normal;
    slabs.push(slab);
    return {clear, 0};
}

}  // namespace

WallCrossing add_slabs(const SceneCore& scene, double time, const Sweep& line, const Impact& wall, double reached,
                       Slabs& slabs) {
    assert(wall.object && !slabs.is_full());
    const TimeSlice slice = scene.clock().slice(time, 0);
    const PosedObject posed(scene, *wall.object, slice);
    const Sweep relative = posed.relative(line);
    const std::size_t count_before = slabs.size();
    const WallCrossing crossing = wall.object->mesh
                                      ? add_mesh_slabs(posed, relative, wall, reached, slabs)
                                      : add_solid_slab(solid_to_cross(posed, relative), relative, wall, reached, slabs);
    // The centre misses the wall, and only the sphere's side meets it. The slab is then the length of that scrape.
    if (slabs.size() == count_before && crossing.clear < never) {
        Slab scrape = thin_slab(wall, min(reached + line.radius, (reached + crossing.clear) / 2), wall.normal);
        scrape.exit = max(crossing.clear - line.radius, scrape.fraction);
        scrape.is_sheet = scrape.is_sheet && scrape.exit == scrape.fraction;
        slabs.push(scrape);
    }
    return crossing;
}

}  // namespace deadeye::detail
