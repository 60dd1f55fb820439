// The handshake: a Protocol and its weapons, with every double in full, so that both sides fire the same pellets.

#include "math/traps.hpp"
#include "net/bits.hpp"
#include "net/protocol.hpp"
#include "weapon/rules.hpp"

namespace deadeye {
namespace detail {
namespace {

/// The letters DEYE, lowest byte first.
constexpr std::uint64_t handshake_magic = 0x45594544;
constexpr unsigned count_bits = 16;
/// Squared lengths. A pattern lies in the unit disc, give or take rounding, and a
/// recoil is under 950 radians.
constexpr double largest_pattern_square = 1 + 1e-6;
constexpr double largest_recoil_square = 9e5;

/// Where a reader puts lists. Without room it only counts them.
struct HandshakeRoom {
    std::span<Weapon> weapons;
    std::span<Vec2> points;
    std::size_t weapons_used = 0, points_used = 0;
};

void serialize_points(BitStream& stream, std::span<const Vec2>& points, HandshakeRoom& room, double largest_square) {
    std::size_t count = points.size();
    field(stream, count, count_bits);
    for (std::size_t i = 0; i < count && stream.status == Status::ok; ++i) {
        Vec2 point = stream.reads() ? Vec2{} : points[i];
        field(stream, point.x);
        field(stream, point.y);
        if (!(dot(point, point) <= largest_square))
            stream.fail(stream.reads() ? Status::malformed : Status::bad_pattern);
        if (room.points_used + i < room.points.size()) room.points[room.points_used + i] = point;
    }
    if (stream.reads()) {
        // Without room, one point stands for the list, so that a fixed pattern passes its check.
        static constexpr Vec2 stand_in{};
        points = room.points_used + count <= room.points.size() ? room.points.subspan(room.points_used, count)
                                                                : std::span(&stand_in, count > 0 ? 1 : 0);
        room.points_used += count;
    }
}

void serialize_weapon(BitStream& stream, Weapon weapon, HandshakeRoom& room) {
    const auto fields = [&](auto&... values) { (field(stream, values), ...); };
    field(stream, weapon.mode, 2);
    field(stream, weapon.spread.pattern, 3);
    field(stream, weapon.auto_reload, 1);
    field(stream, weapon.accurate_first_shot, 1);
    presence(stream, weapon.spread.vertical_half_angle);
    if (weapon.spread.vertical_half_angle) fields(*weapon.spread.vertical_half_angle);
    fields(weapon.interval, weapon.burst_count, weapon.burst_pause, weapon.max_catch_up, weapon.speed, weapon.inherit,
           weapon.pellets, weapon.projectile_type, weapon.magazine, weapon.reserve, weapon.ammo_per_shot,
           weapon.reload_time);
    fields(weapon.spread.half_angle, weapon.seed, weapon.bloom_per_shot, weapon.max_bloom, weapon.bloom_recovery,
           weapon.recovery_delay, weapon.spread_per_speed, weapon.string_gap, weapon.turn, weapon.turn_per_shot);
    serialize_points(stream, weapon.spread.points, room, largest_pattern_square);
    serialize_points(stream, weapon.recoil, room, largest_recoil_square);
    if (const Status status = check(weapon); status != Status::ok)
        stream.fail(stream.reads() ? Status::malformed : status);
    if (room.weapons_used < room.weapons.size()) room.weapons[room.weapons_used] = weapon;
    ++room.weapons_used;
}

Protocol serialize_handshake(BitStream& stream, Protocol protocol, HandshakeRoom& room) {
    constant(stream, handshake_magic, 32);
    constant(stream, format_version, 16, Status::wrong_version);
    protocol.sender_simulation = simulation_version;
    field(stream, protocol.sender_simulation, 16);
    if (protocol.sender_simulation == 0 || protocol.sender_simulation > simulation_version)
        stream.fail(Status::wrong_version);
    for (double* value : {&protocol.min.x, &protocol.min.y, &protocol.min.z, &protocol.max.x, &protocol.max.y,
                          &protocol.max.z, &protocol.max_speed, &protocol.max_acceleration, &protocol.start_time})
        field(stream, *value);
    field(stream, protocol.seed);
    std::size_t count = protocol.weapons.size();
    field(stream, count, count_bits);
    if (count > 256 || check(protocol) != Status::ok) stream.fail(Status::malformed);
    for (std::size_t i = 0; i < count && stream.status == Status::ok; ++i)
        serialize_weapon(stream, stream.reads() ? Weapon{} : protocol.weapons[i], room);
    return protocol;
}

}  // namespace

Result<std::size_t> measure_handshake(std::span<const std::uint8_t> bytes) {
    HandshakeRoom no_room;
    BitStream reader = BitStream::reader(bytes);
    serialize_handshake(reader, {}, no_room);
    return {reader.status, reader.size()};
}

}  // namespace detail

using namespace detail;

Written<std::uint8_t> encode_handshake(const Protocol& protocol, std::span<std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(encode_handshake(protocol, bytes));
    DEADEYE_TRY(check(protocol));
    HandshakeRoom no_room;
    return encode(bytes, [&](BitStream& writer) { serialize_handshake(writer, protocol, no_room); });
}

Result<Protocol> decode_handshake(std::span<const std::uint8_t> bytes, std::span<Weapon> weapons,
                                  std::span<Vec2> points) {
    DEADEYE_MASK_TRAPS(decode_handshake(bytes, weapons, points));
    // A trial without room comes first, so that a refusal leaves the caller's arrays alone.
    HandshakeRoom needed;
    BitStream trial = BitStream::reader(bytes);
    serialize_handshake(trial, {}, needed);
    DEADEYE_TRY(trial.status);
    DEADEYE_TRY(require(needed.weapons_used <= weapons.size() && needed.points_used <= points.size(), Status::full));

    HandshakeRoom room{.weapons = weapons, .points = points};
    BitStream reader = BitStream::reader(bytes);
    Protocol protocol = serialize_handshake(reader, {}, room);
    protocol.weapons = weapons.first(room.weapons_used);
    return {Status::ok, protocol};
}

}  // namespace deadeye
