#pragma once

#include "c_api/handle.hpp"
#include "weapon/rules.hpp"

/// Its lists follow it in the same block.
struct deadeye_weapon : deadeye::c::Opaque {
    deadeye::Weapon value;
};

namespace deadeye::c {

inline Spread with_points(Spread spread, std::span<const Vec2> points) {
    spread.points = points;
    return spread;
}

Result<Vec3> direction_of(const Spread& spread, const Facing& facing, const Pellet& pellet, bool is_flat);

/// How many points a weapon's lists have.
inline std::size_t points_of(const Weapon& weapon) { return weapon.spread.points.size() + weapon.recoil.size(); }
/// Copies those lists into `room`, and points the weapon at the copies.
void keep_lists(Weapon& weapon, Vec2* room);

deadeye_status create_weapon(Weapon weapon, std::span<const Vec2> points, std::span<const Vec2> recoil,
                             const Allocator& allocator, deadeye_weapon** out);
deadeye_status operate_weapon(const Weapon& weapon, WeaponState& state, const deadeye_weapon_tick* tick,
                              std::span<const WeaponInput> inputs, std::span<deadeye_weapon_event> events,
                              std::size_t* out_count);

}  // namespace deadeye::c
