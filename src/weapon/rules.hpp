#pragma once

#include "deadeye/weapon.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

Status check(const Weapon& weapon);

template <Vector V>
Muzzle lift(const BasicMuzzle<V>& m) { return {lift(m.position), lift(m.velocity), {lift(m.facing.forward), lift(m.facing.up), lift(m.facing.right)}}; }

template <Vector V>
BasicMuzzle<V> lower(const Muzzle& m) {
    return {vec_cast<V>(m.position), vec_cast<V>(m.velocity), {vec_cast<V>(m.facing.forward), vec_cast<V>(m.facing.up), vec_cast<V>(m.facing.right)}};
}

inline bool starts_string(const Weapon& weapon, const WeaponState& state, double time) {
    return time - state.last_shot_time > weapon.interval + weapon.string_gap + 1e-9;
}

double bloom_at(const Weapon& weapon, const WeaponState& state, double time);
double half_angle_of(const Weapon& weapon, const WeaponState& state, double time, double muzzle_speed, double stance);

}  // namespace deadeye::detail
