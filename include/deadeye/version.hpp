#pragma once

#include <cstdint>

namespace deadeye {

/// Rises whenever any result's bits change. Machines that must agree need the same one, and the handshake carries it.
inline constexpr std::uint16_t simulation_version = 2;

/// The layout of the codec's bytes, and the bits of spread that go with it.
inline constexpr std::uint16_t format_version = 1;

/// The library's version, such as "1.1.0".
const char* version();

}  // namespace deadeye
