#include "level/entity_ids.hpp"

namespace deadeye::godot {
namespace {

/// The top bit is set and the next is clear, so that no id is `no_entity`.
EntityId as_node_id(std::uint32_t bits) { return (bits & 0x3FFFFFFFU) | 0x80000000U; }

}  // namespace

EntityId EntityIds::from_path(const Object& node) const {
    // FNV-1a, which unlike the engine's own hash is the same in every version.
    std::uint32_t hash = 2166136261;
    for (const char letter : viewport_.call<std::string>("get_path_to"_name, node))
        hash = (hash ^ static_cast<std::uint8_t>(letter)) * 16777619;
    return as_node_id(hash);
}

EntityId EntityIds::of(const Object& node) {
    if (const auto known = ids_.find(node.id()); known != ids_.end()) return known->second;
    EntityId id = from_path(node);
    while (!nodes_.try_emplace(id, node.id()).second) id = as_node_id(id + 1);
    ids_[node.id()] = id;
    return id;
}

void EntityIds::forget(ObjectId node) {
    if (const auto known = ids_.extract(node)) nodes_.erase(known.mapped());
}

}  // namespace deadeye::godot
