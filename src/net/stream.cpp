// The public ends of a stream. They check their arguments, and pass them on in 3D to a StreamWriter or a StreamReader.

#include "deadeye/stream.hpp"

#include "math/traps.hpp"
#include "net/stream_reader.hpp"
#include "net/stream_writer.hpp"
#include "track/tracker_core.hpp"

namespace deadeye {

using namespace detail;

template <Vector V>
Result<BasicStreamSender<V>> BasicStreamSender<V>::create(const StreamOptions& options) {
    return create_as(V::dimensions == 2, options);
}

template <Vector V>
Result<BasicStreamSender<V>> BasicStreamSender<V>::create_as(bool is_flat, const StreamOptions& options) {
    DEADEYE_MASK_TRAPS(create_as(is_flat, options));
    // The limit that StreamOptions documents.
    constexpr std::uint32_t max_client_count = 0xFFFF;
    DEADEYE_TRY(check(options.format));
    DEADEYE_TRY(require(within(options.max_clients, 1, max_client_count), Status::bad_capacity));
    Result<BasicStreamSender> made;
    made.status = create_in_block(made->memory_, options.allocator,
                                  StreamWriter(RowFormat(options.format, is_flat ? 2 : 3), options.max_clients));
    return made;
}

template <Vector V>
Status BasicStreamSender<V>::add_client(EntityId client) {
    auto* writer = core_of<StreamWriter>(memory_);
    return writer ? writer->add_client(client) : Status::not_created;
}

template <Vector V>
Status BasicStreamSender<V>::remove_client(EntityId client) {
    auto* writer = core_of<StreamWriter>(memory_);
    return writer ? writer->remove_client(client) : Status::not_created;
}

template <Vector V>
Status BasicStreamSender<V>::publish(double time, std::span<const BasicSnapshotMessage<V>> entities) {
    DEADEYE_MASK_TRAPS(publish(time, entities));
    auto* writer = core_of<StreamWriter>(memory_);
    const auto entity = [&](std::size_t i) { return SnapshotMessage{entities[i].id, widen(entities[i].snapshot)}; };
    return writer ? writer->published().publish(time, entities.size(), entity) : Status::not_created;
}

template <Vector V>
Written<std::uint8_t> BasicStreamSender<V>::write(EntityId client, std::span<std::uint8_t> bytes,
                                                  const StreamPriority& priority) {
    DEADEYE_MASK_TRAPS(write(client, bytes, priority));
    auto* writer = core_of<StreamWriter>(memory_);
    return writer ? writer->write(client, bytes, priority) : Written<std::uint8_t>{Status::not_created};
}

template <Vector V>
Result<double> BasicStreamSender<V>::read_acknowledgement(EntityId client, std::span<const std::uint8_t> packet) {
    DEADEYE_MASK_TRAPS(read_acknowledgement(client, packet));
    auto* writer = core_of<StreamWriter>(memory_);
    return writer ? writer->read_acknowledgement(client, packet) : Result<double>{Status::not_created};
}

template <Vector V>
Result<BasicStreamReceiver<V>> BasicStreamReceiver<V>::create(const StreamFormat& format, const Allocator& allocator) {
    return create_as(V::dimensions == 2, format, allocator);
}

template <Vector V>
Result<BasicStreamReceiver<V>> BasicStreamReceiver<V>::create_as(bool is_flat, const StreamFormat& format,
                                                                 const Allocator& allocator) {
    DEADEYE_MASK_TRAPS(create_as(is_flat, format, allocator));
    DEADEYE_TRY(check(format));
    Result<BasicStreamReceiver> made;
    made.status = create_in_block(made->memory_, allocator, StreamReader(RowFormat(format, is_flat ? 2 : 3)));
    return made;
}

template <Vector V>
Result<StreamDelivery> BasicStreamReceiver<V>::read(std::span<const std::uint8_t> packet, double arrival,
                                                    BasicTracker<V>& tracker) {
    DEADEYE_MASK_TRAPS(read(packet, arrival, tracker));
    auto* reader = core_of<StreamReader>(memory_);
    DEADEYE_TRY(require(reader != nullptr, Status::not_created));
    DEADEYE_TRY(require(is_clock_time(arrival), Status::bad_time));
    Status first_refusal = Status::ok;
    const auto note = [&](Status status) { first_refusal = first_refusal == Status::ok ? status : first_refusal; };
    const auto on_packet = [&](double time) { note(tracker.receive_time(time, arrival)); };
    const auto on_added = [&](EntityId id, const Snapshot& snapshot) {
        if (auto* core = core_of<TrackerCore>(tracker.memory_)) core->expect_return(id, snapshot);
    };
    const auto on_snapshot = [&](EntityId id, const Snapshot& snapshot) {
        note(tracker.receive(id, narrow<V>(snapshot), arrival));
    };
    const auto on_removed = [&](EntityId id, double time) { tracker.retire(id, time); };
    Result<StreamDelivery> delivery = reader->read(
        packet, {.on_packet = on_packet, .on_added = on_added, .on_snapshot = on_snapshot, .on_removed = on_removed});
    delivery->tracker_status = first_refusal;
    return delivery;
}

template <Vector V>
Result<StreamDelivery> BasicStreamReceiver<V>::read(std::span<const std::uint8_t> packet) {
    DEADEYE_MASK_TRAPS(read(packet));
    auto* reader = core_of<StreamReader>(memory_);
    const auto ignore = [](const auto&...) {};
    return reader ? reader->read(packet, {ignore, ignore, ignore, ignore})
                  : Result<StreamDelivery>{Status::not_created};
}

template <Vector V>
Written<std::uint8_t> BasicStreamReceiver<V>::write_acknowledgement(std::span<std::uint8_t> bytes) const {
    const auto* reader = core_of<StreamReader>(memory_);
    return reader ? reader->write_acknowledgement(bytes) : Written<std::uint8_t>{Status::not_created};
}

template <Vector V>
Written<EntityId> BasicStreamReceiver<V>::entities(std::span<EntityId> ids) const {
    const auto* reader = core_of<StreamReader>(memory_);
    return reader ? reader->entities(ids) : Written<EntityId>{Status::not_created};
}

template <Vector V>
Result<BasicSnapshot<V>> BasicStreamReceiver<V>::latest(EntityId id, std::span<double> values) const {
    DEADEYE_MASK_TRAPS(latest(id, values));
    const auto* reader = core_of<StreamReader>(memory_);
    DEADEYE_TRY(require(reader != nullptr, Status::not_created));
    const Result<Snapshot> snapshot = reader->latest(id, values);
    return {snapshot.status, narrow<V>(*snapshot)};
}

template class BasicStreamSender<Vec2>;
template class BasicStreamSender<Vec3>;
template class BasicStreamReceiver<Vec2>;
template class BasicStreamReceiver<Vec3>;

}  // namespace deadeye
