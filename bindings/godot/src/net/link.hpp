#pragma once

// Carries messages between the copies of a network node, as its RPCs. So it works over any MultiplayerPeer.

#include <cstdint>
#include <deque>
#include <random>
#include <span>
#include <vector>

#include "engine/object.hpp"

namespace deadeye::godot {

using PeerId = std::int32_t;
inline constexpr PeerId server_peer = 1;

/// Both ends have the same add-on, or the handshake fails. So these may change between versions, but for the first
/// four.
enum class MessageType : std::int32_t {
    ping,      ///< To the server, with the client's clock.
    pong,      ///< Its answer, with that same time.
    join,      ///< To the server, reliably.
    welcome,   ///< Its answer, reliably: the handshake, or no bytes if it is full.
    leave,     ///< To the server, reliably.
    stranger,  ///< To a client that the server does not know, which must join again.
    input,  ///< To the server: an acknowledgement, a snapshot of the client's own entity with its values, and claims.
    snapshots,  ///< To a client: the stream.
    notices,    ///< To a client, reliably: the referee's.
    supply,     ///< To a client, reliably: a slot, and its new rounds unless it is refilled.
};

struct Message {
    PeerId peer = 0;  ///< Who it is from or for.
    MessageType type = MessageType::ping;
    std::vector<std::uint8_t> bytes{};
    std::vector<double> numbers{};
};

/// A bad connection, to try a game on. It acts on what is sent.
struct Conditions {
    double delay = 0;
    double jitter = 0;
    double loss = 0;
};

class Link {
public:
    /// Lets a node's two receiving methods be called by any peer.
    static void configure(const Object& node);

    void send(Message message, const Conditions& conditions);
    /// Sends what is due, to those peers that are still there.
    void flush(const Object& node);
    void receive(Message message);
    std::vector<Message> take_received() { return std::exchange(received_, {}); }

    /// Seconds of physics time, which is this machine's clock.
    [[nodiscard]] double now() const { return now_; }
    void pass_time(double seconds) { now_ += seconds; }
    void clear();

private:
    struct Waiting {
        double due;
        Message message;
    };

    double now_ = 0;
    std::deque<Waiting> waiting_;
    std::vector<Message> received_;
    std::minstd_rand random_;
};

}  // namespace deadeye::godot
