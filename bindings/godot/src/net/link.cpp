#include "net/link.hpp"

namespace deadeye::godot {
namespace {

bool is_reliable(MessageType type) {
    return type == MessageType::join || type == MessageType::welcome || type == MessageType::leave ||
           type == MessageType::notices || type == MessageType::supply;
}

}  // namespace

void Link::configure(const Object& node) {
    // Of MultiplayerAPI.RPCMode and MultiplayerPeer.TransferMode.
    constexpr int any_peer = 1;
    constexpr int unreliable = 0;
    constexpr int reliable = 2;
    for (const auto& [method, mode] :
         {std::pair{"_receive_reliable", reliable}, std::pair{"_receive_unreliable", unreliable}}) {
        const Variant settings = Variant::construct(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
        settings.call("set"_name, "rpc_mode", any_peer);
        settings.call("set"_name, "transfer_mode", mode);
        node.call("rpc_config"_name, method, settings);
    }
}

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
    const auto peers = node.get<Object>("multiplayer"_name).call<std::vector<PeerId>>("get_peers"_name);
    bool is_reliable_held_up = false;
    for (Waiting& waiting : std::exchange(waiting_, {})) {
        const Message& message = waiting.message;
        const bool must_arrive = is_reliable(message.type);
        if (waiting.due > now_ || (must_arrive && is_reliable_held_up)) {
            is_reliable_held_up = is_reliable_held_up || must_arrive;
            waiting_.push_back(std::move(waiting));
        } else if (std::ranges::count(peers, message.peer) > 0) {
            node.call("rpc_id"_name, message.peer, must_arrive ? "_receive_reliable"_name : "_receive_unreliable"_name,
                      static_cast<std::int32_t>(message.type), message.bytes, message.numbers);
        }
    }
}

void Link::receive(Message message) {
    // Nothing reads them while the game is paused. Reliable ones may go on for longer, as they cannot be lost.
    const std::size_t most_kept = is_reliable(message.type) ? 65536 : 4096;
    if (received_.size() < most_kept) received_.push_back(std::move(message));
}

void Link::clear() {
    waiting_.clear();
    received_.clear();
}

}  // namespace deadeye::godot
