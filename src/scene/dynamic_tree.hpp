#pragma once

#include "math/arena.hpp"
#include "scene/bounds.hpp"

namespace deadeye::detail {

/// A bounding volume hierarchy whose boxes can be inserted, moved and erased, each in logarithmic time. The caller
/// numbers the items from 0 to below the capacity, and a walk gets those numbers as its leaves.
class DynamicTree {
public:
    explicit DynamicTree(std::uint32_t capacity) : capacity_(capacity) {}
    void allocate(Arena& arena);

    [[nodiscard]] bool is_empty() const { return count_ == 0; }
    [[nodiscard]] std::uint32_t size() const { return count_; }
    /// The item of a tree that has just one.
    [[nodiscard]] std::uint32_t only_item() const {
        assert(count_ == 1);
        return nodes_[root_].children[0] & ~TreeNode::leaf_flag;
    }
    [[nodiscard]] const TreeNode* nodes() const { return nodes_; }
    /// The child that a walk starts from. The tree must not be empty.
    [[nodiscard]] std::uint32_t root() const { return root_; }
    /// The point that the nodes' float boxes are relative to.
    [[nodiscard]] const Vec3& origin() const { return origin_; }

    void insert(std::uint32_t item, const Aabb& box);
    void erase(std::uint32_t item);
    /// Gives an item in the tree another box.
    void move(std::uint32_t item, const Aabb& box);

    void copy_from(const DynamicTree& other);

private:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    /// A child, and the box around it.
    struct Entry {
        FloatAabb box;
        std::uint32_t child;
    };
    /// The node that holds a child, and which of its lanes that is.
    struct ParentLink {
        std::uint32_t node = none;
        std::uint32_t lane = 0;
    };
    struct NodeInfo {
        ParentLink parent;     ///< In a free node, this names the next free one.
        std::uint32_t count;   ///< Its children fill the first lanes.
        std::uint32_t height;  ///< 0 if its children are items.
    };
    struct ItemInfo {
        ParentLink parent;  ///< Its node is `none` while the item is not in the tree.
        Aabb box;           ///< Kept in double, so that the tree can be rebuilt about another origin.
    };

    /// A tree has at most half as many nodes as items, and needs a few more in the middle of a change.
    [[nodiscard]] std::uint32_t node_capacity() const { return capacity_ / 2 + 4; }
    [[nodiscard]] bool contains(std::uint32_t item) const {
        return item < items_used_ && items_[item].parent.node != none;
    }
    [[nodiscard]] Entry entry_of_item(std::uint32_t item) const;
    [[nodiscard]] Entry entry_of_node(std::uint32_t node) const;
    [[nodiscard]] std::uint32_t best_node(const FloatAabb& box, std::uint32_t height) const;
    std::uint32_t new_node(std::uint32_t height);
    void free_node(std::uint32_t node);
    void attach(const ParentLink& parent, const Entry& entry);
    void append(std::uint32_t node, const Entry& entry);
    void add_to(std::uint32_t node, const Entry& entry);
    void split(std::uint32_t node, const Entry& extra);
    void detach(ParentLink parent);
    void refit(std::uint32_t node);
    void keep_origin_near(const Vec3& position);

    std::uint32_t capacity_;
    std::uint32_t count_ = 0;
    std::uint32_t items_used_ = 0;  ///< No item from here on has ever been inserted.
    std::uint32_t nodes_used_ = 0;  ///< Those in the tree, and those in the free list.
    std::uint32_t root_ = 0;
    std::uint32_t first_free_ = none;
    std::uint32_t far_inserts_ = 0;  ///< How many more of the recent inserts were far from the origin than near it.
    Vec3 origin_{};
    Vec3 last_position_{};  ///< Of the latest insert.
    TreeNode* nodes_ = nullptr;
    NodeInfo* infos_ = nullptr;
    ItemInfo* items_ = nullptr;
};

}  // namespace deadeye::detail
