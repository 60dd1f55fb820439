#pragma once

#include "deadeye/mesh.hpp"
#include "math/function_ref.hpp"

namespace deadeye::detail {

/// What a mesh is built from, whatever its dimensions and precision.
struct MeshArrays {
    std::size_t vertex_count;
    FunctionRef<Vec3(std::size_t)> vertex;
    std::span<const std::uint32_t> indices;
    std::size_t corners_per_face;  ///< 3 for triangles, or 2 for the segments of a 2D mesh.
    bool is_float;                 ///< Whether the caller's vertices are floats, which need a wider seam.
    const MeshOptions& options;
};

/// Checks the arrays and builds a mesh from them. On failure, `mesh` is left empty.
Status build_mesh(SharedMesh& mesh, const MeshArrays& arrays);

}  // namespace deadeye::detail
