#include "nodes/local_shot.hpp"

namespace deadeye::godot {

template <Vector V>
void fire_locally(WorldNode<V>& world, const Ballistics<V>& found, BasicWeaponEvent<V> shot, const LocalShot& local) {
    Stage<V>& stage = world.stage();
    const Object& gun = local.origin.gun;
    const Weapon& weapon = found.weapon;
    const bool is_instant = weapon.speed == instant;
    if (!is_instant && !world.make_room(weapon.pellets)) return;

    // Guns that share a weapon and a shooter, or have none, should not all fire the same pattern.
    if (shot.half_angle > 0) shot.seed = stage.level.ids().from_path(gun);
    const ColliderHandle homing =
        found.type.turn_rate > 0 ? homing_handle(gun, stage.level, local.homing_target) : ColliderHandle{};
    const std::optional<V> eye =
        is_in_tree(local.eye) ? std::optional(global_frame<V>(local.eye).origin) : std::nullopt;
    const double seen_at = stage.time_ago(local.rewind);

    std::vector<BasicEvent<V>> events;
    std::vector<ProjectileHandle> projectiles;
    for (std::uint32_t i = 0; i < weapon.pellets; ++i) {
        BasicProjectile<V> pellet = *pellet_of(weapon, shot, i);
        pellet.label.slot = local_slot;
        pellet.eye = eye;
        pellet.lifetime = found.overrides.lifetime;
        pellet.homing_target = homing;
        Status status = Status::ok;
        if (is_instant) {
            // It is judged against what is on the screen, wherever in the tick it falls.
            pellet.time = seen_at;
            const Written<BasicEvent<V>> met = stage.hitscan(pellet, found.range);
            events.insert(events.end(), met.begin(), met.end());
            status = met.status;
        } else {
            pellet.time = shot.time - (stage.world().time() - seen_at);
            const Result<ProjectileHandle> handle = stage.world().spawn(pellet);
            if (handle) projectiles.push_back(*handle);
            status = handle.status;
        }
        if (status != Status::ok) warn_once(gun, refusal_of("its shot", status));
    }
    for (const ProjectileHandle projectile : projectiles) stage.gun_holders.note(projectile, local.origin.shooter);
    stage.reporter.report_shot(local.origin, weapon, found.range, shot, events, projectiles);
}

template void fire_locally(WorldNode<Vec2>&, const Ballistics<Vec2>&, BasicWeaponEvent<Vec2>, const LocalShot&);
template void fire_locally(WorldNode<Vec3>&, const Ballistics<Vec3>&, BasicWeaponEvent<Vec3>, const LocalShot&);

}  // namespace deadeye::godot
