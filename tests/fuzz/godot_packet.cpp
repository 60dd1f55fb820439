// Any bytes that the Godot add-on takes for a message must be the very bytes that it would write for that message.
// The same goes for each kind of message about a gun, whose slot must also be one that there is.

#include <algorithm>
#include <cstdlib>

#include "bindings/godot/src/net/gun_messages.hpp"

using namespace deadeye::godot;

namespace {

constexpr std::uint32_t address = 0x89ABCDEF;

template <class News>
void check_reader(const Message& message, std::uint8_t News::* slot, std::uint32_t slot_count) {
    const std::optional<News> news = News::read(message);
    if (!news) return;
    const Message written = news->to_message(message.peer);
    if (written.bytes != message.bytes || written.numbers != message.numbers) std::abort();
    if ((*news).*slot >= slot_count) std::abort();
}

void check_readers(const Message& message) {
    check_reader(message, &AmmunitionReport::referee_slot, referee_slots);
    check_reader(message, &SupplyNews::referee_slot, referee_slots);
    check_reader(message, &LeftoverNews::gun_slot, gun_slots);
    check_reader(message, &ReloadNews::gun_slot, gun_slots);
}

/// Few inputs spell whole numbers. So this takes some bytes as they are, and each later one as a number near a limit.
Message message_near_limits(std::span<const std::uint8_t> data, std::size_t byte_count) {
    constexpr double most = deadeye::unlimited;
    constexpr std::array numbers{-1.0, 0.0, 0.5, 1.0, 30.0, most - 1, most, most + 1};
    Message message;
    for (const std::uint8_t byte : data) {
        if (message.bytes.size() < byte_count)
            message.bytes.push_back(byte);
        else
            message.numbers.push_back(numbers[byte % numbers.size()]);
    }
    return message;
}

void check_packet(std::span<const std::uint8_t> packet) {
    const std::optional<Message> message = read_packet(packet, address);
    if (!message) return;
    if (!std::ranges::equal(write_packet(*message, address), packet)) std::abort();
    if (read_packet(packet, address + 1)) std::abort();
    check_readers(*message);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    check_packet({data, size});

    // Few inputs begin with the magic and the address, so each is also tried behind those.
    std::vector<std::uint8_t> addressed = write_packet({}, address);
    addressed.resize(2 * sizeof(PacketHeader::Word));
    addressed.insert(addressed.end(), data, data + size);
    check_packet(addressed);

    for (const std::size_t byte_count : {1U, 2U}) check_readers(message_near_limits({data, size}, byte_count));
    return 0;
}
