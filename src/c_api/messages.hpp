#pragma once

// The protocol and the snapshot stream.

#include "c_api/weapons.hpp"
#include "net/claims.hpp"

/// It has room for a fixed number of weapons and of their points, so adding one allocates nothing.
struct deadeye_protocol : deadeye::c::Opaque {
    deadeye::Protocol value;
    deadeye::Allocator allocator;
    std::array<deadeye::Weapon, 256> weapons;
    std::array<deadeye::Vec2, 4096> points;
};

struct deadeye_stream_sender : deadeye::c::Opaque {
    deadeye::StreamSender value;
    bool is_flat = false;
    std::size_t value_count = 0;  ///< Of each entity.
    deadeye_priority_fn priority = nullptr;
    void* user = nullptr;
    deadeye::c::Scratch entities;
};

struct deadeye_stream_receiver : deadeye::c::Opaque {
    deadeye::StreamReceiver value;
};

namespace deadeye::c {

deadeye_status create_protocol(const Protocol& protocol, const Allocator& allocator, deadeye_protocol** out);
Status add_weapon(deadeye_protocol& self, const Weapon& weapon);
deadeye_status copy_weapon(const deadeye_protocol& self, std::uint32_t index, deadeye_weapon** out);
Status take_handshake(deadeye_protocol& self, std::span<const std::uint8_t> bytes);

inline ShotRules whole_rules(ShotRules rules, const Protocol& protocol, std::span<const TargetGroup> groups) {
    rules.protocol = protocol;
    rules.groups = groups;
    return rules;
}

/// As `give`, for what holds a shot, which C marks as 2D or not.
template <class C, class P>
deadeye_status give_flat(C* out, const Result<P>& result, deadeye_bool flat) {
    const deadeye_status status = give(out, result);
    if (result) out->event.flat = flat;
    return status;
}

deadeye_status create_stream_sender(const deadeye_stream_options* options, std::span<const GameValue> values,
                                    deadeye_stream_sender** out);
/// `values` holds those of each entity in turn.
Status publish(deadeye_stream_sender& self, double time, std::span<const deadeye_snapshot_message> entities,
               std::span<const double> values);
Written<std::uint8_t> write_packet(deadeye_stream_sender& self, EntityId client, std::span<std::uint8_t> bytes);

deadeye_status create_stream_receiver(const StreamFormat& format, bool is_flat, const Allocator& allocator,
                                      deadeye_stream_receiver** out);
/// Without its values.
Result<Snapshot> latest_snapshot(const StreamReceiver& receiver, EntityId id);
Written<double> latest_values(const StreamReceiver& receiver, EntityId id, std::span<double> room);

}  // namespace deadeye::c
