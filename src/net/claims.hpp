#pragma once

// What the referee and the reconciler share: the claim's message, and firing a shot alike on both sides.

#include "deadeye/claim.hpp"
#include "deadeye/world.hpp"
#include "math/roots.hpp"
#include "net/sent_shot.hpp"
#include "scene/flat.hpp"
#include "weapon/rules.hpp"
#include "world/world_core.hpp"

namespace deadeye::detail {

Status check(const ShotRules& rules);

// As the public functions, with 2D as a flag: see `pellet_in`.

template <class V>
Written<std::uint8_t> encode_claim_in(bool is_flat, const ShotRules& rules, const BasicShotClaim<V>& claim,
                                      std::span<std::uint8_t> bytes);
template <class V>
Result<BasicShotClaim<V>> decode_claim_in(bool is_flat, const ShotRules& rules, Bytes bytes);

/// The bytes of the shot in a claim that has been decoded.
inline ShotBytes shot_bytes_of(Bytes claim) {
    ShotBytes shot{};
    copy_to(claim.subspan(frame_bytes, shot_bytes), shot.begin());
    return shot;
}

/// The world must have been created.
template <Vector V>
const WorldCore& core_of_world(const BasicWorld<V>& world) {
    return *WorldCore::of(world.scene().core());
}

/// How the pellets of a shot leave, where that is not as its event says.
struct Departure {
    NetworkRole role;
    double time = 0;
    ShotOverrides overrides{};
    std::optional<std::uint32_t> mask{};
};

/// Puts a shot's pellets in a world, or none, and gives their handles.
template <Vector V>
Result<std::span<const ProjectileHandle>> launch_pellets(BasicWorld<V>& world, Weapon weapon,
                                                         const BasicWeaponEvent<V>& shot, const Departure& departure) {
    assert(weapon.speed != instant);
    weapon.speed = departure.overrides.speed.value_or(weapon.speed);
    DEADEYE_TRY(world.spawn_all(weapon.pellets, [&](std::uint32_t i) {
        Result<BasicProjectile<V>> pellet = pellet_in(is_flat(world.scene()), weapon, shot, i);
        pellet->time = departure.time;
        pellet->lifetime = departure.overrides.lifetime;
        pellet->mask = departure.mask;
        return pellet;
    }));
    const std::span<const ProjectileHandle> handles = world.projectiles().handle.last(weapon.pellets);
    for (const ProjectileHandle handle : handles) core_of_world(world).projectiles.roles.set(handle, departure.role);
    return {Status::ok, handles};
}

/// The first target in a pellet's events, or null.
template <Vector V>
const BasicEvent<V>* first_hit(std::span<const BasicEvent<V>> events) {
    return first_where(events, [](const BasicEvent<V>& event) { return event.kind == EventKind::hit; });
}

}  // namespace deadeye::detail
