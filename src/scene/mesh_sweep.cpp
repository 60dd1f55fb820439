// Sweeps a ray or a sphere through a mesh. The tree offers the faces near the path, face_sweep.hpp tests each, and this
// file picks among the results. A mesh has no volume, so the way through a solid is found by counting the front faces
// that the line goes in by against the back faces that it comes out of.

#include "scene/mesh_sweep.hpp"

#include "math/simd/dispatch.hpp"
#include "scene/face_sweep.hpp"
#include "scene/mesh_kernel.hpp"
#include "scene/solid_count.hpp"

namespace deadeye::detail {

template <class Visit>
DEADEYE_INLINE void MeshSweep::for_each_near_face(const Vec3& from, const double& limit, const Visit& visit) const {
    // This many faces take about 4 MB with their tree. A larger mesh is unlikely to stay in the processor's caches.
    constexpr std::uint32_t most_cached_faces = 50'000;
    jobs::MeshWalk walk{.nodes = mesh_.nodes,
                        .corners = mesh_.corners,
                        .origin = mesh_.origin,
                        .from = from,
                        .move = sweep_.move,
                        .padding = padding(),
                        .seam = mesh_.most_seam,
                        .limit = limit,
                        .visit = visit,
                        .prefetches = mesh_.face_count > most_cached_faces};
    run_on_widest(walk, mesh_.uses_avx2);
}

template <class Test>
FaceTouch MeshSweep::earliest(double start, double limit, const Test& test) const {
    FaceTouch best;
    double remaining = limit - start;
    for_each_near_face(sweep_.at(start), remaining, [&](LeafRun run, std::uint32_t lane, Crossing crossing) {
        const FaceTouch touch = test(Face(*this, run, lane, crossing), limit);
        if (touch.fraction > limit) return;
        // A tie goes to the deeper, and then to the caller's first face, so that the tree's order does not matter.
        if (touch.fraction == best.fraction) {
            const bool loses = touch.depth == best.depth ? mesh_.faces[touch.index] > mesh_.faces[best.index]
                                                         : touch.depth < best.depth;
            if (loses) return;
        }
        if (accepts_ && !(*accepts_)(touch)) return;
        best = touch;
        limit = touch.fraction;
        remaining = max(limit - start, 0.0);
    });
    return best;
}

double MeshSweep::merge_fraction() const {
    const double rounding = merge_rounding * (mesh_.magnitude + start_magnitude_);
    return (2 * mesh_.most_seam + rounding) / norm(sweep_.move);
}

MeshSweep MeshSweep::with_radius(double radius) const {
    MeshSweep other = *this;
    other.sweep_.radius = radius;
    return other;
}

/// Whether some face is between the sweep's start and a point on another.
bool MeshSweep::is_hidden(const Vec3& point) const {
    MeshSweep sight_line = *this;
    sight_line.sweep_ = {sweep_.from, point - sweep_.from, 0};
    const auto test = [](const Face& face, double) { return face.ends_on_plane() ? FaceTouch{} : face.ray_touch(); };
    return static_cast<bool>(sight_line.earliest(0, 1, test));
}

// Most rays go through the middle of a face, well away from their own ends, and then one division settles it. Any other
// case is only noted here, and is left to `first_at_an_edge` if it might come first.
FaceTouch MeshSweep::first_of_ray(double limit) const {
    assert(is_ray() && !accepts_);
    FaceTouch best;
    double reach = limit;
    double first_uncertain = never;
    const double rounding = 8 * relative_rounding * (mesh_.magnitude + start_magnitude_ + max_norm(sweep_.move));
    for_each_near_face(sweep_.from, reach, [&](LeafRun run, std::uint32_t lane, Crossing crossing) {
        const Triangle triangle = mesh_.triangle(run, lane);
        const Vec3 outwards = triangle.outwards();
        const double height = dot(sweep_.from - triangle.a, outwards);
        const double rate = dot(sweep_.move, outwards);
        const std::uint32_t index = run.first + lane;
        const double height_error = rounding * (abs(outwards.x) + abs(outwards.y) + abs(outwards.z));
        if (!crossing.is_central || min(abs(height), abs(height + rate)) <= height_error) {
            const FaceTouch touch = Face(*this, run, lane, crossing).ray_touch();
            if (touch.fraction <= limit) first_uncertain = min(first_uncertain, touch.fraction);
            return;
        }
        const double fraction = rate != 0 ? -height / rate : never;
        if (within(fraction, 0, reach) && (fraction < best.fraction || mesh_.faces[index] < mesh_.faces[best.index])) {
            prefetch(mesh_.faces + index);
            prefetch(mesh_.materials + index);
            best = {fraction, outwards * std::copysign(1.0, -rate), index};
            reach = fraction;
        }
    });
    if (first_uncertain < never && first_uncertain <= reach) return first_at_an_edge(limit);
    return best ? FaceTouch{best.fraction, best.normal / norm(best.normal), best.index} : FaceTouch{};
}

/// The careful way for a ray, which leaves out the faces that are hidden in a joint.
FaceTouch MeshSweep::first_at_an_edge(double limit) const {
    FaceTouch seen = earliest(0, 1, [&](const Face& face, double so_far) {
        const FaceTouch touch = face.ray_touch();
        const bool is_on_rim = touch.fraction <= so_far && !face.is_central();
        return is_on_rim && is_hidden(face.just_inside(touch.fraction)) ? FaceTouch{} : touch;
    });
    // Whatever can be seen, the ray goes no further than a face that it pierces.
    const FaceTouch pierced = earliest(0, limit, [](const Face& face, double) {
        const FaceTouch touch = face.ray_touch();
        return face.is_pierced() && touch.fraction > 0 ? touch : FaceTouch{};
    });
    if (seen.fraction > pierced.fraction + merge_fraction()) return pierced;
    seen.fraction = min(seen.fraction, pierced.fraction);
    return seen.fraction <= limit ? seen : FaceTouch{};
}

FaceTouch MeshSweep::first_of_sphere(double limit, double free_depth) const {
    const auto test = [](const Face& face, double so_far) { return face.sphere_touch(so_far); };
    const FaceTouch touch = earliest(0, limit, test);
    if (touch.depth == 0 || touch.depth > free_depth) return touch;
    // The sphere starts a little way in, which is allowed. No face is deeper than this one, so a sphere that is smaller
    // by that much starts in none. The faces that it starts clear of are tested at its full size.
    const FaceTouch sunk = with_radius(sweep_.radius - touch.depth).first(limit, 0);
    const FaceTouch ahead = earliest(0, min(sunk.fraction, limit), [](const Face& face, double so_far) {
        return face.starts_clear_of_plane() ? face.sphere_touch(so_far) : FaceTouch{};
    });
    return ahead ? ahead : sunk;
}

FaceTouch MeshSweep::first_accepted(FaceFilter accepts, double limit, double free_depth) const {
    MeshSweep filtered = *this;
    filtered.accepts_ = &accepts;
    return filtered.first(limit, free_depth);
}

double MeshSweep::first_near_box(double limit) const {
    const TreeRay ray(sweep_.from - mesh_.origin, sweep_.move, padding());
    jobs::LeafSearch search{mesh_.nodes, ray, limit};
    run_on_widest(search, mesh_.uses_avx2);
    return search.is_met ? max(search.limit, 0.0) : never;
}

// A face that is near the line cannot be touched before the sphere has reached both its plane and its nearest corner.
double MeshSweep::first_near(double limit) const {
    double first = never;
    const double length = norm(sweep_.move);
    for_each_near_face(sweep_.from, limit, [&](LeafRun run, std::uint32_t lane, Crossing) {
        const Triangle face = mesh_.triangle(run, lane);
        const Vec3 outwards = face.outwards();
        const double height = dot(sweep_.from - face.a, outwards);
        const double gap = abs(height) - sweep_.radius * norm(outwards);
        const double closing = dot(sweep_.move, outwards) * std::copysign(1.0, -height);
        if (gap > 0 && gap > closing * limit) return;
        double fraction = gap > 0 ? gap / closing : 0;
        if (length > 0) {
            const auto ahead = [&](const Vec3& corner) { return dot(corner - sweep_.from, sweep_.move); };
            const double nearest = min(ahead(face.a), min(ahead(face.b), ahead(face.c)));
            fraction = max(fraction, (nearest / length - sweep_.radius) / length);
        }
        if (fraction > limit) return;
        first = fraction;
        limit = fraction > 0 ? fraction : stop_walk;
    });
    return first;
}

FaceTouch MeshSweep::nearest() const {
    return earliest(0, 0, [](const Face& face, double) { return face.overlap(); });
}

/// Returns where the centre's line first crosses a face from the given side, after the fraction `start`.
FaceTouch MeshSweep::crossing_after(double start, double limit, Side side) const {
    return with_radius(0).earliest(start, limit, [&](const Face& face, double) {
        const FaceTouch touch = face.is_met_from(side) ? face.line_crossing() : FaceTouch{};
        return touch.fraction > start ? touch : FaceTouch{};
    });
}

FaceTouch MeshSweep::next(double start, double limit) const {
    if (sweep_.move == Vec3{}) return {};
    start += merge_fraction();
    if (start > limit) return {};
    if (is_ray()) return crossing_after(start, limit, Side::either);
    return earliest(start, limit, [&](const Face& face, double so_far) {
        const FaceTouch touch = face.line_touch(so_far);
        return touch.fraction > start ? touch : FaceTouch{};
    });
}

double MeshSweep::end_of_touch(double fraction) const {
    if (is_ray()) return fraction;
    for (double end = fraction;; fraction = end) {
        earliest(fraction, fraction, [&](const Face& face, double) {
            end = max(end, face.end_of_touch(fraction));
            return FaceTouch{};
        });
        if (end <= fraction + merge_fraction()) return end;
    }
}

/// Returns a fraction that is beyond all of the mesh.
double MeshSweep::far_side() const {
    return (norm(sweep_.from - mesh_.bounds.centre()) + 2 * norm(mesh_.bounds.half_size())) / norm(sweep_.move);
}

/// Returns where the centre comes out of the solids that it goes into at `entry`, and of those that overlap or adjoin
/// them; or `entry`, if there are only sheets there.
double MeshSweep::end_of_solid(double entry) const {
    // More fronts than this in a row are sheets, such as leaves, and looking further would only cost time.
    constexpr int deepest_nesting = 8;
    const double gap = merge_fraction();
    SolidCount solids;
    FlushFaces faces;
    double end = entry;
    for (double searched = entry - gap;;) {
        faces.count = 0;
        const double crossed = next_crossings(searched, never, faces);
        if (crossed == never) return end;
        if (solids.cross(faces)) end = max(entry, crossed);
        if (!solids.is_inside() || solids.nesting() >= deepest_nesting) return end;
        searched = crossed + gap;
    }
}

ProbeSet MeshSweep::probes_through(const Triangle& face) const {
    // No level is likely to have an edge along this, or so along the way from the line to a probe.
    constexpr Vec3 odd_direction{0.5377, 0.3188, 0.7806};
    constexpr double cosine_of_45_degrees = 0.7071067811865476;
    const Vec3 heading = unit_or(sweep_.move, {});
    // The ring is half a seam in radius, so the faces that a probe meets are among those that the line meets.
    const double ring_radius = merge_fraction() * norm(sweep_.move) / 4;
    Vec3 offset = unit_or(cross(heading, odd_direction), unit_or(cross(heading, {1}), {})) * ring_radius;
    std::array corners{face.a, face.b, face.c};
    for (Vec3& corner : corners) corner = project_on_plane(corner - sweep_.from, heading);
    ProbeSet probes = 0;
    for (unsigned probe = 1; probe <= all_probes; probe <<= 1) {
        std::size_t edges_on_left = 0;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Vec3& next = corners[(i + 1) % corners.size()];
            if (dot(cross(corners[i] - offset, next - offset), heading) > 0) ++edges_on_left;
        }
        if (edges_on_left == 0 || edges_on_left == corners.size()) probes |= probe;
        offset = (offset + cross(heading, offset)) * cosine_of_45_degrees;
    }
    return probes;
}

