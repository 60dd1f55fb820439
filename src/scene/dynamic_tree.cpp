// An R-tree (Guttman, 1984). All items are at one depth. A new box goes down the children that grow least, and a node
// that overflows splits where the two halves' surfaces are smallest. A node that runs low is dissolved, and its
// children go in afresh, which also keeps the tree from decaying as things move.

#include "scene/dynamic_tree.hpp"

#include "math/roots.hpp"
#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

/// Every node but the root has at least this many children. It is the nearest to the 40% of eight that an R*-tree uses.
constexpr std::uint32_t fewest_children = 3;

bool holds(const FloatAabb& outer, const FloatAabb& inner) {
    FloatAabb both = outer;
    both.include(inner);
    return both.low == outer.low && both.high == outer.high;
}

}  // namespace

void DynamicTree::allocate(Arena& arena) {
    nodes_ = arena.take_on_cache_line<TreeNode>(node_capacity());
    infos_ = arena.take<NodeInfo>(node_capacity());
    items_ = arena.take<ItemInfo>(capacity_);
}

DynamicTree::Entry DynamicTree::entry_of_item(std::uint32_t item) const {
    return {FloatAabb::around(items_[item].box, origin_), TreeNode::leaf_flag | item};
}

DynamicTree::Entry DynamicTree::entry_of_node(std::uint32_t node) const {
    Entry entry{{}, node};
    for (std::uint32_t lane = 0; lane < infos_[node].count; ++lane) entry.box.include(box_of_child(nodes_[node], lane));
    return entry;
}

std::uint32_t DynamicTree::new_node(std::uint32_t height) {
    std::uint32_t node = first_free_;
    if (node == none) {
        node = nodes_used_;
        ++nodes_used_;
    } else {
        first_free_ = infos_[node].parent.node;
    }
    assert(node < node_capacity());
    clear_children(nodes_[node]);
    infos_[node] = {{}, 0, height};
    return node;
}

void DynamicTree::free_node(std::uint32_t node) {
    assert(node < nodes_used_ && node != root_);
    infos_[node].parent.node = first_free_;
    first_free_ = node;
}

/// Writes a child into a lane, and tells the child where it is.
void DynamicTree::attach(const ParentLink& parent, const Entry& entry) {
    set_child(nodes_[parent.node], parent.lane, entry.box, entry.child);
    if ((entry.child & TreeNode::leaf_flag) != 0)
        items_[entry.child & ~TreeNode::leaf_flag].parent = parent;
    else
        infos_[entry.child].parent = parent;
}

void DynamicTree::append(std::uint32_t node, const Entry& entry) {
    const std::uint32_t lane = infos_[node].count;
    assert(lane < TreeNode::width);
    ++infos_[node].count;
    attach({node, lane}, entry);
}

/// Fits the boxes above a node to their contents again, up to the first that does not change.
void DynamicTree::refit(std::uint32_t node) {
    for (; node != root_; node = infos_[node].parent.node) {
        const ParentLink parent = infos_[node].parent;
        const FloatAabb before = box_of_child(nodes_[parent.node], parent.lane);
        const FloatAabb after = entry_of_node(node).box;
        if (after.low == before.low && after.high == before.high) return;
        set_child(nodes_[parent.node], parent.lane, after, node);
    }
}

/// Returns the node at a height that a box is cheapest to add to: on the way down, the child whose area grows least.
std::uint32_t DynamicTree::best_node(const FloatAabb& box, std::uint32_t height) const {
    // Children that already hold the box all grow by 0. This small weight on size picks the smallest of them.
    constexpr float weight_of_size = 0x1p-6F;
    std::uint32_t node = root_;
    while (infos_[node].height > height) {
        std::uint32_t best_lane = 0;
        float least_cost = FloatAabb::unbounded;
        assert(infos_[node].count > 0);
        for (std::uint32_t lane = 0; lane < infos_[node].count; ++lane) {
            FloatAabb child = box_of_child(nodes_[node], lane);
            const float before = child.area();
            child.include(box);
            const float cost = child.area() - before * (1 - weight_of_size);
            best_lane = cost < least_cost ? lane : best_lane;
            least_cost = min(cost, least_cost);
        }
        node = nodes_[node].children[best_lane];
    }
    return node;
}

void DynamicTree::add_to(std::uint32_t node, const Entry& entry) {
    if (infos_[node].count == TreeNode::width) return split(node, entry);
    append(node, entry);
    refit(node);
}

