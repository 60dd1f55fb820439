#pragma once

#include <atomic>

#include "deadeye/mesh.hpp"
#include "scene/tree_jobs.hpp"
#include "scene/triangle.hpp"

namespace deadeye::detail {

/// A built mesh, at the start of the block that it owns. A 2D segment is a triangle that stands across z = 0.
struct MeshCore {
    Block memory;
    std::atomic<std::uint32_t>* owners = nullptr;  ///< The reference count.
    std::uint32_t face_count = 0;
    std::uint64_t hash = 0;
    Aabb bounds{};
    Vec3 origin{};  ///< The point that the tree's float boxes are relative to.
    // A seam is how far a face reaches past its edges, to close the cracks between faces. It is between these two.
    double least_seam = 0;
    double most_seam = 0;
    double magnitude = 0;  ///< The size of its largest coordinate.
    bool uses_avx2 = false;
    TreeNode* nodes = nullptr;
    double* corners = nullptr;        ///< In the layout that MeshWalk describes.
    std::uint32_t* faces = nullptr;   ///< The caller's number for each face, in the tree's order.
    MaterialId* materials = nullptr;  ///< For each face, in the tree's order.

    [[nodiscard]] DEADEYE_INLINE double* rows_of(const LeafRun& run) const {
        return corners + run.first * numbers_per_face;
    }
    [[nodiscard]] DEADEYE_INLINE Triangle triangle(const LeafRun& run, std::size_t lane) const {
        assert(lane < run.count && run.first + run.count <= face_count);
        const double* const row = rows_of(run) + lane;
        const std::size_t n = run.count;
        return {
            {row[0], row[n], row[2 * n]}, {row[3 * n], row[4 * n], row[5 * n]}, {row[6 * n], row[7 * n], row[8 * n]}};
    }

    /// Returns the seam of a face whose largest coordinate is `face_magnitude`.
    [[nodiscard]] DEADEYE_INLINE double seam(double face_magnitude) const {
        // A T-junction opens by the rounding of both its vertex and the edge that it should lie on.
        constexpr double widest_float_crack = 0x1p-22;
        return min(max(face_magnitude * widest_float_crack, least_seam), most_seam);
    }

    void retain() const { owners->fetch_add(1, std::memory_order_relaxed); }
    /// The last owner frees the mesh.
    void release();
};

}  // namespace deadeye::detail
