#pragma once

#include "deadeye/mesh.hpp"
#include "math/function_ref.hpp"

namespace deadeye::detail {

/// What a mesh is built from, whatever its dimensions and precision.
struct MeshArrays {
    std::size_t vertex_count;
    FunctionRef<Vec3(std::size_t)> vertex;
    std::span<const std::uint32_t> indices;
    std::size_t corners_per_face;
    bool is_float;
    const MeshOptions& options;
};

Status build_mesh(SharedMesh& mesh, const MeshArrays& arrays);

}  // namespace deadeye::detail
