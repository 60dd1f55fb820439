#include "math/traps.hpp"
#include "net/bits.hpp"
#include "net/protocol.hpp"
#include "weapon/rules.hpp"

namespace deadeye {
namespace detail {
namespace {

/// Where a reader puts lists. Without room it only counts them.
struct HandshakeRoom {
    std::span<Weapon> weapons;
    std::span<Vec2> points;
    std::size_t weapons_used = 0, points_used = 0;
};

template <class Stream>
void serialize_points(Stream& stream, std::span<const Vec2>& points, HandshakeRoom& room, double largest_square) {
    std::size_t count = points.size();
    field(stream, count, 16);
    for (std::size_t i = 0; i < count && stream.status == Status::ok; ++i) {
        Vec2 point = Stream::reads ? Vec2{} : points[i];
        field(stream, point.x), field(stream, point.y);
        if (!(dot(point, point) <= largest_square))
            stream.fail(Stream::reads ? Status::malformed : Status::bad_pattern);
        if (room.points_used + i < room.points.size()) room.points[room.points_used + i] = point;
    }
    if constexpr (Stream::reads) {
        static constexpr Vec2 stand_in{};
        points = room.points_used + count <= room.points.size() ? room.points.subspan(room.points_used, count)
                                                                : std::span(&stand_in, count > 0 ? 1 : 0);
        room.points_used += count;
    }
}

template <class Stream>
void serialize_weapon(Stream& stream, Weapon w, HandshakeRoom& room) {
    const auto fields = [&](auto&... values) { (field(stream, values), ...); };
    field(stream, w.mode, 2), field(stream, w.spread.pattern, 3), field(stream, w.auto_reload, 1),
        field(stream, w.accurate_first_shot, 1);
    presence(stream, w.spread.vertical_half_angle);
    if (w.spread.vertical_half_angle) fields(*w.spread.vertical_half_angle);
    fields(w.interval, w.burst_count, w.burst_pause, w.max_catch_up, w.speed, w.inherit, w.pellets, w.projectile_type,
           w.magazine, w.reserve, w.ammo_per_shot, w.reload_time);
    fields(w.spread.half_angle, w.seed, w.bloom_per_shot, w.max_bloom, w.bloom_recovery, w.recovery_delay,
           w.spread_per_speed, w.string_gap, w.turn, w.turn_per_shot);
    serialize_points(stream, w.spread.points, room, 1 + 1e-6);
    serialize_points(stream, w.recoil, room, 9e5);
    if (const Status status = check(w); status != Status::ok) stream.fail(Stream::reads ? Status::malformed : status);
    if (room.weapons_used < room.weapons.size()) room.weapons[room.weapons_used] = w;
    ++room.weapons_used;
}

template <class Stream>
Protocol serialize_handshake(Stream& stream, Protocol p, HandshakeRoom& room) {
    constant(stream, 0x45594544, 32);  // "DEYE"
    constant(stream, format_version, 16, Status::wrong_version);
    p.sender_simulation = simulation_version;
    field(stream, p.sender_simulation, 16);
    if (p.sender_simulation == 0 || p.sender_simulation > simulation_version) stream.fail(Status::wrong_version);
    for (double* value :
         {&p.min.x, &p.min.y, &p.min.z, &p.max.x, &p.max.y, &p.max.z, &p.max_speed, &p.max_acceleration, &p.start_time})
        field(stream, *value);
    field(stream, p.seed);
    std::size_t count = p.weapons.size();
    field(stream, count, 16);
    if (count > 256 || check(p) != Status::ok) stream.fail(Status::malformed);
    for (std::size_t i = 0; i < count && stream.status == Status::ok; ++i)
        serialize_weapon(stream, Stream::reads ? Weapon{} : p.weapons[i], room);
    return p;
}

}  // namespace

Result<std::size_t> measure_handshake(std::span<const std::uint8_t> bytes) {
    HandshakeRoom no_room;
    BitReader reader(bytes);
    serialize_handshake(reader, {}, no_room);
    return {reader.status, reader.size()};
}

}  // namespace detail

using namespace detail;

Written<std::uint8_t> encode_handshake(const Protocol& protocol, std::span<std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(encode_handshake(protocol, bytes));
    DEADEYE_TRY(check(protocol));
    HandshakeRoom no_room;
    return encode(bytes, [&](BitWriter& writer) { serialize_handshake(writer, protocol, no_room); });
}

Result<Protocol> decode_handshake(std::span<const std::uint8_t> bytes, std::span<Weapon> weapons,
                                  std::span<Vec2> points) {
    DEADEYE_MASK_TRAPS(decode_handshake(bytes, weapons, points));
    // A trial without room comes first, so that a refusal leaves the caller's arrays alone.
    HandshakeRoom needed, room{weapons, points};
    BitReader trial(bytes), reader(bytes);
    serialize_handshake(trial, {}, needed);
    DEADEYE_TRY(trial.status);
    DEADEYE_TRY(require(needed.weapons_used <= weapons.size() && needed.points_used <= points.size(), Status::full));
    Protocol protocol = serialize_handshake(reader, {}, room);
    protocol.weapons = weapons.first(room.weapons_used);
    return {Status::ok, protocol};
}

}  // namespace deadeye
