#include "c_api/messages.hpp"

namespace deadeye::c {

using detail::require;

deadeye_status create_protocol(const Protocol& protocol, const Allocator& allocator, deadeye_protocol** out) {
    const deadeye_status status = wrap(out, allocator, Result<Protocol>{detail::check(protocol), protocol});
    if (*out) (*out)->allocator = allocator;
    return status;
}

Status add_weapon(deadeye_protocol& self, const Weapon& weapon) {
    std::size_t used = 0;
    for (const Weapon& earlier : self.value.weapons) used += points_of(earlier);
    const std::size_t count = self.value.weapons.size();
    DEADEYE_TRY(require(count < self.weapons.size() && used + points_of(weapon) <= self.points.size(), Status::full));
    self.weapons[count] = weapon;
    keep_lists(self.weapons[count], self.points.data() + used);
    self.value.weapons = std::span(self.weapons).first(count + 1);
    return Status::ok;
}

deadeye_status copy_weapon(const deadeye_protocol& self, std::uint32_t index, deadeye_weapon** out) {
    if (index >= self.value.weapons.size()) return DEADEYE_STATUS_OUT_OF_BOUNDS;
    const Weapon& weapon = self.weapons[index];
    return create_weapon(weapon, weapon.spread.points, weapon.recoil, self.allocator, out);
}

Status take_handshake(deadeye_protocol& self, std::span<const std::uint8_t> bytes) {
    const Result<Protocol> agreed = decode_handshake(bytes, self.weapons, self.points);
    if (agreed) self.value = *agreed;
    return agreed.status;
}

deadeye_status create_stream_sender(const deadeye_stream_options* options, std::span<const GameValue> values,
                                    deadeye_stream_sender** out) {
    StreamOptions twin = in(options);
    twin.format.values = values;
    const bool is_2d = is_flat(&options->format);
    const deadeye_status status = wrap(out, twin.allocator, detail::ForBindings::create<StreamSender>(is_2d, twin));
    if (!*out) return status;
    deadeye_stream_sender& self = **out;
    self.is_flat = is_2d;
    self.value_count = values.size();
    self.priority = options->priority;
    self.user = options->user;
    self.entities = Scratch(twin.allocator);
    return status;
}

Status publish(deadeye_stream_sender& self, double time, std::span<const deadeye_snapshot_message> entities,
               std::span<const double> values) {
    const std::size_t each = self.value_count;
    DEADEYE_TRY(require(each == 0 || values.size() == entities.size() * each, Status::bad_game_value));
    const Result<std::span<SnapshotMessage>> twins = self.entities.twins_of(entities, self.is_flat);
    DEADEYE_TRY(twins.status);
    for (std::size_t i = 0; i < entities.size(); ++i) (*twins)[i].snapshot.values = values.subspan(i * each, each);
    return self.value.publish(time, *twins);
}

Written<std::uint8_t> write_packet(deadeye_stream_sender& self, EntityId client, std::span<std::uint8_t> bytes) {
    StreamPriority priority;
    if (self.priority) priority = [&](EntityId entity) { return self.priority(client, entity, self.user); };
    const Asking asking(self);
    return self.value.write(client, bytes, priority);
}

deadeye_status create_stream_receiver(const StreamFormat& format, bool is_flat, const Allocator& allocator,
                                      deadeye_stream_receiver** out) {
    return wrap(out, allocator, detail::ForBindings::create<StreamReceiver>(is_flat, format, allocator));
}

Result<Snapshot> latest_snapshot(const StreamReceiver& receiver, EntityId id) {
    std::array<double, max_game_values> values;
    Result<Snapshot> snapshot = receiver.latest(id, values);
    snapshot->values = {};
    return snapshot;
}

Written<double> latest_values(const StreamReceiver& receiver, EntityId id, std::span<double> room) {
    std::array<double, max_game_values> values;
    const Result<Snapshot> snapshot = receiver.latest(id, values);
    DEADEYE_TRY(snapshot.status);
    const Written<double> copied = detail::written(room, snapshot->values.size());
    std::copy_n(values.begin(), copied.size(), room.begin());
    return copied;
}

}  // namespace deadeye::c
