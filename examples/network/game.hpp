#pragma once

#include <enet/enet.h>

#include <chrono>
#include <cstdint>
#include <deadeye/deadeye.hpp>
#include <functional>
#include <map>
#include <random>
#include <vector>

inline constexpr double match_seconds = 6, tick = 1. / 60, target_radius = 0.4, range = 100;
inline constexpr deadeye::EntityId target_count = 4;

/// What one side saw of each pellet, by shot and pellet number. The example compares the two sides at the end.
struct Outcome {
    std::uint32_t shot, pellet;
    deadeye::Vec3 velocity;
    deadeye::EntityId hit, hit_without_rewind;
};

std::vector<Outcome> run_server(ENetHost* host);
std::vector<Outcome> run_client(std::uint16_t port);

/// A stopwatch of one process's own.
class Clock {
public:
    [[nodiscard]] double now() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// An ENet host whose outgoing packets are delayed by 100 ms, with 5% of them lost.
class LossyLink {
public:
    using Bytes = std::span<const std::uint8_t>;
    LossyLink(ENetHost* host, unsigned seed) : host_(host), dice_(seed) {}
    LossyLink(const LossyLink&) = delete;
    LossyLink& operator=(const LossyLink&) = delete;
    ~LossyLink() { enet_host_destroy(host_); }

    /// Channel 0 is reliable, and is for the handshake.
    void send(std::uint8_t channel, Bytes bytes) {
        if (channel == 0 || dice_() % 20 != 0)
            held_.insert({clock.now() + 0.1, {channel, {bytes.begin(), bytes.end()}}});
    }

    /// Sends what is due and takes what has come, waiting a millisecond for it.
    void service(const std::function<void(std::uint8_t, Bytes)>& receive) {
        for (; peer && !held_.empty() && held_.begin()->first <= clock.now(); held_.erase(held_.begin())) {
            const auto& [channel, bytes] = held_.begin()->second;
            enet_peer_send(peer, channel,
                           enet_packet_create(bytes.data(), bytes.size(),
                                              channel == 0 ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED));
        }
        for (ENetEvent event; enet_host_service(host_, &event, 1) > 0;) {
            if (event.type == ENET_EVENT_TYPE_CONNECT) enet_peer_throttle_configure(peer = event.peer, 5000, 0, 0);
            if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
            receive(event.channelID, {event.packet->data, event.packet->dataLength});
            enet_packet_destroy(event.packet);
        }
    }

    Clock clock;
    ENetPeer* peer = nullptr;

private:
    ENetHost* host_;
    std::mt19937 dice_;
    std::multimap<double, std::pair<std::uint8_t, std::vector<std::uint8_t>>> held_;
};

/// The id of the target that a pellet meets, if any.
inline deadeye::EntityId first_hit(const deadeye::World& world, const deadeye::Projectile& pellet) {
    std::array<deadeye::Event, 1> events;
    return world.hitscan(pellet, range, events).empty() ? deadeye::no_entity : events[0].id;
}
