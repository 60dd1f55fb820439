#pragma once

#include <cstdint>
#include <optional>

#include "deadeye/handle.hpp"
#include "deadeye/snapshot.hpp"
#include "deadeye/vec.hpp"

namespace deadeye {

/// Where a projectile came from. Every event about it carries this.
struct Label {
    std::uint64_t user = 0;      ///< Any number of the game's own.
    EntityId owner = no_entity;  ///< Who fired it. It passes through the targets with this id.
    std::uint32_t shot = 0;      ///< Counts the shots of its weapon.
    std::uint16_t pellet = 0;    ///< Which pellet of that shot.
    std::uint16_t type = 0;      ///< Its index in the world's projectile types.
    std::uint8_t slot = 0;       ///< Which of the owner's weapons.
    bool operator==(const Label&) const = default;
};

/// A projectile at its launch.
template <Vector V>
struct BasicProjectile {
    V position{};  ///< Where it starts.
    V velocity{};  ///< Lengths a second. A hitscan takes no time, but its events' speeds follow from this.
    /// When it leaves; the world's present if absent. From an earlier time it catches up, against rewound targets.
    std::optional<double> time{};
    Label label{};  ///< Its type, its owner, and what its events will carry.
    /// The shooter's eye. If the muzzle has poked through something, the shot starts on the eye's side of it.
    std::optional<V> eye{};
    ColliderHandle homing_target{};       ///< What it steers at, if its type has a `turn_rate`.
    std::optional<double> lifetime{};     ///< Seconds, 0 or more, in place of its type's.
    std::optional<std::uint32_t> mask{};  ///< The layers that it meets, in place of its type's.
};
using Projectile = BasicProjectile<Vec3>;
using Projectile2 = BasicProjectile<Vec2>;

}  // namespace deadeye
