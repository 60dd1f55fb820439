#pragma once

#include <atomic>

#include "deadeye/mesh.hpp"
#include "scene/tree_jobs.hpp"
#include "scene/triangle.hpp"

namespace deadeye::detail {

/// A built mesh, at the start of the block that it owns. A 2D segment is a triangle that stands across z = 0.
struct MeshCore {
    Block memory;
    std::atomic<std::uint32_t>* owners = nullptr;
    std::uint32_t face_count = 0;
    std::uint64_t hash = 0;
    Aabb bounds{};
    Vec3 origin{};  ///< Of the tree's floats.
    double least_seam = 0, most_seam = 0;
    double magnitude = 0;  ///< Of its largest coordinate.
    bool uses_avx2 = false;
    TreeNode* nodes = nullptr;
    double* corners = nullptr;       ///< As MeshWalk reads them.
    std::uint32_t* faces = nullptr;  ///< The caller's number for each, in the tree's order.
    MaterialId* materials = nullptr;

    [[nodiscard]] DEADEYE_INLINE double* rows_of(const LeafRun& run) const {
        return corners + run.first * numbers_per_face;
    }
    [[nodiscard]] DEADEYE_INLINE Triangle triangle(const LeafRun& run, std::size_t lane) const {
        const double* const row = rows_of(run) + lane;
        const std::size_t n = run.count;
        return {
            {row[0], row[n], row[2 * n]}, {row[3 * n], row[4 * n], row[5 * n]}, {row[6 * n], row[7 * n], row[8 * n]}};
    }

    /// How far past its edges a face reaches, whose largest coordinate is `face_magnitude`.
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