double MeshSweep::next_crossings(double start, double limit, FlushFaces& faces) const {
    const double first = crossing_after(start, min(limit, far_side()), Side::either).fraction;
    if (first == never) return never;
    const double last = first + merge_fraction();
    const MeshSweep ray = with_radius(0);
    ray.for_each_near_face(sweep_.at(start), last - start, [&](LeafRun run, std::uint32_t lane, Crossing crossing) {
        const Face face(ray, run, lane, crossing);
        FlushFace found{face.line_crossing(), face.is_met_from(Side::front), crossing.is_central};
        if (!within(found.touch.fraction, first, last)) return;
        found.probes = found.is_central ? all_probes : probes_through(mesh_.triangle(run, lane));
        // The line runs along such a face, and only rounding makes it cross.
        const bool is_edge_on = abs(dot(found.touch.normal, sweep_.move)) < float_margin * norm(sweep_.move);
        if (is_edge_on && found.probes == 0) return;
        for (FlushFace& other : std::span(faces.items.data(), faces.count)) {
            const bool is_alike = other.is_front == found.is_front &&
                                  mesh_.materials[other.touch.index] == mesh_.materials[found.touch.index];
            if (!is_alike || other.is_central || found.is_central || (other.probes & found.probes) != 0) continue;
            if (mesh_.faces[found.touch.index] < mesh_.faces[other.touch.index]) other.touch = found.touch;
            other.probes |= found.probes;
            return;
        }
        faces.push(found);
    });
    // The seam closes a crack that all the probes have gone through.
    for (FlushFace& face : std::span(faces.items.data(), faces.count)) {
        if (face.probes == 0) face.probes = all_probes;
    }
    return first;
}

double MeshSweep::exit(double entry) const {
    if (sweep_.move == Vec3{}) return entry;
    const double gap = merge_fraction();
    double end = end_of_touch(entry);
    for (double searched = entry - gap;;) {
        const FaceTouch front = crossing_after(searched, end + gap, Side::front);
        if (!front) return end;
        const double back = end_of_solid(front.fraction);
        if (back > end) end = end_of_touch(back);
        searched = back + gap;
    }
}

}  // namespace deadeye::detail
