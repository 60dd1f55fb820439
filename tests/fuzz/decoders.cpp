#include <cstdlib>

#include "deadeye/deadeye.hpp"

using namespace deadeye;

// Whatever decodes must also be usable, and encode again.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span bytes(data, size);
    std::array<Weapon, 4> weapons{};
    std::array<Vec2, 16> points{};
    std::array<std::uint8_t, 2048> again{};
    Protocol protocol{.weapons = weapons};
    if (const Result<Protocol> agreed = decode_handshake(bytes, weapons, points)) {
        protocol = *agreed;
        if (!encode_handshake(protocol, again)) std::abort();
    }
    for (const auto message : {bytes, bytes.last(std::min<std::size_t>(size, 42))}) {
        if (const auto update = decode_snapshot(protocol, message);
            update && !encode_snapshot(protocol, *update, again) && protocol.start_time == 0)
            std::abort();
        if (const auto shot = decode_shot(protocol, message);
            shot && !pellet_of(protocol.weapons[shot->weapon], shot->event, 0))
            std::abort();
        if (const auto header = peek_message(message); header && header->size > message.size()) std::abort();
        (void)decode_shot<Vec2>(protocol, message);
    }
    return 0;
}
