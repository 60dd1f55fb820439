#pragma once

#include "deadeye/weapon.hpp"
#include "math/roots.hpp"

namespace deadeye::detail {

Status check(const Weapon& weapon);
Status check(const WeaponState& state);

template <Vector V>
Muzzle widen(const BasicMuzzle<V>& m) {
    return {widen(m.position), widen(m.velocity), {widen(m.facing.forward), widen(m.facing.up), widen(m.facing.right)}};
}

template <Vector V>
BasicMuzzle<V> narrow(const Muzzle& m) {
    return {vec_cast<V>(m.position),
            vec_cast<V>(m.velocity),
            {vec_cast<V>(m.facing.forward), vec_cast<V>(m.facing.up), vec_cast<V>(m.facing.right)}};
}

template <Vector To, Vector From>
BasicWeaponEvent<To> convert_event(const BasicWeaponEvent<From>& e) {
    return {e.kind, e.time, narrow<To>(widen(e.muzzle)), e.half_angle, e.shot, e.owner, e.slot, e.user, e.seed};
}

// The bindings run 2D on the 3D types, so these take it as a flag. It is always set for `Vec2`.

template <Vector V>
BasicWeaponEvent<V> on_plane(bool is_flat, const BasicWeaponEvent<V>& shot) {
    return is_flat ? convert_event<V>(convert_event<Vec2>(shot)) : shot;
}

template <Vector V>
Result<BasicProjectile<V>> pellet_in(bool is_flat, const Weapon& weapon, const BasicWeaponEvent<V>& shot,
                                     std::uint32_t index) {
    if (!is_flat) return pellet_of(weapon, shot, index);
    const Result<Projectile2> flat = pellet_of(weapon, convert_event<Vec2>(shot), index);
    return {flat.status, {vec_cast<V>(flat->position), vec_cast<V>(flat->velocity), flat->time, flat->label}};
}

/// `operate` in 3D. The sink returns false when it has no room.
Status operate_in_general(const Weapon& weapon, WeaponState& state, const WeaponTick& tick, bool flat,
                          FunctionRef<bool(const WeaponEvent&)> sink);

/// A tick may hold billions of shots, so those that do not fit are not counted: `full` asks for twice the room.
inline std::size_t count_to_report(Status status, std::size_t written) {
    return status == Status::ok ? written : status == Status::full ? 2 * written + 8 : 0;
}

inline double widest_half_angle(Pattern pattern) { return pattern == Pattern::centered ? pi / 2 - 1e-6 : pi; }

inline bool starts_string(const Weapon& weapon, const WeaponState& state, double time) {
    return time - state.last_shot_time > weapon.interval + weapon.string_gap + 1e-9;
}

double bloom_at(const Weapon& weapon, const WeaponState& state, double time);
double half_angle_of(const Weapon& weapon, const WeaponState& state, double time, double muzzle_speed, double stance);

}  // namespace deadeye::detail
