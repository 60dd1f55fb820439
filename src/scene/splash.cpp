// Who is in a blast is worked out exactly, from the distance to the nearest point of each target. Cover is sampled, by
// sight lines from the centre to a fixed pattern of points in the target's body, so it is the same on every machine. A
// rig's parts count in proportion to their mean silhouettes.

#include "scene/splash.hpp"

#include "scene/casts.hpp"
#include "scene/mesh_sweep.hpp"
#include "scene/nearby.hpp"
#include "scene/posed_object.hpp"

namespace deadeye::detail {
namespace {

/// Each sample costs a cast. A simple target's cover comes in sixteenths, and a rig of many parts gets four for each.
constexpr std::uint32_t samples_per_target = 16;
constexpr std::uint32_t fewest_samples_per_part = 4;

/// Returns one of `count` points of a lattice that fills the cube from -1 to 1. The strides are odd, so with 4 or 16
/// points they are evenly spaced along each axis.
Vec3 point_in_cube(std::uint32_t i, std::uint32_t count) {
    assert(i < count);
    const auto along = [&](std::uint32_t stride, std::uint32_t first) {
        return ((i * stride + first) % count + 0.5) * 2 / count - 1;
    };
    return {along(1, 0), along(7, 1), along(13, 2)};
}

/// Returns a unit vector at right angles to a unit axis. Most capsules stand upright, give or take rounding, and the
/// direction of so small a tilt must not turn their sample points.
Vec3 steady_perpendicular(const Vec3& axis) {
    // Radians: far more than the rounding of a pose in float, and too little to see.
    constexpr double least_tilt = 1e-4;
    const bool is_upright = square(axis.x) + square(axis.y) < square(least_tilt);
    return is_upright ? unit_or(project_on_plane({1, 0, 0}, axis), {}) : perpendicular(axis);
}

/// Maps a point of that cube into a solid.
Vec3 point_in_solid(const Solid& solid, Vec3 in_cube, bool is_flat) {
    const double along_axis = in_cube.z;
    if (is_flat) in_cube.z = 0;
    if (solid.shape == Shape::box)
        return solid.to_world({in_cube.x * solid.extent.x, in_cube.y * solid.extent.y, in_cube.z * solid.extent.z});
    const Vec3 in_ball = in_cube * (max_norm(in_cube) / norm(in_cube));
    const double length = norm(solid.extent);
    if (length == 0) return in_ball * solid.radius;
    // A capsule's points run evenly from end to end, and narrow towards its tips.
    const Vec3 axis = solid.extent / length;
    const double height = along_axis * (length + solid.radius);
    const double girth = sqrt(square(solid.radius) - square(max(abs(height) - length, 0.0)));
    const Vec3 across = is_flat ? Vec3{-axis.y, axis.x, 0} : steady_perpendicular(axis);
    const Vec3 aside = across * in_cube.x + cross(axis, across) * (is_flat ? 0 : in_cube.y);
    return axis * height + aside * (girth * max(abs(in_cube.x), is_flat ? 0 : abs(in_cube.y)) / norm(aside));
}

/// Returns a solid's mean area as seen from all sides, which is a quarter of its surface (Cauchy's formula). In 2D, it
/// returns the perimeter.
double mean_silhouette(const Solid& solid, bool is_flat) {
    const Vec3& e = solid.extent;
    if (solid.shape == Shape::box) return is_flat ? 4 * (e.x + e.y) : 2 * (e.x * e.y + e.y * e.z + e.z * e.x);
    return is_flat ? 2 * pi * solid.radius + 4 * norm(e) : pi * solid.radius * (solid.radius + norm(e));
}

/// Returns where the sight lines start. That is lifted off the surface that the blast is on, in case the game worked
/// the centre out in float.
Vec3 eye_of(const Splash& splash) {
    // The lift stays within a thousandth of the radius, so that it does not change what a small blast can see.
    constexpr double share_of_radius = 0x1p-10;
    const double magnitude = max_norm(splash.centre);
    const double wanted = float_margin * (magnitude + min(splash.radius, 1.0));
    const double most = share_of_radius * splash.radius + clearance_rounding * magnitude;
    return splash.centre + unit_or(splash.normal, {}) * min(wanted, most);
}

/// Measures the objects around one splash.
class Blast {
public:
    Blast(const SceneCore& scene, const Splash& splash)
        : scene_(scene),
          splash_(splash),
          time_(splash.time.value_or(scene.clock().now())),
          slice_(scene.clock().slice(time_, 0)),
          eye_(eye_of(splash)) {}

    [[nodiscard]] const TimeSlice& slice() const { return slice_; }

