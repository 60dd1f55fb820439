#pragma once

#include <deadeye/claim.hpp>
#include <deadeye/line_of_fire.hpp>
#include <deadeye/projectile_type.hpp>
#include <deadeye/weapon.hpp>

#include "simulation/simulation.hpp"

namespace deadeye::godot {

/// What a gun would fire now, for those who aim it or preview it.
template <Vector V>
struct Ballistics {
    Weapon weapon{};
    BasicProjectileType<V> type{};
    double range = 0;  ///< Of a hitscan.
    BasicMuzzle<V> muzzle{};
    EntityId owner = no_entity;
    /// The gun's own speed and lifetime, which `weapon` and `type` already have.
    ShotOverrides overrides{};

    /// From the muzzle. It has no target yet.
    [[nodiscard]] BasicAimRequest<V> request() const {
        return {.shooter = {muzzle.position, muzzle.velocity},
                .speed = weapon.speed,
                .flight = type.flight,
                .inherit = weapon.inherit,
                .max_time = type.lifetime};
    }

    /// Only walls block it.
    [[nodiscard]] LineOfFire line() const {
        return {.radius = type.radius,
                .filter = {.mask = type.mask, .owner = owner, .targets = false},
                .tolerance = type.tolerance};
    }

    /// Down the middle of the cone.
    [[nodiscard]] BasicProjectile<V> projectile() const {
        const BasicBody<V> body = *launch<V>(request().shooter, muzzle.facing.forward, weapon.speed, weapon.inherit);
        return {.position = body.position,
                .velocity = body.velocity,
                .label = {.user = fired_by_no_node, .owner = owner, .type = weapon.projectile_type},
                .lifetime = overrides.lifetime};
    }
};

}  // namespace deadeye::godot
