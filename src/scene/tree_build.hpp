#pragma once

#include "scene/bounds.hpp"

namespace deadeye::detail {

struct TreeItem {
    FloatAabb box;
    std::uint32_t id;
};

/// A node has either eight children or more than eight items, so each one accounts for at least seven items.
constexpr std::size_t most_nodes(std::size_t items) { return items / 7 + 1; }

/// Builds a tree with its root in `nodes[0]`, and reorders the items so that each leaf is a run of them.
/// Returns how many nodes it took. There must be at least one item.
std::uint32_t build_tree(std::span<TreeItem> items, TreeNode* nodes);

}  // namespace deadeye::detail
