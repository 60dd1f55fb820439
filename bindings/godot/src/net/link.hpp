#pragma once

// Carries messages between the copies of a network node, as a SceneMultiplayer's raw packets. So it works over any
// MultiplayerPeer. They are not RPCs, as the engine logs an error for each RPC whose node is missing, and at every
// change of scene some are on their way.

#include <cstdint>
#include <deque>
#include <random>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/object.hpp"
#include "net/packet.hpp"

namespace deadeye::godot {

/// A bad connection, to try a game on. It acts on what is sent.
struct Conditions {
    double delay = 0;
    double jitter = 0;
    double loss = 0;
};

class Link {
public:
    /// Only links with the same address hear each other.
    void set_address(std::uint32_t address) { address_ = address; }

    void send(Message message, const Conditions& conditions);
    /// Sends what is due, to those peers that are still there.
    void flush(const Object& node);
    /// Any bytes are safe. It passes over those that are not a message to this address.
    void receive(PeerId sender, std::span<const std::uint8_t> packet);
    std::vector<Message> take_received();

    /// Seconds of physics time, which is this machine's clock.
    [[nodiscard]] double now() const { return now_; }
    void pass_time(double seconds) { now_ += seconds; }
    void clear();

private:
    struct Waiting {
        double due;
        Message message;
    };

    std::uint32_t address_ = 0;
    double now_ = 0;
    std::deque<Waiting> waiting_;
    std::vector<Message> received_;
    std::unordered_map<PeerId, std::size_t> received_from_;
    std::minstd_rand random_;
};

}  // namespace deadeye::godot
