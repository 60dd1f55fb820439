#pragma once

// Walks a tree along a ray, nearest box first, so that an early hit rules out most of the rest.

#include "math/simd/pack.hpp"
#include "scene/tree_jobs.hpp"

namespace deadeye::DEADEYE_ISA {

/// The slab test of one ray against all of a node's boxes at once.
class NodeTest {
public:
    using N = Lanes<float, detail::TreeNode::width>;

    DEADEYE_INLINE explicit NodeTest(const detail::TreeRay& ray) : x_(ray.axes[0]), y_(ray.axes[1]), z_(ray.axes[2]) {}

    /// A bit for each child that the ray meets by `limit`. `entries` gets the fractions at which it does.
    DEADEYE_INLINE unsigned meets(const detail::TreeNode& node, const N& limit, float* entries) const {
        N first = max(max(x_.enter(node), y_.enter(node)), max(z_.enter(node), N(0)));
        N last = min(min(x_.leave(node), y_.leave(node)), min(z_.leave(node), limit));
        store(entries, first);
        return bits(first <= last);
    }

private:
    struct Axis {
        N leading, trailing, enter_rate, leave_rate;
        std::size_t enter_plane, leave_plane;

        DEADEYE_INLINE explicit Axis(const detail::TreeRay::Axis& ray)
            : leading(ray.leading),
              trailing(ray.trailing),
              enter_rate(ray.enter_rate),
              leave_rate(ray.leave_rate),
              enter_plane(ray.enter_plane),
              leave_plane(ray.leave_plane) {}
        [[nodiscard]] DEADEYE_INLINE N enter(const detail::TreeNode& node) const {
            return (load<N>(node.planes[enter_plane].data()) - leading) * enter_rate;
        }
        [[nodiscard]] DEADEYE_INLINE N leave(const detail::TreeNode& node) const {
            return (load<N>(node.planes[leave_plane].data()) - trailing) * leave_rate;
        }
    };
    Axis x_, y_, z_;
};

template <class N>
void run_lanes(On<N>, jobs::NodeScan& job) {
    assert(job.nodes.size() <= jobs::NodeScan::most_nodes);
    const NodeTest test(job.ray);
    const NodeTest::N limit(job.limit);
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    for (std::size_t i = job.nodes.size(); i-- > 0;) {
        std::array<float, detail::TreeNode::width> unused;
        // The two words are one 128-bit mask, which moves up by one node's lanes.
        constexpr unsigned lanes = detail::TreeNode::width;
        high = high << lanes | low >> (64 - lanes);
        low = low << lanes | test.meets(job.nodes[i], limit, unused.data());
    }
    job.met = {low, high};
}

/// Calls `visit(leaf)` for each leaf whose box the ray meets by the fraction `limit`. A visit may lower the limit, and
/// `stop_walk` ends the walk.
///
/// The visitor may also have these:
/// - `prefetch(child)` is told of each child that the ray meets, before that child's turn comes.
/// - `reach_leaf(entry)` is called in place of the visit, with the fraction at which the leaf's box is met.
template <class Visit>
DEADEYE_INLINE void walk_tree(const detail::TreeNode* nodes, std::uint32_t root, const detail::TreeRay& ray,
                              const double& limit, const Visit& visit) {
    using detail::TreeNode;
    constexpr bool prefetches = requires { visit.prefetch(0U); };
    struct Waiting {
        std::uint32_t child;
        float entry;
    };
    std::array<Waiting, (TreeNode::width - 1) * TreeNode::max_depth + 1> stack;
    Waiting* top = stack.data();
    NodeTest test(ray);
    auto reach = static_cast<float>(limit);
    [[maybe_unused]] float entry = 0;

    for (std::uint32_t current = root;;) {
        const NodeTest::N reaches(reach);
        while ((current & TreeNode::leaf_flag) == 0) {
            const TreeNode& node = nodes[current];
            std::array<float, TreeNode::width> entries;
            unsigned lanes = test.meets(node, reaches, entries.data());
            if (lanes == 0) break;
            const auto take_child = [&](unsigned& left) {
                const auto lane = static_cast<std::uint32_t>(std::countr_zero(left));
                left &= left - 1;
                if constexpr (prefetches) visit.prefetch(node.children[lane]);
                return Waiting{node.children[lane], entries[lane]};
            };
            // The nearest child is next. The others go on the stack, the farthest first.
            Waiting nearest = take_child(lanes);
            for (const Waiting* const bottom = top; lanes != 0; ++top) {
                assert(top < stack.data() + stack.size());
                Waiting other = take_child(lanes);
                if (other.entry < nearest.entry) std::swap(other, nearest);
                Waiting* position = top;
                for (; position != bottom && position[-1].entry < other.entry; --position) *position = position[-1];
                *position = other;
            }
            current = nearest.child;
            entry = nearest.entry;
        }
        if ((current & TreeNode::leaf_flag) != 0) {
            if constexpr (requires { visit.reach_leaf(entry); })
                visit.reach_leaf(entry);
            else
                visit(current & ~TreeNode::leaf_flag);
            reach = static_cast<float>(limit);
        }
        // Children that start beyond the limit, which may have fallen since they were pushed, are dropped.
        do {
            if (top == stack.data()) return;
            --top;
        } while (top->entry > reach);
        current = top->child;
        entry = top->entry;
    }
}

}  // namespace deadeye::DEADEYE_ISA
