#pragma once

// The bounding volume hierarchy (BVH) that indexes both a mesh's faces and a scene's objects. A node has eight
// children, so that one pass of SIMD tests them all. Boxes are floats and only ever cull: every result is worked out in
// double.

#include "math/base.hpp"

namespace deadeye::detail {

/// A visitor that sets a walk's limit to this ends the walk, because no box is entered before the fraction 0.
inline constexpr double stop_walk = -1;

struct TreeNode {
    static constexpr std::size_t width = 8;
    /// Set in a child that is a leaf. The tree's owner says what the other bits then mean.
    static constexpr std::uint32_t leaf_flag = 0x80000000;
    /// No tree is deeper, which bounds the stack of a walk.
    static constexpr std::size_t max_depth = 36;

    /// The index in `planes` of the high x.
    static constexpr std::uint32_t first_high_plane = 3;

    /// The low x, y and z of each child's box, then the high ones. An unused lane has an empty box.
    std::array<std::array<float, width>, 6> planes;
    std::array<std::uint32_t, width> children;
};

/// A run of one to eight items, as a leaf of a built tree names it.
struct LeafRun {
    static constexpr std::uint32_t longest = 8;
    std::uint32_t first, count;

    static DEADEYE_INLINE LeafRun of(std::uint32_t leaf) { return {leaf / longest, leaf % longest + 1}; }
    [[nodiscard]] std::uint32_t child() const {
        assert(count >= 1 && count <= longest);
        return TreeNode::leaf_flag | (first * longest + count - 1);
    }
};

/// A sweep, prepared for the slab test against a tree's boxes. It is taken as a moving cube, and all of its rounding
/// leans towards meeting a box.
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
        // Beyond the range of a float the slab test would give NaN, and meet even the empty boxes of unused lanes. The
        // walk would then overrun its stack, so a caller's mistake is made harmless.
        const bool is_in_range = std::abs(from) + std::abs(move) + padding < FLT_MAX / 2;
        assert(is_in_range);
        if (!is_in_range) from = move = padding = 0;
        // No move at all would divide by zero. This one is too small to matter, and its reciprocal still fits in a
        // float.
        constexpr double least_move = 1e-20;
        // Eight times the error of one operation on floats, which covers all those of the slab test.
        constexpr float rounding = 0x1p-21F;
        const double reach = std::copysign(padding + (std::abs(from) + padding) * rounding + least_move, move);
        const float rate = 1 / static_cast<float>(std::copysign(std::max(std::abs(move), least_move), move));
        const std::uint32_t backwards = std::signbit(move) ? TreeNode::first_high_plane : 0;
        return {.leading = static_cast<float>(from + reach),
                .trailing = static_cast<float>(from - reach),
                .enter_rate = rate * (1 - rounding),
                .leave_rate = rate * (1 + rounding),
                .enter_plane = axis + backwards,
                .leave_plane = axis + TreeNode::first_high_plane - backwards};
    }
};

}  // namespace deadeye::detail
