#pragma once

#include <deadeye/handle.hpp>
#include <optional>
#include <vector>

#include "engine/object.hpp"

namespace deadeye::godot {

/// Who held the gun that launched each projectile that is not networked. A projectile's label names only the gun, which
/// the game may drop, hand on or free while it flies.
class GunHolders {
public:
    void note(ProjectileHandle projectile, const Object& shooter) {
        if (launches_.size() <= projectile.index) launches_.resize(projectile.index + 1);
        launches_[projectile.index] = {.projectile = projectile, .shooter = shooter.id()};
    }

    /// Absent if no gun launched it. It holds none if nobody held the gun, or that node has been freed.
    [[nodiscard]] std::optional<Object> shooter_of(ProjectileHandle projectile) const {
        if (projectile.index >= launches_.size()) return std::nullopt;
        const Launch& launch = launches_[projectile.index];
        return launch.projectile == projectile ? std::optional(Object::from_id(launch.shooter)) : std::nullopt;
    }

private:
    struct Launch {
        ProjectileHandle projectile{};
        ObjectId shooter = 0;
    };

    /// By the index of the handle. The world uses those again, so nothing needs to be erased.
    std::vector<Launch> launches_;
};

}  // namespace deadeye::godot