    [[nodiscard]] std::optional<Victim> victim(const SceneObject& object) const {
        if (object.collider.wall) return {};
        const PosedObject posed(scene_, object, slice_);
        if ((posed.layers() & splash_.mask) == 0) return {};
        Victim victim{.collider = object.handle, .id = object.collider.id, .distance = infinity};
        if (object.kind == ObjectKind::mesh)
            measure_mesh(posed, victim);
        else
            for_each_part(posed, [&](std::uint32_t part, const Vec3& centre, const Solid& solid) {
                const auto [distance, normal] = solid.nearest(splash_.centre - centre);
                if (distance < victim.distance) set_nearest(victim, part, distance, normal);
            });
        if (victim.distance > splash_.radius || victim.distance == infinity) return {};
        if (splash_.cover_mask != 0) victim.cover = cover_of(posed, victim);
        return victim;
    }

private:
    /// Calls `visit(part, centre, solid)` for each part of a rig. A collider is visited as part 0, and so is the box
    /// around a mesh.
    void for_each_part(const PosedObject& posed,
                       FunctionRef<void(std::uint32_t, const Vec3&, const Solid&)> visit) const {
        const SceneObject& object = posed.object();
        if (object.kind != ObjectKind::rig) {
            const Vec3 offset = object.mesh ? posed.solid().to_world(object.mesh->bounds.centre()) : Vec3{};
            return visit(0, posed.position() + offset, posed.solid());
        }
        const PosedObject::Rows rows = posed.rows();
        for (std::uint32_t i = 0; i < rows.from.count; ++i) {
            if ((rows.from.keyframes[i].layers & splash_.mask) == 0) continue;
            const PosedPart part = PosedObject::part(rows, i);
            visit(i, posed.position() + part.centre, part.solid);
        }
    }

    void set_nearest(Victim& victim, std::uint32_t part, double distance, const Vec3& normal) const {
        victim.part = part;
        victim.distance = distance;
        victim.point = splash_.centre - normal * distance;
    }

    void measure_mesh(const PosedObject& posed, Victim& victim) const {
        const MeshCore& mesh = *posed.object().mesh;
        const Vec3 centre = posed.solid().to_local(splash_.centre - posed.position());
        const double radius = min(splash_.radius, norm(centre - mesh.bounds.centre()) + norm(mesh.bounds.half_size()));
        if (const FaceTouch face = MeshSweep(mesh, {centre, {}, radius}, max_norm(posed.position())).nearest())
            set_nearest(victim, mesh.faces[face.index], radius - face.depth, posed.solid().to_world(face.normal));
    }

    [[nodiscard]] bool hides(const Vec3& point) const {
        return is_hidden(scene_, eye_, point, time_, splash_.cover_mask);
    }

    /// Returns the share of a target that is hidden from the blast, from 0 to 1.
    [[nodiscard]] double cover_of(const PosedObject& posed, const Victim& victim) const {
        if (posed.object().is_plane()) return hides(victim.point) ? 1 : 0;
        const std::uint32_t samples = posed.object().parts.count < samples_per_target / fewest_samples_per_part
                                          ? samples_per_target
                                          : fewest_samples_per_part;
        double hidden = 0;
        double whole = 0;
        for_each_part(posed, [&](std::uint32_t, const Vec3& centre, const Solid& solid) {
            // A part with no size still counts, when there is no other.
            const double weight = mean_silhouette(solid, scene_.is_flat()) + DBL_MIN;
            std::uint32_t hidden_samples = 0;
            for (std::uint32_t i = 0; i < samples; ++i) {
                if (hides(centre + point_in_solid(solid, point_in_cube(i, samples), scene_.is_flat())))
                    ++hidden_samples;
            }
            hidden += weight * hidden_samples;
            whole += weight * samples;
        });
        return hidden / whole;
    }

    const SceneCore& scene_;
    const Splash& splash_;
    double time_;
    TimeSlice slice_;
    Vec3 eye_;  ///< Where sight lines start.
};

}  // namespace

Status find_victims(const SceneCore& scene, const Splash& splash, FunctionRef<void(const Victim&)> take) {
    DEADEYE_TRY(require(is_in_range(splash.centre), Status::bad_position));
    DEADEYE_TRY(require(splash.radius >= 0, Status::bad_radius));
    DEADEYE_TRY(require(is_finite(splash.normal), Status::bad_direction));
    if (splash.time) DEADEYE_TRY(scene.validate_time(*splash.time));
    const Blast blast(scene, splash);
    for_each_around(scene.index(), splash.centre, splash.radius, blast.slice(), [&](Slot slot) {
        if (const std::optional<Victim> victim = blast.victim(scene.object(slot))) take(*victim);
    });
    return Status::ok;
}

}  // namespace deadeye::detail
