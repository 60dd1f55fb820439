#pragma once

// The arguments of the tree kernels, which are compiled once for each instruction set.

#include "math/function_ref.hpp"
#include "scene/tree.hpp"

namespace deadeye::detail {

/// Three corners of three coordinates each.
inline constexpr std::size_t numbers_per_face = 9;

/// How a path's whole line goes by a face.
struct Crossing {
    bool is_pierced;  ///< It goes through, by a test that leaves no gap between faces.
    bool is_central;  ///< It goes through further from every edge than the path's padding and the seam.
};

}  // namespace deadeye::detail

namespace deadeye::jobs {

/// Visits each face of a mesh that may come within `padding + seam` of a path.
struct MeshWalk {
    using Lane = float;

    const detail::TreeNode* nodes;  ///< Their boxes hold the seams already.
    /// Leaf by leaf. A leaf of n faces has nine rows of n numbers: the first corners' x, their y, and so on.
    const double* corners;
    const Vec3& origin;  ///< Of the tree.
    const Vec3& from;
    const Vec3& move;
    double padding;       ///< The path's radius, with its rounding.
    double seam;          ///< The widest of the mesh's seams.
    const double& limit;  ///< The fraction of the move to go up to. A visit may lower it.
    detail::FunctionRef<void(detail::LeafRun run, std::uint32_t lane, detail::Crossing crossing)> visit;
    bool prefetches;  ///< The mesh is so large that its nodes are worth fetching ahead.
};

/// Finds where a ray first meets the box of any leaf.
struct LeafSearch {
    using Lane = float;

    const detail::TreeNode* nodes;
    const detail::TreeRay& ray;
    double limit;  ///< The fraction to go up to. It becomes the answer, if there is one.
    bool is_met = false;
};

/// Tests a ray against every box of some nodes.
struct NodeScan {
    using Lane = float;
    /// As many as have a bit for each box in a LaneSet.
    static constexpr std::size_t most_nodes = 16;
    /// A bit for each box.
    using LaneSet = std::array<std::uint64_t, 2>;

    std::span<const detail::TreeNode> nodes;
    const detail::TreeRay& ray;
    float limit;
    LaneSet met{};
};

}  // namespace deadeye::jobs
