#pragma once

#include <deadeye/world.hpp>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "engine/object.hpp"

namespace deadeye::godot {

/// Who held each gun when it last launched a projectile that is not networked. A projectile's label names only the
/// gun, which the game may drop, hand on or free while it flies.
class GunHolders {
public:
    /// `live` are the labels of the world's projectiles. The guns that have none of those are forgotten now and then.
    void note(const Object& gun, const Object& shooter, std::span<const Label> live) {
        constexpr std::size_t fewest_to_prune = 256;  // So that a search of all the projectiles is rare.
        if (shooters_.size() > fewest_to_prune + 2 * size_after_pruning_) {
            std::unordered_set<ObjectId> in_use;
            for (const Label& label : live) in_use.insert(label.user);
            std::erase_if(shooters_, [&](const auto& entry) { return !in_use.contains(entry.first); });
            size_after_pruning_ = shooters_.size();
        }
        shooters_[gun.id()] = shooter.id();
    }

    /// Absent if the gun is not known. It holds none if nobody held the gun, or that node has been freed.
    [[nodiscard]] std::optional<Object> shooter_of(ObjectId gun) const {
        const auto found = shooters_.find(gun);
        return found != shooters_.end() ? std::optional(Object::from_id(found->second)) : std::nullopt;
    }

private:
    std::unordered_map<ObjectId, ObjectId> shooters_;
    std::size_t size_after_pruning_ = 0;
};

}  // namespace deadeye::godot
