#include "lab/wire.hpp"

#include <algorithm>
#include <array>

namespace deadeye::lab {
namespace {

constexpr EntityId only_client = 0;
// More than any entity takes, so that every packet holds them all.
constexpr std::size_t bytes_for_entity = 256;

}  // namespace

Result<Wire> Wire::create(const WireOptions& options, const LinkOptions& link, std::uint32_t entities, bool has_view,
                          std::size_t trackers) {
    const GameValue angle{.kind = ValueKind::angle, .step = options.angle_step};
    const std::array view{angle, angle};
    const StreamFormat format{.max_entities = entities,
                              .position_step = options.position_step,
                              .velocity_step = options.velocity_step,
                              .values = std::span(view).first(has_view ? view.size() : 0)};
    Result<StreamSender> sender = StreamSender::create({.format = format, .max_clients = 1});
    if (!sender) return {sender.status};

    Result<Wire> wire;
    wire->sender_ = std::move(*sender);
    wire->sender_.add_client(only_client);
    for (std::size_t i = 0; i < trackers; ++i) {
        Result<StreamReceiver> receiver = StreamReceiver::create(format);
        if (!receiver) return {receiver.status};
        wire->receivers_.push_back(std::move(*receiver));
    }
    LinkOptions way_back = link;
    way_back.seed = ~link.seed;
    wire->to_client_ = Link(link);
    wire->to_server_ = Link(way_back);
    wire->room_.resize((entities + 1) * bytes_for_entity);
    return wire;
}

Result<bool> Wire::send(double now, std::span<const SnapshotMessage> entities) {
    while (has_arrived(acknowledgements_, now)) {
        sender_.read_acknowledgement(only_client, acknowledgements_.begin()->second);
        acknowledgements_.erase(acknowledgements_.begin());
    }

    // A server's tick is the time of its newest snapshots.
    const auto time_of = [](const SnapshotMessage& entity) { return entity.snapshot.time; };
    const double tick = entities.empty() ? now : time_of(std::ranges::max(entities, {}, time_of));
    if (const Status status = sender_.publish(tick, entities); status != Status::ok) return {status};
    const Written<std::uint8_t> packet = sender_.write(only_client, room_);
    if (!packet) return {packet.status};
    bytes_sent_ += packet.size();
    const std::optional<double> arrival = to_client_.arrival(std::max(now, tick));
    if (arrival) packets_.insert({*arrival, {packet.begin(), packet.end()}});
    return {Status::ok, arrival.has_value()};
}

void Wire::deliver(double now, std::span<Tracker> trackers) {
    while (has_arrived(packets_, now)) {
        const auto& [time, packet] = *packets_.begin();
        for (std::size_t i = 0; i < trackers.size(); ++i) receivers_[i].read(packet, time, trackers[i]);
        packets_.erase(packets_.begin());

        const Written<std::uint8_t> answer = receivers_[0].write_acknowledgement(room_);
        if (const std::optional<double> arrival = to_server_.arrival(now))
            acknowledgements_.insert({*arrival, {answer.begin(), answer.end()}});
    }
}

}  // namespace deadeye::lab
