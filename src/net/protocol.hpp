#pragma once

// The limits of a Protocol, which every encoder and decoder checks first.

#include "deadeye/codec.hpp"
#include "math/scalar.hpp"
#include "math/traps.hpp"

namespace deadeye::detail {

/// A shot names its weapon in one byte.
inline constexpr std::size_t max_protocol_weapons = 256;

/// The size of the handshake at the front of these bytes.
Result<std::size_t> measure_handshake(std::span<const std::uint8_t> bytes);

inline Status check(const Protocol& protocol) {
    DEADEYE_MASK_TRAPS(check(protocol));
    // Within these limits, every snapshot that can be decoded has numbers that a tracker accepts.
    constexpr double max_coordinate = 1e15;
    constexpr double max_rate = 1e14;
    constexpr double max_start_time = 1e11;
    const Vec3 size = protocol.max - protocol.min;
    DEADEYE_TRY(require(max_norm(protocol.min) < max_coordinate && within(size.x, 0, max_coordinate) &&
                            within(size.y, 0, max_coordinate) && within(size.z, 0, max_coordinate),
                        Status::bad_position));
    DEADEYE_TRY(require(within(protocol.max_speed, 0, max_rate) && within(protocol.max_acceleration, 0, max_rate),
                        Status::bad_speed));
    DEADEYE_TRY(require(abs(protocol.start_time) < max_start_time, Status::bad_time));
    return require(protocol.weapons.size() <= max_protocol_weapons, Status::bad_length);
}

}  // namespace deadeye::detail
