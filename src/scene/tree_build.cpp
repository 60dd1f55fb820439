// A top-down build by the surface area heuristic, with binned centres (Wald, 2007). A node starts as one group of
// items, and its largest group is split in two until it has eight. The order of every step is fixed, so the tree is the
// same on every platform.

#include "scene/tree_build.hpp"

namespace deadeye::detail {
namespace {

/// A leaf's triangles are tested this many at a time, so a smaller group is not worth splitting.
constexpr std::uint32_t items_per_test = 4;
/// The usual number for a binned build. More cost time, and seldom find a better split.
constexpr std::uint32_t most_bins = 16;
/// A split is chosen from about this many items. More make the build slower and the tree no better.
constexpr std::uint32_t sample_size = 256;
/// From this depth on, groups are simply halved. That ends within nine more nodes, however the items lie.
constexpr std::size_t deepest_chosen_split = TreeNode::max_depth - 10;

using Corner = FloatAabb::Corner;

/// A run of the items that will share a child.
struct ItemGroup {
    std::uint32_t first = 0, count = 0;
    FloatAabb box{};
    FloatAabb centres{};  ///< Around twice each item's centre.

    DEADEYE_INLINE void include(const FloatAabb& item) {
        const Corner centre = item.twice_centre();
        box.include(item);
        centres.include(centre, centre);
    }
};

/// Items whose doubled centre is below `position` on the axis go first.
struct SplitPlane {
    std::size_t axis = 0;
    float position = -FloatAabb::unbounded;
};

/// The items whose centres fall in one interval of an axis.
struct Bin {
    FloatAabb box{};
    std::uint32_t count = 0;

    DEADEYE_INLINE void include(const FloatAabb& other, std::uint32_t items) {
        box.include(other);
        count += items;
    }
    /// The surface area heuristic: the chance of being met, times the tests that it would then take.
    [[nodiscard]] DEADEYE_INLINE float cost() const {
        const std::uint32_t tests = (count + items_per_test - 1) / items_per_test;
        return box.area() * static_cast<float>(tests);
    }
};

class TreeBuilder {
public:
    TreeBuilder(std::span<TreeItem> items, TreeNode* nodes) : items_(items.data()), nodes_(nodes) {}

    [[nodiscard]] std::uint32_t node_count() const { return node_count_; }

    [[nodiscard]] ItemGroup group_of(std::uint32_t first, std::uint32_t count) const {
        ItemGroup group{first, count};
        for (const TreeItem& item : std::span(items_ + first, count)) group.include(item.box);
        return group;
    }

    /// Builds the subtree over a group, and returns the index of its root.
    std::uint32_t make_node(const ItemGroup& all, std::size_t depth) {
        assert(depth < TreeNode::max_depth);
        std::array<ItemGroup, TreeNode::width> groups{all};
        std::size_t count = 1;
        const bool halves = depth >= deepest_chosen_split;
        for (; count < groups.size(); ++count) {
            ItemGroup* const largest = next_to_split(std::span(groups).first(count), halves);
            if (!largest) break;
            groups[count] = split(*largest, halves);
        }
        const std::uint32_t index = node_count_;
        ++node_count_;
        clear_children(nodes_[index]);
        for (std::size_t lane = 0; lane < count; ++lane) {
            const ItemGroup& group = groups[lane];
            const bool is_leaf = group.count <= LeafRun::longest;
            const std::uint32_t child =
                is_leaf ? LeafRun{group.first, group.count}.child() : make_node(group, depth + 1);
            set_child(nodes_[index], lane, group.box, child);
        }
        return index;
    }

private:
    /// Returns the largest group that is worth splitting, by area or by count; or null.
    static ItemGroup* next_to_split(std::span<ItemGroup> groups, bool by_count) {
        ItemGroup* largest = nullptr;
        float largest_size = -1;
        for (ItemGroup& group : groups) {
            const float size = by_count ? static_cast<float>(group.count) : group.box.area();
            if (group.count <= items_per_test || size <= largest_size) continue;
            largest = &group;
            largest_size = size;
        }
        return largest;
    }

