#include "socket.hpp"

#include <algorithm>
#include <stdexcept>

namespace game {
namespace {

// One for each kind of Delivery.
constexpr std::size_t channels = 2;

ENetAddress loopback(std::uint16_t port) {
    ENetAddress address{0, port};
    enet_address_set_host_ip(&address, "127.0.0.1");
    return address;
}

}  // namespace

Socket::Socket(std::size_t max_peers, unsigned seed) : dice_(seed) {
    const ENetAddress any_port = loopback(0);
    host_.reset(enet_host_create(&any_port, max_peers, channels, 0, 0));
    if (!host_) throw std::runtime_error("no UDP port could be opened on the loopback address");
}

ENetPeer* Socket::connect(std::uint16_t to_port) {
    const ENetAddress address = loopback(to_port);
    return enet_host_connect(host_.get(), &address, channels, 0);
}

void Socket::send(double now, ENetPeer* to, Delivery delivery, Bytes bytes) {
    double due = now + least_latency + most_jitter * static_cast<double>(dice_() % 1000) / 1000;
    if (dice_() % 20 == 0) {
        if (delivery == Delivery::unreliable) return;
        due += 2 * (least_latency + most_jitter);
    }
    if (delivery == Delivery::reliable) {
        due = std::max(due, last_reliable_[to]);
        last_reliable_[to] = due;
    }
    held_.insert({due, {to, delivery, {bytes.begin(), bytes.end()}}});
}

void Socket::receive(const Listener& listener) {
    for (ENetEvent event; enet_host_service(host_.get(), &event, 0) > 0;) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            // ENet would otherwise drop unreliable packets of its own accord.
            enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, 0, 0);
            if (listener.on_connect) listener.on_connect(event.peer);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            listener.on_packet(event.peer, static_cast<Delivery>(event.channelID),
                               {event.packet->data, event.packet->dataLength});
            enet_packet_destroy(event.packet);
        }
    }
}

void Socket::flush(double now) {
    for (; !held_.empty() && held_.begin()->first <= now; held_.erase(held_.begin())) {
        const auto& [to, delivery, bytes] = held_.begin()->second;
        const auto flags = delivery == Delivery::reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED;
        ENetPacket* const packet = enet_packet_create(bytes.data(), bytes.size(), flags);
        if (enet_peer_send(to, static_cast<std::uint8_t>(delivery), packet) != 0) enet_packet_destroy(packet);
    }
    enet_host_flush(host_.get());
}

}  // namespace game
