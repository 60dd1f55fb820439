#pragma once

#include "math/fixed_vector.hpp"
#include "scene/limits.hpp"
#include "scene/mesh_core.hpp"

namespace deadeye::detail {

/// A sweep's touch on one face of a mesh.
struct FaceTouch {
    double fraction = never;  ///< Of the sweep's move.
    Vec3 normal{};            ///< Towards the sweep.
    std::uint32_t index = 0;  ///< Of the face, in the tree's order.
    double depth = 0;         ///< How far into the face a sphere starts, if it does.

    explicit operator bool() const { return fraction < never; }
};

/// A bit for each of eight probes, which are lines that run in a tiny ring around a line. On an edge, they tell the
/// faces of one surface, which share the probes out, from those of two solids, which both have the same probes.
using ProbeSet = std::uint8_t;
inline constexpr ProbeSet all_probes = 0xFF;

/// One of the faces that a line crosses at the same point.
struct FlushFace {
    FaceTouch touch;
    bool is_front = false;    ///< The line goes in by its front.
    bool is_central = false;  ///< As in Crossing.
    ProbeSet probes = 0;      ///< Those that go through it.
};
/// Each solid that begins or ends at a point gives one face there, and it is rare for more than a few to do so.
using FlushFaces = FixedVector<FlushFace, 32>;

using FaceFilter = FunctionRef<bool(const FaceTouch&)>;

/// The queries of one sweep against one mesh, in the mesh's own coordinates.
class MeshSweep {
public:
    /// `frame_magnitude` is the size of any coordinates that the sweep was brought into this frame from.
    MeshSweep(const MeshCore& mesh, const Sweep& sweep, double frame_magnitude)
        : mesh_(mesh), sweep_(sweep), start_magnitude_(max_norm(sweep.from) + frame_magnitude) {
        // The length of a shorter move could be lost when it is squared.
        constexpr double shortest_move = 1e-100;
        if (max_norm(sweep.move) < shortest_move) sweep_.move = {};
    }

    /// The first touch up to the fraction `limit`, which is at most 1.
    ///
    /// A sphere that starts more than `free_depth` into a face touches it at once, with that depth. One that starts
    /// less far in counts as that much smaller in that plane, so that it can slide or leave but go no deeper.
    [[nodiscard]] FaceTouch first(double limit, double free_depth) const {
        if (!is_ray()) return first_of_sphere(limit, free_depth);
        return accepts_ ? first_at_an_edge(limit) : first_of_ray(limit);
    }
    /// The same, among the touches that the filter accepts.
    [[nodiscard]] FaceTouch first_accepted(FaceFilter accepts, double limit, double free_depth) const;
    /// A fraction that is no later than the first touch, or `never`. It is quicker to find than the touch.
    [[nodiscard]] double first_near(double limit) const;
    /// Likewise, from the boxes around the faces. It is quicker still, and may be much too early.
    [[nodiscard]] double first_near_box(double limit) const;
    /// The first touch that begins after the fraction `start`.
    [[nodiscard]] FaceTouch next(double start, double limit) const;
    /// Where the sweep's line is clear of what it began to touch at `entry`, and of any solid behind that.
    [[nodiscard]] double exit(double entry) const;
    /// Returns where the centre's line first crosses a face after `start`, up to `limit`; or `never`. It lists the
    /// faces that are crossed there. Those of one side and material that lie side by side at an edge count as one.
    double next_crossings(double start, double limit, FlushFaces& faces) const;
    /// Returns where a sphere that touches the mesh at `fraction` is free of it, going on from face to face.
    [[nodiscard]] double end_of_touch(double fraction) const;
    /// Touches that are no more than this fraction apart are one, such as those on both sides of an edge.
    [[nodiscard]] double merge_fraction() const;
    /// The face nearest to the sweep's start, if one is within its radius. The distance is the radius less the depth.
    [[nodiscard]] FaceTouch nearest() const;

private:
    class Face;
    enum class Side : std::uint8_t { either, front, back };

    /// Calls `visit(run, lane, crossing)` for the faces near the sweep's move from a point, up to the fraction `limit`.
    template <class Visit>
    void for_each_near_face(const Vec3& from, const double& limit, const Visit& visit) const;
    /// Calls `test(face, limit)` for the faces near the sweep from `start` to `limit`, and returns the earliest result.
    template <class Test>
    FaceTouch earliest(double start, double limit, const Test& test) const;
    [[nodiscard]] FaceTouch first_of_ray(double limit) const;
    [[nodiscard]] FaceTouch first_of_sphere(double limit, double free_depth) const;
    [[nodiscard]] FaceTouch first_at_an_edge(double limit) const;
    [[nodiscard]] bool is_hidden(const Vec3& point) const;
    [[nodiscard]] FaceTouch crossing_after(double start, double limit, Side side) const;
    [[nodiscard]] ProbeSet probes_through(const Triangle& face) const;
    [[nodiscard]] double far_side() const;
    [[nodiscard]] double end_of_solid(double entry) const;
    /// Whether the sphere is so small that it counts as a ray. As a sphere it could slip through a crack that a ray
    /// cannot, or be lost in rounding.
    [[nodiscard]] bool is_ray() const {
        return sweep_.radius == 0 ||
               sweep_.radius <= mesh_.least_seam + merge_rounding * (mesh_.magnitude + start_magnitude_) ||
               sweep_.radius <= mesh_.seam(start_magnitude_);
    }
    [[nodiscard]] double padding() const {
        return sweep_.radius + cull_rounding * (mesh_.magnitude + start_magnitude_);
    }
    [[nodiscard]] MeshSweep with_radius(double radius) const;

    const MeshCore& mesh_;
    Sweep sweep_;
    double
        start_magnitude_;  ///< The size of the coordinates that the start was worked out from, which sets its rounding.
    const FaceFilter* accepts_ = nullptr;
};

}  // namespace deadeye::detail
