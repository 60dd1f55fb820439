#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "deadeye/snapshot.hpp"
#include "deadeye/status.hpp"
#include "deadeye/weapon.hpp"

namespace deadeye {

/// The layout of the bytes, and the bits of spread that go with it.
inline constexpr std::uint16_t format_version = 1;

/// The longest messages. A snapshot of a position and a velocity takes 24 bytes.
inline constexpr std::size_t max_snapshot_bytes = 42, shot_bytes = 40;

/// What both sides agree on once, in the handshake. docs/network.md gives the precision that follows from it.
struct Protocol {
    Vec3 min{-4096, -4096, -4096}, max{4096, 4096, 4096};  ///< The bounds of every position.
    double max_speed = 256;                                ///< On each axis.
    double max_acceleration = 1024;                        ///< On each axis.
    double start_time = 0;                                 ///< Messages carry the four years from this time on.
    std::uint64_t seed = 0;                                ///< Mixed into every weapon's.
    std::span<const Weapon> weapons{};                     ///< Up to 256.
};

template <Vector V>
struct BasicSnapshotMessage {
    EntityId id = 0;              ///< Up to 65,535.
    BasicSnapshot<V> snapshot{};  ///< Its epoch arrives modulo 1,024.
};
using SnapshotMessage = BasicSnapshotMessage<Vec3>;
using SnapshotMessage2 = BasicSnapshotMessage<Vec2>;

/// One shot, however many pellets it has.
template <Vector V>
struct BasicShotMessage {
    std::uint8_t weapon = 0;     ///< Into the protocol's weapons.
    BasicWeaponEvent<V> shot{};  ///< Its user value is not sent.
    double view_delay = 0;       ///< How far before the shot's time the shooter's view was, up to 2 s, for rewinding.
};
using ShotMessage = BasicShotMessage<Vec3>;
using ShotMessage2 = BasicShotMessage<Vec2>;

// Encoders give the number of bytes. If those do not fit, they write none, and give `full` with the number needed.
// Decoders are safe on any bytes. They read one message from the front, and ignore what follows it.

Result<std::size_t> encode_handshake(const Protocol& protocol, std::span<std::uint8_t> bytes);

/// The protocol refers to the caller's `weapons`, and those to `points` for their recoil and fixed patterns.
/// `wrong_version` if the other side would not compute the same bits.
Result<Protocol> decode_handshake(std::span<const std::uint8_t> bytes, std::span<Weapon> weapons,
                                  std::span<Vec2> points);

template <class V = Vec3>
Result<std::size_t> encode_snapshot(const Protocol& protocol, const BasicSnapshotMessage<V>& message,
                                    std::span<std::uint8_t> bytes);

template <class V = Vec3>
Result<BasicSnapshotMessage<V>> decode_snapshot(const Protocol& protocol, std::span<const std::uint8_t> bytes);

template <class V = Vec3>
Result<std::size_t> encode_shot(const Protocol& protocol, const BasicShotMessage<V>& message,
                                std::span<std::uint8_t> bytes);

/// The sender decodes its own bytes too, and fires from that, so that both sides fly the same pellets.
template <class V = Vec3>
Result<BasicShotMessage<V>> decode_shot(const Protocol& protocol, std::span<const std::uint8_t> bytes);

/// One pellet of a decoded shot, by the protocol's weapon and seed.
template <class V = Vec3>
Result<BasicProjectile<V>> pellet_of(const Protocol& protocol, const BasicShotMessage<V>& message, std::uint32_t index);

}  // namespace deadeye
