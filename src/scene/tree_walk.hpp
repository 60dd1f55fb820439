#pragma once

// Walks a tree along a ray, nearest box first, so that an early hit rules out most of the rest.

#include "math/simd/pack.hpp"
#include "scene/tree.hpp"

namespace deadeye::DEADEYE_ISA {

/// A ray, spread over a node's lanes.
class NodeTest {
public:
    using N = Lanes<float, detail::TreeNode::width>;

    DEADEYE_INLINE explicit NodeTest(const detail::TreeRay& ray) : ray_(ray) {}

    /// A bit for each child that the ray meets by `limit`. `entries` gets the fractions at which it does.
    DEADEYE_INLINE unsigned meets(const detail::TreeNode& node, float limit, float* entries) const {
        N first = larger(larger(enter(node, 0), enter(node, 1)), larger(enter(node, 2), N(0)));
        N last = smaller(smaller(leave(node, 0), leave(node, 1)), smaller(leave(node, 2), N(limit)));
        store(entries, first);
        return bits(first <= last);
    }

private:
    [[nodiscard]] DEADEYE_INLINE N enter(const detail::TreeNode& node, std::size_t axis) const {
        const detail::TreeRay::Axis& ray = ray_.axes[axis];
        return (load<N>(node.planes[ray.enter_plane].data()) - N(ray.leading)) * N(ray.enter_rate);
    }
    [[nodiscard]] DEADEYE_INLINE N leave(const detail::TreeNode& node, std::size_t axis) const {
        const detail::TreeRay::Axis& ray = ray_.axes[axis];
        return (load<N>(node.planes[ray.leave_plane].data()) - N(ray.trailing)) * N(ray.leave_rate);
    }

    detail::TreeRay ray_;
};

/// Calls `visit(leaf)` for each leaf whose box the ray meets by the fraction `limit`. A visit may lower the limit, and
/// one below zero ends the walk.
template <class Visit>
DEADEYE_INLINE void walk_tree(const detail::TreeNode* nodes, std::uint32_t root, const detail::TreeRay& ray,
                              const double& limit, const Visit& visit) {
    using detail::TreeNode;
    struct Waiting {
        std::uint32_t child;
        float entry;
    };
    std::array<Waiting, (TreeNode::width - 1) * TreeNode::max_depth + 1> stack;
    Waiting* top = stack.data();
    NodeTest test(ray);
    auto reach = static_cast<float>(limit);

    for (std::uint32_t current = root;;) {
        if ((current & TreeNode::leaf_flag) != 0) {
            visit(current & ~TreeNode::leaf_flag);
            reach = static_cast<float>(limit);
        } else {
            const TreeNode& node = nodes[current];
            std::array<float, TreeNode::width> entries;
            if (unsigned lanes = test.meets(node, reach, entries.data()); lanes != 0) {
                const auto next_child = [&] {
                    const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
                    lanes &= lanes - 1;
                    return Waiting{node.children[lane], entries[lane]};
                };
                // The nearest child is next. The others go on the stack, the farthest first.
                Waiting nearest = next_child();
                for (const Waiting* const bottom = top; lanes != 0; ++top) {
                    Waiting other = next_child();
                    if (other.entry < nearest.entry) std::swap(other, nearest);
                    Waiting* place = top;
                    for (; place != bottom && place[-1].entry < other.entry; --place) *place = place[-1];
                    *place = other;
                }
                current = nearest.child;
                continue;
            }
        }
        do {
            if (top == stack.data()) return;
            --top;
        } while (top->entry > reach);
        current = top->child;
    }
}

}  // namespace deadeye::DEADEYE_ISA
