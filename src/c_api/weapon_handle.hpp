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

/// The pellet from `solid`, or for a flat shot the 2D one from `level`.
template <class Pellet3, class Pellet2>
Result<Projectile> either_pellet(bool flat, const Pellet3& solid, const Pellet2& level) {
    if (!flat) return solid();
    const Result<Projectile2> p = level();
    return {p.status, {detail::lift(p->position), detail::lift(p->velocity), p->time, p->label}};
}

inline Result<Projectile> pellet_from(const Weapon& weapon, const deadeye_weapon_event* shot, std::uint32_t index) {
    return either_pellet(
        shot->flat != 0, [&] { return pellet_of(weapon, in(shot), index); },
        [&] { return pellet_of(weapon, detail::convert_event<Vec2>(in(shot)), index); });
}

}  // namespace deadeye::c
