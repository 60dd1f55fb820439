#include "net/link.hpp"

#include <algorithm>

namespace deadeye::godot {
namespace {

bool is_reliable(MessageType type) {
    return type == MessageType::join || type == MessageType::welcome || type == MessageType::leave ||
           type == MessageType::notices || type == MessageType::supply || type == MessageType::leftover ||
           type == MessageType::ammunition || type == MessageType::reload;
}

}  // namespace

void Link::send(Message message, const Conditions& conditions) {
    std::uniform_real_distribution<double> chance;
    double due = now_ + conditions.delay;
    // Reliable messages keep their order, and are only delayed.
    if (!is_reliable(message.type)) {
        if (chance(random_) < conditions.loss) return;
        due += conditions.jitter * chance(random_);
    }
    waiting_.push_back({due, std::move(message)});
}

void Link::flush(const Object& node) {
    // Of MultiplayerPeer.TransferMode.
    constexpr int unreliable = 0;
    constexpr int reliable = 2;
    const auto multiplayer = node.get<Object>("multiplayer"_name);
    const auto peers = multiplayer.call<std::vector<PeerId>>("get_peers"_name);
    bool is_reliable_held_up = false;
    for (Waiting& waiting : std::exchange(waiting_, {})) {
        const Message& message = waiting.message;
        const bool must_arrive = is_reliable(message.type);
        if (waiting.due > now_ || (must_arrive && is_reliable_held_up)) {
            is_reliable_held_up = is_reliable_held_up || must_arrive;
            waiting_.push_back(std::move(waiting));
        } else if (std::ranges::count(peers, message.peer) > 0) {
            multiplayer.call("send_bytes"_name, write_packet(message, address_), message.peer,
                             must_arrive ? reliable : unreliable);
        }
    }
}

void Link::receive(PeerId sender, std::span<const std::uint8_t> packet) {
    std::optional<Message> message = read_packet(packet, address_);
    if (!message) return;
    message->peer = sender;

    // Nothing reads them while the game is paused. The server's reliable ones must not be lost, and a client's are
    // small.
    const bool is_from_server = sender == server_peer;
    const std::size_t most_kept = is_from_server && is_reliable(message->type) ? 65536 : 256;
    constexpr std::size_t largest_from_a_client = 2048;
    if (!is_from_server && message->bytes.size() > largest_from_a_client) return;
    if (++received_from_[sender] <= most_kept) received_.push_back(*std::move(message));
}

std::vector<Message> Link::take_received() {
    received_from_.clear();
    return std::exchange(received_, {});
}

void Link::clear() {
    waiting_.clear();
    take_received();
}

}  // namespace deadeye::godot
