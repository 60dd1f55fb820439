#pragma once

// The bounding-volume tree that indexes both a mesh's faces and a scene's objects. A node has eight children, so that
// one pass of SIMD tests them all. Boxes are floats and only ever cull: every verdict is worked out in double.

#include "math/base.hpp"

namespace deadeye::detail {

struct TreeNode {
    static constexpr std::size_t width = 8;
    /// Set in a child that is not a node. The other bits are then the tree's owner's.
    static constexpr std::uint32_t leaf_flag = 0x80000000;
    /// No tree is deeper, which bounds the stack of a walk.
    static constexpr std::size_t max_depth = 36;

    /// The low x, y and z of each child's box, then the high ones. An unused lane has an empty box.
    std::array<std::array<float, width>, 6> planes;
    std::array<std::uint32_t, width> children;
};

/// A run of one to eight items, as a leaf of a built tree names it.
struct LeafRun {
    static constexpr std::uint32_t longest = 8;
    std::uint32_t first, count;

    static DEADEYE_INLINE LeafRun of(std::uint32_t leaf) { return {leaf / longest, leaf % longest + 1}; }
    [[nodiscard]] std::uint32_t child() const { return TreeNode::leaf_flag | (first * longest + count - 1); }
};

/// A moving cube, as a tree sees it. Its errors all lean towards meeting a box.
struct TreeRay {
    struct Axis {
        float leading, trailing;                 ///< Where the cube's two sides start.
        float enter_rate, leave_rate;            ///< Fractions of the move for each unit of length.
        std::uint32_t enter_plane, leave_plane;  ///< Into TreeNode::planes.
    };
    std::array<Axis, 3> axes;

    /// `from` is relative to the tree's origin, and `padding` is half the cube's side.
    DEADEYE_INLINE TreeRay(const Vec3& from, const Vec3& move, double padding)
        : axes{along(0, from.x, move.x, padding), along(1, from.y, move.y, padding),
               along(2, from.z, move.z, padding)} {}

private:
    static DEADEYE_INLINE Axis along(std::uint32_t axis, double from, double move, double padding) {
        // A move that stood still would divide by zero. This one is too small to matter, and too large to overflow.
        constexpr double least_move = 1e-20;
        constexpr float rounding = 0x1p-21F;
        const double reach = std::copysign(padding + (std::abs(from) + padding) * rounding + least_move, move);
        const float rate = 1 / static_cast<float>(std::copysign(std::max(std::abs(move), least_move), move));
        const std::uint32_t backwards = std::signbit(move) ? 3 : 0;
        return {static_cast<float>(from + reach),
                static_cast<float>(from - reach),
                rate * (1 - rounding),
                rate * (1 + rounding),
                axis + backwards,
                axis + 3 - backwards};
    }
};

}  // namespace deadeye::detail
