#pragma once

#include <deadeye/world.hpp>
#include <unordered_map>
#include <unordered_set>

#include "engine/object.hpp"

namespace deadeye::godot {

/// Who held each gun when it last launched a projectile that is not networked. A projectile's label names only the
/// gun, which the game may drop or free while it flies.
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

    /// None if it is not known, or has been freed.
    [[nodiscard]] Object shooter_of(ObjectId gun) const {
        const auto found = shooters_.find(gun);
        return found != shooters_.end() ? Object::from_id(found->second) : Object();
    }

private:
    std::unordered_map<ObjectId, ObjectId> shooters_;
    std::size_t size_after_pruning_ = 0;
};

}  // namespace deadeye::godot