    /// Splits a group in two. It leaves the first half in `group`, and returns the second.
    ItemGroup split(ItemGroup& group, bool halves) const {
        assert(group.count >= 2);
        const ItemGroup all = group;
        if (!halves) {
            const ItemGroup second = partition(group, cheapest_plane(all));
            if (group.count > 0 && second.count > 0) return second;
        }
        group = group_of(all.first, all.count / 2);
        return group_of(all.first + group.count, all.count - group.count);
    }

    /// Sorts a sample of the group into bins on each axis, and returns the boundary between bins that costs least.
    [[nodiscard]] SplitPlane cheapest_plane(const ItemGroup& group) const {
        // A small group gets fewer bins, since most would be empty.
        constexpr std::uint32_t fewest_bins = 3;
        constexpr std::uint32_t items_per_bin = 8;
        constexpr double least_span = 1e-30;     // Avoids a division by zero where all the centres are the same.
        constexpr double just_under_1 = 0.9999;  // Keeps the highest centre in the last bin.
        const std::uint32_t bin_count = std::min(most_bins, fewest_bins + group.count / items_per_bin);
        const Corner start = load<Corner>(group.centres.low.data());
        const Corner span = max(load<Corner>(group.centres.high.data()) - start, Corner(least_span));
        const Corner bins_per_unit = Corner(bin_count * just_under_1) / span;

        std::array<std::array<Bin, 3>, most_bins> bins;
        // Setting the low bit keeps the stride from being 0.
        const std::uint32_t stride = group.count / sample_size | 1U;
        for (std::uint32_t i = 0; i < group.count; i += stride) {
            const FloatAabb& box = items_[group.first + i].box;
            std::array<float, 4> in_bins;
            store(in_bins.data(), (box.twice_centre() - start) * bins_per_unit);
            for (std::size_t axis = 0; axis < 3; ++axis)
                bins[static_cast<std::uint32_t>(in_bins[axis])][axis].include(box, 1);
        }

        std::array<float, 4> bin_size;
        store(bin_size.data(), Corner(1) / bins_per_unit);
        SplitPlane best;
        float least_cost = FloatAabb::unbounded;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            std::array<float, most_bins> cost_above;
            Bin above;
            for (std::uint32_t i = bin_count - 1; i > 0; --i) {
                above.include(bins[i][axis].box, bins[i][axis].count);
                cost_above[i] = above.count > 0 ? above.cost() : FloatAabb::unbounded;
            }
            Bin below;
            for (std::uint32_t i = 1; i < bin_count; ++i) {
                below.include(bins[i - 1][axis].box, bins[i - 1][axis].count);
                const float cost = below.count > 0 ? below.cost() + cost_above[i] : FloatAabb::unbounded;
                if (cost >= least_cost) continue;
                least_cost = cost;
                best = {axis, group.centres.low[axis] + bin_size[axis] * static_cast<float>(i)};
            }
        }
        return best;
    }

    /// Leaves the items below the plane in `group`, and returns the others.
    ItemGroup partition(ItemGroup& group, const SplitPlane& plane) const {
        const auto is_below = [&](const TreeItem& item) {
            return item.box.low[plane.axis] + item.box.high[plane.axis] < plane.position;
        };
        ItemGroup below;
        ItemGroup above;
        TreeItem* front = items_ + group.first;
        TreeItem* back = front + group.count;
        while (true) {
            for (; front != back && is_below(*front); ++front) below.include(front->box);
            for (; front != back && !is_below(back[-1]); --back) above.include(back[-1].box);
            if (front == back) break;
            std::swap(*front, back[-1]);
        }
        below.first = group.first;
        above.first = static_cast<std::uint32_t>(front - items_);
        below.count = above.first - below.first;
        above.count = group.count - below.count;
        group = below;
        return above;
    }

    TreeItem* items_;
    TreeNode* nodes_;
    std::uint32_t node_count_ = 0;
};

}  // namespace

std::uint32_t build_tree(std::span<TreeItem> items, TreeNode* nodes) {
    assert(!items.empty());
    TreeBuilder builder(items, nodes);
    builder.make_node(builder.group_of(0, static_cast<std::uint32_t>(items.size())), 0);
    assert(builder.node_count() <= most_nodes(items.size()));
    return builder.node_count();
}

}  // namespace deadeye::detail
