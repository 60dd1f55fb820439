#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "deadeye/snapshot.hpp"
#include "deadeye/status.hpp"
#include "deadeye/version.hpp"
#include "deadeye/weapon.hpp"

namespace deadeye {

/// The longest snapshot message. One of a position and a velocity takes 24 bytes.
inline constexpr std::size_t max_snapshot_bytes = 42;
/// The size of a shot message.
inline constexpr std::size_t shot_bytes = 40;

/// What both sides agree on once, in the handshake. docs/wire.md gives the precision that follows from it.
struct Protocol {
    Vec3 min{-4096, -4096, -4096}, max{4096, 4096, 4096};  ///< The bounds of every position.
    double max_speed = 256;                                ///< Lengths a second, on each axis.
    double max_acceleration = 1024;                        ///< Lengths a second squared, on each axis.
    double start_time = 0;                                 ///< Seconds. Messages carry the four years from then on.
    std::uint64_t seed = 0;                                ///< Every decoded shot carries it.
    std::span<const Weapon> weapons{};                     ///< Up to 256. A shot names one by its index.
    /// In a decoded handshake, the sender's `simulation_version`. If it is older than this side's, the two agree on
    /// every packet and every pellet, but their worlds may differ in their last bits. The encoder ignores it.
    std::uint16_t sender_simulation = simulation_version;
};

/// A snapshot, and the entity that it is of.
template <Vector V>
struct BasicSnapshotMessage {
    EntityId id = 0;              ///< The entity's.
    BasicSnapshot<V> snapshot{};  ///< Its state.
};
using SnapshotMessage = BasicSnapshotMessage<Vec3>;
using SnapshotMessage2 = BasicSnapshotMessage<Vec2>;

/// One shot, however many pellets it has.
template <Vector V>
struct BasicShotMessage {
    std::uint8_t weapon = 0;      ///< An index into the protocol's weapons.
    BasicWeaponEvent<V> event{};  ///< Its user value and seed are not sent.
    double view_delay = 0;        ///< How far before the shot's time the shooter's view was, up to 2 s, for rewinding.
};
using ShotMessage = BasicShotMessage<Vec3>;
using ShotMessage2 = BasicShotMessage<Vec2>;

/// Which decoder a message needs.
enum class MessageKind : std::int32_t {
    handshake,        ///< From `encode_handshake`.
    snapshot,         ///< From `encode_snapshot`.
    shot,             ///< From `encode_shot`.
    stream,           ///< From a StreamSender. It runs to the end of its packet.
    acknowledgement,  ///< From a StreamReceiver.
    claim,            ///< From a Reconciler.
    notice,           ///< From a Referee.
};

/// Which decoder a message needs, and where the next one starts.
struct MessageHeader {
    MessageKind kind = MessageKind::handshake;  ///< Which decoder it needs.
    std::size_t size = 0;                       ///< In bytes.
};

// An encoder that has too little room writes nothing, and gives `full`.
// Decoders are safe on any bytes. They read one message from the front, and ignore what follows it.

/// For a packet that may hold any kind of message, or several. The size is never more than there are bytes.
Result<MessageHeader> peek_message(std::span<const std::uint8_t> bytes);

/// All that the other side must agree on: the bounds, the seed and the weapons.
Written<std::uint8_t> encode_handshake(const Protocol& protocol, std::span<std::uint8_t> bytes);

/// The protocol refers to the caller's `weapons`, and those to `points` for their recoil and fixed patterns.
/// `wrong_version` if the other side has another format, or a newer simulation. See `sender_simulation`.
Result<Protocol> decode_handshake(std::span<const std::uint8_t> bytes, std::span<Weapon> weapons,
                                  std::span<Vec2> points);

/// One snapshot that stands alone. Its id is up to 65,535, its epoch arrives modulo 1,024, and its group and the game's
/// values are left out. A StreamSender carries them all, in a third of the bytes. A value beyond the protocol's
/// limits, or an angular velocity over 128 radians a second on an axis, is `out_of_bounds`.
template <class V = Vec3>
Written<std::uint8_t> encode_snapshot(const Protocol& protocol, const BasicSnapshotMessage<V>& message,
                                      std::span<std::uint8_t> bytes);

/// Reads one snapshot from the front of the bytes. `truncated` if they end too soon, and `malformed` if they are not a
/// snapshot.
template <class V = Vec3>
Result<BasicSnapshotMessage<V>> decode_snapshot(const Protocol& protocol, std::span<const std::uint8_t> bytes);

/// Writes one shot, in `shot_bytes` bytes. A value beyond the protocol's limits, or a weapon that it lacks, is
/// `out_of_bounds`. An event that is not a shot is `bad_option`.
template <class V = Vec3>
Written<std::uint8_t> encode_shot(const Protocol& protocol, const BasicShotMessage<V>& message,
                                  std::span<std::uint8_t> bytes);

/// Reads one shot from the front of the bytes. Fire its event from `protocol.weapons[weapon]`, which is known to exist.
/// The sender decodes its own bytes too, and fires from that, so that both sides fly the same pellets.
template <class V = Vec3>
Result<BasicShotMessage<V>> decode_shot(const Protocol& protocol, std::span<const std::uint8_t> bytes);

}  // namespace deadeye
