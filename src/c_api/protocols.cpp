#include "c_api/weapon_handle.hpp"

struct deadeye_protocol {
    deadeye::detail::Block memory;
    deadeye::Protocol value;
    deadeye::Allocator allocator;
    std::array<deadeye::Weapon, 256> weapons;
    std::array<deadeye::Vec2, 4096> points;
};

namespace deadeye::c {
namespace {

std::size_t points_of(const Weapon& weapon) { return weapon.spread.points.size() + weapon.recoil.size(); }

ShotMessage2 flat_message(const deadeye_shot_message* given) {
    const ShotMessage message = in(given);
    return {message.weapon, detail::convert_event<Vec2>(message.event), message.view_delay};
}

}  // namespace

extern "C" {

DEADEYE_API deadeye_status deadeye_peek_message(const uint8_t* bytes, size_t bytes_count,
                                                deadeye_message_header* out_header) {
    DEADEYE_NEED(Array{bytes, bytes_count}, out_header);
    return give(out_header, peek_message({bytes, bytes_count}));
}

DEADEYE_API deadeye_status deadeye_protocol_create(const deadeye_protocol_options* options,
                                                   deadeye_protocol** out_self) {
    DEADEYE_NEED(options, out_self);
    // Measuring a handshake checks the options.
    const Status status = encode_handshake(in(options), {}).status;
    const deadeye_status made = wrap(out_self, in(&options->allocator),
                                     Result<Protocol>{status == Status::full ? Status::ok : status, in(options)});
    if (*out_self) (*out_self)->allocator = in(&options->allocator);
    return made;
}

DEADEYE_API void deadeye_protocol_destroy(deadeye_protocol* self) { destroy(self); }

DEADEYE_API deadeye_status deadeye_protocol_add_weapon(deadeye_protocol* self, const deadeye_weapon* weapon) {
    DEADEYE_NEED(self, weapon);
    std::size_t used = 0;
    for (const Weapon& earlier : self->value.weapons) used += points_of(earlier);
    const std::size_t count = self->value.weapons.size();
    if (count == self->weapons.size() || used + points_of(weapon->value) > self->points.size())
        return DEADEYE_STATUS_FULL;
    keep_lists(self->weapons[count] = weapon->value, self->points.data() + used);
    self->value.weapons = std::span(self->weapons).first(count + 1);
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_protocol_agreed_options(const deadeye_protocol* self,
                                                           deadeye_protocol_options* out_options) {
    DEADEYE_NEED(self, out_options);
    put(out_options, self->value);
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_protocol_weapon_count(const deadeye_protocol* self, uint32_t* out_size) {
    DEADEYE_NEED(self, out_size);
    return give(out_size, Result<std::size_t>{Status::ok, self->value.weapons.size()});
}

DEADEYE_API deadeye_status deadeye_protocol_weapon(const deadeye_protocol* self, uint32_t index,
                                                   deadeye_weapon** out_weapon) {
    DEADEYE_NEED(self, out_weapon);
    return index < self->value.weapons.size() ? make_weapon(self->weapons[index], self->allocator, out_weapon)
                                              : DEADEYE_STATUS_OUT_OF_BOUNDS;
}

DEADEYE_API deadeye_status deadeye_protocol_encode_handshake(const deadeye_protocol* self, uint8_t* bytes,
                                                             size_t bytes_capacity, size_t* out_count) {
    DEADEYE_NEED(self, Array{bytes, bytes_capacity}, out_count);
    return give_count(out_count, encode_handshake(self->value, {bytes, bytes_capacity}));
}

DEADEYE_API deadeye_status deadeye_protocol_decode_handshake(deadeye_protocol* self, const uint8_t* bytes,
                                                             size_t bytes_count) {
    DEADEYE_NEED(self, Array{bytes, bytes_count});
    const Result<Protocol> agreed = decode_handshake({bytes, bytes_count}, self->weapons, self->points);
    if (agreed) self->value = *agreed;
    return code(agreed.status);
}

DEADEYE_API deadeye_status deadeye_protocol_encode_snapshot(const deadeye_protocol* self,
                                                            const deadeye_snapshot_message* message, uint8_t* bytes,
                                                            size_t bytes_capacity, size_t* out_count) {
    DEADEYE_NEED(self, message, Array{bytes, bytes_capacity}, out_count);
    return give_count(out_count, encode_snapshot(self->value, in(message), {bytes, bytes_capacity}));
}

DEADEYE_API deadeye_status deadeye_protocol_decode_snapshot(const deadeye_protocol* self, const uint8_t* bytes,
                                                            size_t bytes_count, deadeye_snapshot_message* out_message) {
    DEADEYE_NEED(self, Array{bytes, bytes_count}, out_message);
    return give(out_message, decode_snapshot(self->value, {bytes, bytes_count}));
}

DEADEYE_API deadeye_status deadeye_protocol_encode_shot(const deadeye_protocol* self,
                                                        const deadeye_shot_message* message, uint8_t* bytes,
                                                        size_t bytes_capacity, size_t* out_count) {
    DEADEYE_NEED(self, message, Array{bytes, bytes_capacity}, out_count);
    const std::span room(bytes, bytes_capacity);
    return give_count(out_count, message->event.flat ? encode_shot(self->value, flat_message(message), room)
                                                     : encode_shot(self->value, in(message), room));
}

DEADEYE_API deadeye_status deadeye_protocol_decode_shot(const deadeye_protocol* self, const uint8_t* bytes,
                                                        size_t bytes_count, deadeye_bool flat,
                                                        deadeye_shot_message* out_message) {
    DEADEYE_NEED(self, Array{bytes, bytes_count}, out_message);
    const deadeye_status status = give(out_message, decode_shot(self->value, {bytes, bytes_count}));
    if (status == DEADEYE_STATUS_OK) out_message->event.flat = flat;
    return status;
}

}  // extern "C"
}  // namespace deadeye::c
