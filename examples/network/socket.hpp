#pragma once

// ENet on the loopback address, with a bad link laid over it. Nothing here is particular to Deadeye.

#include <enet/enet.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <span>
#include <vector>

namespace game {

using Bytes = std::span<const std::uint8_t>;

/// What fits in one UDP packet on any real network.
inline constexpr std::size_t packet_budget = 1200;
/// Each way, in seconds.
inline constexpr double least_latency = 0.04, most_jitter = 0.03;

enum class Delivery : std::uint8_t { reliable, unreliable };

class Socket {
public:
    /// Opens any free port.
    Socket(std::size_t max_peers, unsigned seed);
    [[nodiscard]] std::uint16_t port() const { return host_->address.port; }
    ENetPeer* connect(std::uint16_t to_port);

    /// Holds a packet back for the link's delay. One in twenty is lost, which costs a reliable one a round trip.
    void send(double now, ENetPeer* to, Delivery delivery, Bytes bytes);

    struct Listener {
        std::function<void(ENetPeer*)> on_connect;
        std::function<void(ENetPeer*, Delivery, Bytes)> on_packet;
    };
    void receive(const Listener& listener);
    /// Sends what has been held back for long enough.
    void flush(double now);

private:
    struct Held {
        ENetPeer* to;
        Delivery delivery;
        std::vector<std::uint8_t> bytes;
    };

    std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_{nullptr, enet_host_destroy};
    std::mt19937 dice_;
    std::multimap<double, Held> held_;
    std::map<ENetPeer*, double> last_reliable_;
};

}  // namespace game
