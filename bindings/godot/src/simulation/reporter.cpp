#include "simulation/reporter.hpp"

namespace deadeye::godot {
namespace {

const Name& signal_of(EventKind kind) {
    switch (kind) {
        case EventKind::bounce: return "bounced"_name;
        case EventKind::exit: return "exited"_name;
        case EventKind::rest: return "rested"_name;
        case EventKind::stick: return "stuck"_name;
        case EventKind::expire: return "expired"_name;
        default: return "hit"_name;
    }
}

template <Vector V>
std::vector<V> pellet_ends(const Weapon& weapon, double range, const BasicWeaponEvent<V>& shot,
                           std::span<const BasicEvent<V>> events) {
    const double farthest = std::min(range, 1000 * metre<V>);
    std::vector<V> ends;
    for (std::uint32_t i = 0; i < weapon.pellets; ++i) {
        const BasicProjectile<V> pellet = *pellet_of(weapon, shot, i);
        ends.push_back(pellet.position + normalized(pellet.velocity) * farthest);
    }
    // Backwards, so that each pellet is left with its first.
    for (auto event = events.rbegin(); event != events.rend(); ++event) {
        const bool ends_the_line = event->is_final || event->kind == EventKind::bounce;
        if (ends_the_line && event->label.pellet < ends.size()) ends[event->label.pellet] = event->point;
    }
    return ends;
}

}  // namespace

void emit_all(const Outbox& outbox) {
    for (const auto& [emitter, arguments] : outbox) {
        if (emitter) emitter.variant().call_with("emit_signal"_name, arguments);
    }
}

template <Vector V>
bool Reporter<V>::is_heard(const Object& emitter, const Name& signal) {
    if (emitter.id() == 0) return false;
    const auto [known, is_new] = known_connections_.try_emplace({emitter.id(), &signal});
    if (is_new) known->second = is_connected(emitter, signal);
    return known->second;
}

template <Vector V>
template <class Make>
void Reporter<V>::announce_to_both(const Object& gun, const Name& signal, const Make& make) {
    std::vector<Variant> arguments;
    for (const Object* emitter : {&gun, &std::as_const(world_node_)}) {
        if (!is_heard(*emitter, signal)) continue;
        if (arguments.empty()) {
            arguments = make();
            arguments.insert(arguments.begin(), signal);
        }
        outbox_.push_back({*emitter, arguments});
    }
}

template <Vector V>
void Reporter<V>::report(const BasicEvent<V>& event, const Origin& origin) {
    if (event.projectile) passages_.note(event);
    const auto impact = [&] { return std::vector<Variant>{impact_of(event, origin)}; };
    // A target has had its `hit` already.
    if (event.kind == EventKind::stick && level_.touch(event.collider, event.id, event.part).is_wall)
        announce_to_both(origin.gun, "hit"_name, impact);
    announce_to_both(origin.gun, signal_of(event.kind), impact);
    if (event.is_final) report_blast(event, origin);
    if (origin.gun) check_muzzle(event, origin);
}

/// Warns of a gun that sits inside whoever seems to hold it, and so shoots that.
template <Vector V>
void Reporter<V>::check_muzzle(const BasicEvent<V>& event, const Origin& origin) const {
    const bool is_own_wall = event.kind == EventKind::wall && event.id == event.label.owner;
    const bool is_ownerless_hit = event.kind == EventKind::hit && event.label.owner == no_entity;
    if ((!is_own_wall && !is_ownerless_hit) || !is_in_tree(origin.gun)) return;
    if (length(event.point - global_frame<V>(origin.gun).origin) > 0.01 * metre<V>) return;

    const Object node = level_.touch(event.collider, event.id, event.part).node;
    if (is_own_wall) {
        warn_once(origin.gun, "its muzzle is inside its shooter, " + name_in_messages(node) +
                                  ", which is a wall. Move the gun out, or put the shooter in the group " +
                                  group::targets + ".");
    } else if (node && !node.is_a(collision_object_class<V>)) {
        warn_once(origin.gun, "its muzzle is inside a hit box of " + name_in_messages(node) +
                                  ". If that holds the gun, make it the gun's shooter.");
    }
}

template <Vector V>
void Reporter<V>::report_blast(const BasicEvent<V>& event, const Origin& origin) {
    const Ref<ProjectileResource<V>>& type = catalog_.resource_of(event.label.type);
    if (!type || type->blast_radius() == 0) return;
    announce_to_both(origin.gun, "exploded"_name, [&] {
        const BasicScene<V>& scene = world_.scene();
        const std::uint32_t mask = catalog_.type_of(type).mask;
        const Result<Victims> victims = victims_of({.centre = event.point,
                                                    .radius = type->blast_radius(),
                                                    .time = std::clamp(event.time, scene.earliest_time(), scene.time()),
                                                    .normal = event.normal,
                                                    .mask = mask,
                                                    .cover_mask = mask & type->cover_mask()});
        return std::vector<Variant>{impact_of(event, origin), *victims};
    });
}

template <Vector V>
void Reporter<V>::report_shot(const Origin& origin, const Weapon& weapon, double range, const BasicWeaponEvent<V>& shot,
                              std::span<const BasicEvent<V>> events, std::span<const ProjectileHandle> projectiles) {
    // A network's rules have one range for all weapons, which is the longest.
    std::vector<BasicEvent<V>> in_range(events.begin(), events.end());
    std::erase_if(in_range,
                  [&](const BasicEvent<V>& event) { return length(event.point - shot.muzzle.position) > range; });

    if (is_connected(origin.gun, "fired"_name)) {
        const auto made = Ref<FiredShot<V>>::create();
        FiredShot<V>& fired = *made.get_native();
        fired.position = shot.muzzle.position;
        fired.direction = normalized(shot.muzzle.facing.forward);
        fired.number = shot.shot;
        if (weapon.speed == instant) fired.ends = pellet_ends<V>(weapon, range, shot, in_range);
        for (const ProjectileHandle handle : projectiles) fired.projectiles.push_back(projectile_id(handle));
        announce(origin.gun, "fired"_name, made);
    }
    for (const BasicEvent<V>& event : in_range) report(event, origin);
}

template <Vector V>
Ref<Impact<V>> Reporter<V>::impact_of(const BasicEvent<V>& event, const Origin& origin) const {
    auto made = Ref<Impact<V>>::create();
    Impact<V>& impact = *made.get_native();
    impact.event = event;
    impact.event.label.shot = origin.shot_number.value_or(event.label.shot);
    impact.touch = level_.touch(event.collider, event.id, event.part);
    impact.material = catalog_.material_of(event.material);
    impact.type = catalog_.resource_of(event.label.type);
    impact.gun = origin.gun;
    impact.shooter = origin.shooter;
    impact.shooter_peer = origin.peer.value_or(own_peer_);
    impact.strength = event.projectile ? passages_.strength_at(event) : strength_of_hitscan(event);
    return made;
}

template <Vector V>
Result<typename Reporter<V>::Victims> Reporter<V>::victims_of(const BasicSplash<V>& splash) {
    const auto found = written_into(victims_, [&](auto room) { return world_.scene().splash(splash, room); });
    Result<Victims> victims{found.status};
    std::unordered_set<ObjectId> counted;
    for (const BasicVictim<V>& victim : found) {
        const Touch<V> touch = level_.touch(victim.collider, victim.id, victim.part);
        if (!touch.node || !counted.insert(touch.node.id()).second) continue;
        BlastVictim<V>& made = *victims->emplace_back(Ref<BlastVictim<V>>::create()).get_native();
        made.victim = victim;
        made.touch = touch;
        const double nearness = victim.distance > 0 ? 1 - victim.distance / splash.radius : 1;
        made.strength = nearness * (1 - victim.cover);
    }
    return victims;
}

template class Reporter<Vec2>;
template class Reporter<Vec3>;

}  // namespace deadeye::godot
