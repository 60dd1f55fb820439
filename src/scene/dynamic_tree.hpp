#pragma once

#include "math/arena.hpp"
#include "scene/bounds.hpp"

namespace deadeye::detail {

/// A tree of boxes that come and go, each change in logarithmic time. Its leaves are the items' own numbers.
class DynamicTree {
public:
    explicit DynamicTree(std::uint32_t capacity) : capacity_(capacity) {}
    void allocate(Arena& arena);

    [[nodiscard]] bool is_empty() const { return count_ == 0; }
    [[nodiscard]] std::uint32_t size() const { return count_; }
    /// The item of a tree that has just one.
    [[nodiscard]] std::uint32_t only_item() const { return nodes_[root_].children[0] & ~TreeNode::leaf_flag; }
    [[nodiscard]] const TreeNode* nodes() const { return nodes_; }
    /// The child that a walk starts from. The tree must not be empty.
    [[nodiscard]] std::uint32_t root() const { return root_; }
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
    /// Where a child hangs.
    struct ParentLink {
        std::uint32_t node = none;
        std::uint32_t lane = 0;
    };
    struct NodeInfo {
        ParentLink parent;     ///< A free node's names the next free one.
        std::uint32_t count;   ///< Its children fill the first lanes.
        std::uint32_t height;  ///< 0 if its children are items.
    };
    struct ItemInfo {
        ParentLink parent;
        Aabb box;
    };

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

    std::uint32_t capacity_, count_ = 0, items_used_ = 0, nodes_used_ = 0;
    std::uint32_t root_ = 0, first_free_ = none;
    std::uint32_t far_inserts_ = 0;
    Vec3 origin_{}, last_position_{};
    TreeNode* nodes_ = nullptr;
    NodeInfo* infos_ = nullptr;
    ItemInfo* items_ = nullptr;
};

}  // namespace deadeye::detail
