#include "c_api/weapons.hpp"

namespace deadeye::c {

Result<Vec3> direction_of(const Spread& spread, const Facing& facing, const Pellet& pellet, bool is_flat) {
    if (!is_flat) return spread_direction(spread, facing, pellet);
    const Facing2 flat{.forward = vec_cast<Vec2>(facing.forward), .right = vec_cast<Vec2>(facing.right)};
    const Result<Vec2> direction = spread_direction(spread, flat, pellet);
    return {direction.status, vec_cast<Vec3>(*direction)};
}

void keep_lists(Weapon& weapon, Vec2* room) {
    for (std::span<const Vec2>* list : {&weapon.spread.points, &weapon.recoil}) {
        detail::copy_to(*list, room);
        *list = {room, list->size()};
        room += list->size();
    }
}

deadeye_status create_weapon(Weapon weapon, std::span<const Vec2> points, std::span<const Vec2> recoil,
                             const Allocator& allocator, deadeye_weapon** out) {
    *out = nullptr;
    // Far more than any pattern needs, and few enough that the size of the copy cannot overflow.
    constexpr std::size_t longest_list = 0xFFFF;
    if (points.size() > longest_list || recoil.size() > longest_list) return DEADEYE_STATUS_BAD_LENGTH;
    weapon.spread.points = points;
    weapon.recoil = recoil;
    if (const Status status = detail::check(weapon); status != Status::ok) return code(status);
    *out = make<deadeye_weapon>(allocator, points_of(weapon) * sizeof(Vec2));
    if (!*out) return DEADEYE_STATUS_OUT_OF_MEMORY;
    (*out)->value = weapon;
    keep_lists((*out)->value, reinterpret_cast<Vec2*>(*out + 1));
    return DEADEYE_STATUS_OK;
}

deadeye_status operate_weapon(const Weapon& weapon, WeaponState& state, const deadeye_weapon_tick* tick,
                              std::span<const WeaponInput> inputs, std::span<deadeye_weapon_event> events,
                              std::size_t* out_count) {
    WeaponTick twin = in(tick);
    twin.inputs = inputs;
    std::size_t count = 0;
    const auto keep = [&](const WeaponEvent& event) {
        if (count == events.size()) return false;
        put(&events[count], event);
        events[count].flat = tick->flat;
        ++count;
        return true;
    };
    const Status status = detail::operate_in_general(weapon, state, twin, is_flat(tick), keep);
    return give_count(out_count, {status, detail::count_to_report(status, count)});
}

}  // namespace deadeye::c
