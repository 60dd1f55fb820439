// Any bytes that the Godot add-on takes for a message must be the very bytes that it would write for that message.

#include <algorithm>
#include <cstdlib>

#include "bindings/godot/src/net/packet.hpp"

using namespace deadeye::godot;

namespace {

constexpr std::uint32_t address = 0x89ABCDEF;

void check_packet(std::span<const std::uint8_t> packet) {
    const std::optional<Message> message = read_packet(packet, address);
    if (!message) return;
    if (!std::ranges::equal(write_packet(*message, address), packet)) std::abort();
    if (read_packet(packet, address + 1)) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    check_packet({data, size});

    // Few inputs begin with the magic and the address, so each is also tried behind those.
    std::vector<std::uint8_t> addressed = write_packet({}, address);
    addressed.resize(2 * sizeof(PacketHeader::Word));
    addressed.insert(addressed.end(), data, data + size);
    check_packet(addressed);
    return 0;
}
