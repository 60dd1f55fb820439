#include "level/entity_ids.hpp"

#include "engine/tree.hpp"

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
    const auto known = ids_.find(node);
    if (known == ids_.end()) return;
    if (!shooters_.contains(known->second)) return release(node);

    // Far more than have shots in the air. One that has come back into the tree keeps its id.
    constexpr std::size_t most_remembered = 1024;
    departed_shooters_.push_back(node);
    if (departed_shooters_.size() <= most_remembered) return;
    if (!is_in_tree(Object::from_id(departed_shooters_.front()))) release(departed_shooters_.front());
    departed_shooters_.pop_front();
}

void EntityIds::release(ObjectId node) {
    const auto known = ids_.extract(node);
    if (!known) return;
    nodes_.erase(known.mapped());
    shooters_.erase(known.mapped());
}

}  // namespace deadeye::godot
