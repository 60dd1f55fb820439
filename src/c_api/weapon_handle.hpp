#pragma once

#include "c_api/mirror.hpp"
#include "weapon/rules.hpp"

/// Its lists follow it in the same block.
struct deadeye_weapon {
    deadeye::detail::Block memory;
    deadeye::Weapon value;
};

namespace deadeye::c {

/// Copies the weapon's lists into `room`, and points it at the copies.
inline void keep_lists(Weapon& weapon, Vec2* room) {
    for (std::span<const Vec2>* list : {&weapon.spread.points, &weapon.recoil}) {
        *list = {room, std::ranges::copy(*list, room).out};
        room += list->size();
    }
}

deadeye_status make_weapon(const Weapon& weapon, const Allocator& allocator, deadeye_weapon** out);

inline Result<Projectile> pellet_from(const Weapon& weapon, const deadeye_weapon_event* shot, std::uint32_t index) {
    if (!shot->flat) return pellet_of(weapon, in(shot), index);
    const Result<Projectile2> p = pellet_of(weapon, detail::convert_event<Vec2>(in(shot)), index);
    return {p.status, {detail::lift(p->position), detail::lift(p->velocity), p->time, p->label}};
}

}  // namespace deadeye::c
