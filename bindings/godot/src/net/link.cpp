#include "net/link.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace deadeye::godot {
namespace {

bool is_reliable(MessageType type) {
    return type == MessageType::join || type == MessageType::welcome || type == MessageType::leave ||
           type == MessageType::notices || type == MessageType::supply || type == MessageType::leftover;
}

constexpr std::array<std::uint8_t, 4> magic{'D', 'e', 'a', 'd'};

struct Header {
    std::array<std::uint8_t, 4> magic;
    std::array<std::uint8_t, 4> address;
    MessageType type;
    std::uint8_t number_count;
};
static_assert(sizeof(Header) == 10 && std::endian::native == std::endian::little);

auto bytes_of(std::uint32_t address) { return std::bit_cast<std::array<std::uint8_t, 4>>(address); }

std::vector<std::uint8_t> packet_of(const Message& message, std::uint32_t address) {
    std::vector<std::uint8_t> packet;
    const auto append = [&](const auto& item) {
        for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, sizeof item>>(item))
            packet.push_back(byte);
    };
    append(Header{magic, bytes_of(address), message.type, static_cast<std::uint8_t>(message.numbers.size())});
    for (const double number : message.numbers) append(number);
    packet.insert(packet.end(), message.bytes.begin(), message.bytes.end());
    return packet;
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
            multiplayer.call("send_bytes"_name, packet_of(message, address_), message.peer,
                             must_arrive ? reliable : unreliable);
        }
    }
}

void Link::receive(PeerId sender, std::span<const std::uint8_t> packet) {
    Header header{};
    if (packet.size() < sizeof header) return;
    std::memcpy(&header, packet.data(), sizeof header);
    packet = packet.subspan(sizeof header);
    if (header.magic != magic || header.address != bytes_of(address_) ||
        packet.size() < header.number_count * sizeof(double))
        return;

    Message message{.peer = sender, .type = header.type, .numbers = std::vector<double>(header.number_count)};
    for (double& number : message.numbers) {
        std::memcpy(&number, packet.data(), sizeof number);
        packet = packet.subspan(sizeof number);
    }
    message.bytes.assign(packet.begin(), packet.end());

    // Nothing reads them while the game is paused. The server's reliable ones must not be lost, and a client's are
    // small.
    const bool is_from_server = sender == server_peer;
    const std::size_t most_kept = is_from_server && is_reliable(message.type) ? 65536 : 256;
    constexpr std::size_t largest_from_a_client = 2048;
    if (!is_from_server && message.bytes.size() > largest_from_a_client) return;
    if (++received_from_[sender] <= most_kept) received_.push_back(std::move(message));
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