/// Shares a full node's children, and one more, between the node and a new sibling. Every cut along each axis is tried,
/// and the surface area heuristic picks one.
void DynamicTree::split(std::uint32_t node, const Entry& extra) {
    assert(infos_[node].count == TreeNode::width);
    constexpr std::uint32_t count = TreeNode::width + 1;
    std::array<Entry, count> entries{extra};
    for (std::uint32_t lane = 0; lane < TreeNode::width; ++lane)
        entries[lane + 1] = {box_of_child(nodes_[node], lane), nodes_[node].children[lane]};

    std::array<Entry, count> best_order = entries;
    std::uint32_t best_cut = count / 2;
    float least_cost = FloatAabb::unbounded;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        insertion_sort(std::span(entries), [axis](const Entry& a, const Entry& b) {
            return a.box.low[axis] + a.box.high[axis] < b.box.low[axis] + b.box.high[axis];
        });
        for (std::uint32_t cut = fewest_children; cut <= count - fewest_children; ++cut) {
            std::array<FloatAabb, 2> halves;
            for (std::uint32_t i = 0; i < count; ++i) halves[i < cut ? 0 : 1].include(entries[i].box);
            const float cost =
                halves[0].area() * static_cast<float>(cut) + halves[1].area() * static_cast<float>(count - cut);
            if (cost >= least_cost) continue;
            least_cost = cost;
            best_cut = cut;
            best_order = entries;
        }
    }

    const std::uint32_t sibling = new_node(infos_[node].height);
    clear_children(nodes_[node]);
    infos_[node].count = 0;
    for (std::uint32_t i = 0; i < count; ++i) append(i < best_cut ? node : sibling, best_order[i]);
    if (node == root_) {
        root_ = new_node(infos_[node].height + 1);
        append(root_, entry_of_node(node));
    } else {
        attach(infos_[node].parent, entry_of_node(node));
    }
    add_to(infos_[node].parent.node, entry_of_node(sibling));
}

/// Takes a child out of its node. If that leaves too few, the node is dissolved and the others are inserted again.
void DynamicTree::detach(ParentLink parent) {
    const std::uint32_t node = parent.node;
    assert(parent.lane < infos_[node].count);
    --infos_[node].count;
    const std::uint32_t left = infos_[node].count;
    const auto entry_in = [&](std::uint32_t lane) {
        return Entry{box_of_child(nodes_[node], lane), nodes_[node].children[lane]};
    };
    attach(parent, entry_in(left));
    set_child(nodes_[node], left, {}, 0);
    if (node == root_ || left >= fewest_children) return refit(node);

    assert(left == fewest_children - 1);
    const std::array<Entry, fewest_children - 1> orphans{entry_in(0), entry_in(1)};
    const NodeInfo dissolved = infos_[node];
    detach(dissolved.parent);
    free_node(node);
    for (const Entry& orphan : orphans) add_to(best_node(orphan.box, dissolved.height), orphan);
}

// Floats are coarse far from their origin. When most new items are far from it but near each other, the tree is rebuilt
// with its origin among them. Waiting for a quarter as many as it holds spreads the cost of that.
void DynamicTree::keep_origin_near(const Vec3& position) {
    // At this ratio, ten of a float's 24 bits go on the distance from the origin.
    constexpr double far_ratio = 1024;
    const bool is_far = max_norm(position - origin_) > far_ratio * max_norm(position - last_position_);
    last_position_ = position;
    if (is_far)
        ++far_inserts_;
    else if (far_inserts_ > 0)
        --far_inserts_;
    if (count_ > 0 && far_inserts_ <= count_ / 4 + TreeNode::width) return;

    origin_ = position;
    far_inserts_ = 0;
    nodes_used_ = 0;
    first_free_ = none;
    root_ = new_node(0);
    for (std::uint32_t item = 0; count_ > 0 && item < items_used_; ++item) {
        if (!contains(item)) continue;
        const Entry entry = entry_of_item(item);
        add_to(best_node(entry.box, 0), entry);
    }
}

void DynamicTree::insert(std::uint32_t item, const Aabb& box) {
    assert(item < capacity_ && !contains(item));
    for (; items_used_ <= item; ++items_used_) items_[items_used_].parent = {};
    keep_origin_near(box.centre());
    items_[item].box = box;
    const Entry entry = entry_of_item(item);
    add_to(best_node(entry.box, 0), entry);
    ++count_;
}

void DynamicTree::erase(std::uint32_t item) {
    assert(contains(item));
    detach(items_[item].parent);
    items_[item].parent = {};
    --count_;
    // A root with a single child is replaced by that child.
    while (infos_[root_].height > 0 && infos_[root_].count == 1) {
        const std::uint32_t old_root = root_;
        root_ = nodes_[old_root].children[0];
        free_node(old_root);
    }
}

void DynamicTree::move(std::uint32_t item, const Aabb& box) {
    assert(contains(item));
    items_[item].box = box;
    const ParentLink parent = items_[item].parent;
    const Entry entry = entry_of_item(item);
    const ParentLink above = infos_[parent.node].parent;
    // While the item is within its node's box it keeps its lane, which is much cheaper than inserting it again.
    if (parent.node != root_ && holds(box_of_child(nodes_[above.node], above.lane), entry.box)) {
        attach(parent, entry);
        return refit(parent.node);
    }
    erase(item);
    insert(item, box);
}

void DynamicTree::copy_from(const DynamicTree& other) {
    assert(capacity_ == other.capacity_);
    const DynamicTree own = std::exchange(*this, other);
    nodes_ = own.nodes_;
    infos_ = own.infos_;
    items_ = own.items_;
    std::copy_n(other.nodes_, nodes_used_, nodes_);
    std::copy_n(other.infos_, nodes_used_, infos_);
    std::copy_n(other.items_, items_used_, items_);
}

}  // namespace deadeye::detail
