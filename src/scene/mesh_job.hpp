#pragma once

#include "math/function_ref.hpp"
#include "scene/tree.hpp"

namespace deadeye::detail {

inline constexpr std::size_t numbers_per_face = 9;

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
    double padding, seam;
    const double& limit;  ///< The fraction of the move to go up to. A visit may lower it.
    /// `is_pierced` says that the path's whole line goes through the face, by a test that leaves no gap between faces.
    detail::FunctionRef<void(detail::LeafRun run, std::uint32_t lane, bool is_pierced)> visit;
};

}  // namespace deadeye::jobs
