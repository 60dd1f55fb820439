#include "c_api/weapon_handle.hpp"

namespace deadeye::c {

deadeye_status make_weapon(const Weapon& weapon, const Allocator& allocator, deadeye_weapon** out) {
    *out = nullptr;
    if (weapon.spread.points.size() > 0xFFFF || weapon.recoil.size() > 0xFFFF) return DEADEYE_STATUS_BAD_LENGTH;
    if (const Status status = detail::check(weapon); status != Status::ok) return code(status);
    *out = make<deadeye_weapon>(allocator, weapon.spread.points.size_bytes() + weapon.recoil.size_bytes());
    if (!*out) return DEADEYE_STATUS_OUT_OF_MEMORY;
    keep_lists((*out)->value = weapon, reinterpret_cast<Vec2*>(*out + 1));
    return DEADEYE_STATUS_OK;
}

extern "C" {

DEADEYE_API deadeye_status deadeye_fan_emitter(uint32_t bullets, double half_angle, double speed, double interval,
                                               deadeye_weapon_definition* out_definition) {
    DEADEYE_NEED(out_definition);
    put(out_definition, fan_emitter(bullets, half_angle, speed, interval));
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_spiral_emitter(uint32_t bullets, double turn_per_shot, double speed, double interval,
                                                  deadeye_weapon_definition* out_definition) {
    DEADEYE_NEED(out_definition);
    put(out_definition, spiral_emitter(bullets, turn_per_shot, speed, interval));
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_weapon_create(const deadeye_weapon_definition* definition,
                                                 const deadeye_vec2* points, size_t points_count,
                                                 const deadeye_vec2* recoil, size_t recoil_count,
                                                 deadeye_weapon** out_self) {
    DEADEYE_NEED(definition, Array{points, points_count}, Array{recoil, recoil_count}, out_self);
    Weapon weapon = in(definition);
    weapon.spread.points = same_layout<const Vec2>(points, points_count);
    weapon.recoil = same_layout<const Vec2>(recoil, recoil_count);
    return make_weapon(weapon, in(&definition->allocator), out_self);
}

DEADEYE_API void deadeye_weapon_destroy(deadeye_weapon* self) { destroy(self); }

DEADEYE_API deadeye_status deadeye_weapon_initial_state(const deadeye_weapon* self, deadeye_weapon_state* out_state) {
    DEADEYE_NEED(self, out_state);
    put(out_state, initial_state(self->value));
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_weapon_operate(const deadeye_weapon* self, deadeye_weapon_state* state,
                                                  const deadeye_weapon_tick* tick, const deadeye_weapon_input* inputs,
                                                  size_t inputs_count, deadeye_weapon_event* events,
                                                  size_t events_capacity, size_t* out_count) {
    DEADEYE_NEED(self, state, tick, Array{inputs, inputs_count}, Array{events, events_capacity}, out_count);
    WeaponTick played = in(tick);
    played.inputs = same_layout<const WeaponInput>(inputs, inputs_count);
    WeaponState changed = in(state);
    std::size_t count = 0;
    const Status status =
        detail::operate_in_general(self->value, changed, played, tick->flat != 0, [&](const WeaponEvent& event) {
            if (count == events_capacity) return false;
            put(events + count, event);
            events[count++].flat = tick->flat;
            return true;
        });
    put(state, changed);
    return give_count(out_count, {status, detail::count_to_report(status, count)});
}

DEADEYE_API deadeye_status deadeye_weapon_pellet(const deadeye_weapon* self, const deadeye_weapon_event* shot,
                                                 uint32_t index, deadeye_projectile* out_projectile) {
    DEADEYE_NEED(self, shot, out_projectile);
    return give(out_projectile, pellet_from(self->value, shot, index));
}

DEADEYE_API deadeye_status deadeye_weapon_half_angle(const deadeye_weapon* self, const deadeye_weapon_state* state,
                                                     double time, double muzzle_speed, double stance,
                                                     double* out_half_angle) {
    DEADEYE_NEED(self, state, out_half_angle);
    return give(out_half_angle, present_half_angle(self->value, in(state), time, muzzle_speed, stance));
}

}  // extern "C"
}  // namespace deadeye::c
