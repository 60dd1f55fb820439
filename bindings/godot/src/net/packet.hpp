#pragma once

// The messages between the copies of a network node, and their bytes. Nothing here needs the engine.
//
// A packet is the bytes "Dead", the hash of the node's path, a type, a count of numbers, those numbers, and the rest.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

namespace deadeye::godot {

using PeerId = std::int32_t;
inline constexpr PeerId server_peer = 1;

/// Both ends have the same add-on, or the handshake fails. So these may change between versions, but for the first
/// four.
enum class MessageType : std::uint8_t {
    ping,      ///< To the server, with the client's clock.
    pong,      ///< Its answer, with that same time.
    join,      ///< To the server, reliably, with the client's clock.
    welcome,   ///< Its answer, reliably: that time, and the handshake, or no bytes if it is full.
    leave,     ///< To the server, reliably.
    stranger,  ///< To a client that the server does not know, which must join again.
    input,  ///< To the server: an acknowledgement, a snapshot of the client's own entity with its values, and claims.
    snapshots,   ///< To a client: the stream.
    notices,     ///< To a client, reliably: the referee's.
    supply,      ///< To a client, reliably: SupplyNews.
    leftover,    ///< To a client, reliably: LeftoverNews.
    ammunition,  ///< To the server, reliably: an AmmunitionReport.
    reload,      ///< Either way, reliably: ReloadNews.
};

struct Message {
    PeerId peer = 0;  ///< Who it is from or for.
    MessageType type = MessageType::ping;
    std::vector<std::uint8_t> bytes{};
    std::vector<double> numbers{};
};

struct PacketHeader {
    using Word = std::array<std::uint8_t, 4>;
    static constexpr Word expected_magic{'D', 'e', 'a', 'd'};

    Word magic;
    Word address;
    MessageType type;
    std::uint8_t number_count;
};
static_assert(sizeof(PacketHeader) == 10 && std::endian::native == std::endian::little);

inline std::vector<std::uint8_t> write_packet(const Message& message, std::uint32_t address) {
    std::vector<std::uint8_t> packet;
    const auto append = [&](const auto& item) {
        for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, sizeof item>>(item))
            packet.push_back(byte);
    };
    append(PacketHeader{.magic = PacketHeader::expected_magic,
                        .address = std::bit_cast<PacketHeader::Word>(address),
                        .type = message.type,
                        .number_count = static_cast<std::uint8_t>(message.numbers.size())});
    for (const double number : message.numbers) append(number);
    packet.insert(packet.end(), message.bytes.begin(), message.bytes.end());
    return packet;
}

/// It is safe on any bytes, and gives nothing for those that are not a message to this address. The peer is left at 0.
inline std::optional<Message> read_packet(std::span<const std::uint8_t> packet, std::uint32_t address) {
    PacketHeader header{};
    if (packet.size() < sizeof header) return std::nullopt;
    std::memcpy(&header, packet.data(), sizeof header);
    packet = packet.subspan(sizeof header);
    if (header.magic != PacketHeader::expected_magic) return std::nullopt;
    if (std::bit_cast<std::uint32_t>(header.address) != address) return std::nullopt;
    if (packet.size() < header.number_count * sizeof(double)) return std::nullopt;

    Message message{.type = header.type, .numbers = std::vector<double>(header.number_count)};
    for (double& number : message.numbers) {
        std::memcpy(&number, packet.data(), sizeof number);
        packet = packet.subspan(sizeof number);
    }
    message.bytes.assign(packet.begin(), packet.end());
    return message;
}

}  // namespace deadeye::godot
