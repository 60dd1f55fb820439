#pragma once

// What a weapon's own code shares with the referee, the codec and the C API, so that all of them follow the same rules.

#include "deadeye/weapon.hpp"
#include "math/roots.hpp"

namespace deadeye::detail {

/// Seconds. It bounds a tick's clock and a weapon's interval. At this time a double still resolves 0.1 ms.
inline constexpr double latest_weapon_time = 1e12;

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
    return {.kind = e.kind,
            .time = e.time,
            .muzzle = narrow<To>(widen(e.muzzle)),
            .half_angle = e.half_angle,
            .shot = e.shot,
            .owner = e.owner,
            .slot = e.slot,
            .user = e.user,
            .seed = e.seed};
}

// The bindings run 2D on the 3D types, so these take it as a flag. It is always set for `Vec2`.

template <Vector V>
BasicWeaponEvent<V> on_plane(bool is_flat, const BasicWeaponEvent<V>& shot) {
    return is_flat ? convert_event<V>(convert_event<Vec2>(shot)) : shot;
}

/// `pellet_of`, with 2D spread if it is flat.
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
    // Doubling alone would leave an empty array empty.
    constexpr std::size_t least_room = 8;
    if (status == Status::ok) return written;
    return status == Status::full ? 2 * written + least_room : 0;
}

/// The radians that bloom may open a cone to. A `centered` one must stay under a right angle, even rounded to float.
inline double widest_half_angle(Pattern pattern) {
    constexpr double margin = 1e-6;
    return pattern == Pattern::centered ? pi / 2 - margin : pi;
}

/// Whether a shot at this time is the first of a string, which is a run of shots that share a recoil pattern.
inline bool starts_string(const Weapon& weapon, const WeaponState& state, double time) {
    // Seconds. Without it, rounding would decide for a shot that comes just on the limit.
    constexpr double rounding = 1e-9;
    return time - state.last_shot_time > weapon.interval + weapon.string_gap + rounding;
}

/// The radians of bloom that are left at a time, after recovery.
double bloom_at(const Weapon& weapon, const WeaponState& state, double time);
/// `present_half_angle`, for inputs that have been checked.
double half_angle_of(const Weapon& weapon, const WeaponState& state, double time, double muzzle_speed, double stance);

}  // namespace deadeye::detail
