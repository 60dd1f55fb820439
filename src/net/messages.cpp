// The two messages that stand alone, a snapshot and a shot, as fixed fields of quantised numbers. Each needs only the
// Protocol to be read, and no earlier packet. docs/wire.md gives their layouts and precision, which are frozen.

#include "math/traps.hpp"
#include "net/claims.hpp"
#include "spread/spread_job.hpp"
#include "track/snapshots.hpp"
#include "weapon/rules.hpp"

namespace deadeye {
namespace detail {
namespace {

/// A velocity, an acceleration or an angular velocity, of up to `limit` on each axis.
void serialize_rate(BitStream& stream, Vec3& rate, double limit) {
    constexpr unsigned bits = 16;
    quantized(stream, rate, {-limit, -limit, -limit}, {limit, limit, limit}, bits);
}

/// The "smallest three" encoding: which component is the largest, and then the others. The largest follows from them,
/// and is made positive, since a quaternion and its negative are the same rotation.
void serialize_rotation(BitStream& stream, Quat& rotation) {
    // With one bit of padding, these make six bytes.
    constexpr unsigned index_bits = 2;
    constexpr unsigned component_bits = 15;
    // The others are within the root of a half, and the largest has a square of at least a quarter. Both limits allow a
    // little for rounding.
    constexpr double max_component = 0.7072;
    constexpr double min_largest_squared = 0.24;

    const Quat q = unit_rotation(rotation);
    std::array components{q.x, q.y, q.z, q.w};
    const auto by_size = by_rising([](double component) { return abs(component); });
    auto largest =
        static_cast<std::size_t>(std::max_element(components.begin(), components.end(), by_size) - components.begin());
    const double sign = components[largest] < 0 ? -1 : 1;
    field(stream, largest, index_bits);
    double largest_squared = 1;
    for (std::size_t i = 0; i < components.size(); ++i) {
        if (i == largest) continue;
        components[i] *= sign;
        quantized(stream, components[i], -max_component, max_component, component_bits);
        largest_squared -= square(components[i]);
    }
    constant(stream, 0, 1);
    if (largest_squared < min_largest_squared) stream.fail(Status::malformed);
    components[largest] = sqrt(abs(largest_squared));
    rotation = {components[0], components[1], components[2], components[3]};
}

/// Returns the message as the other side has it.
SnapshotMessage serialize_snapshot(BitStream& stream, const Protocol& protocol, SnapshotMessage message) {
    // The epoch takes what the tag and the four flags leave of two bytes.
    constexpr unsigned epoch_bits = 10;
    constexpr unsigned id_bits = 16;
    // Radians a second, which is 20 turns.
    constexpr double max_angular_velocity = 128;
    Snapshot& snapshot = message.snapshot;
    constant(stream, snapshot_tag, tag_bits);
    presence(stream, snapshot.velocity);
    presence(stream, snapshot.acceleration);
    presence(stream, snapshot.rotation);
    presence(stream, snapshot.angular_velocity);
    snapshot.epoch %= 1U << epoch_bits;
    field(stream, snapshot.epoch, epoch_bits);
    field(stream, message.id, id_bits);
    serialize_time(stream, snapshot.time, protocol);
    quantized(stream, snapshot.position, protocol.min, protocol.max, position_bits);
    if (snapshot.velocity) serialize_rate(stream, *snapshot.velocity, protocol.max_speed);
    if (snapshot.acceleration) serialize_rate(stream, *snapshot.acceleration, protocol.max_acceleration);
    if (snapshot.rotation) serialize_rotation(stream, *snapshot.rotation);
    if (snapshot.angular_velocity) serialize_rate(stream, *snapshot.angular_velocity, max_angular_velocity);
    return message;
}

/// Folds the lower four faces of an octahedron out to the corners of a square. Folding twice gives the point back.
Vec3 fold_octahedron(const Vec3& v) {
    if (v.z >= 0) return v;
    return {(1 - abs(v.y)) * (v.x < 0 ? -1 : 1), (1 - abs(v.x)) * (v.y < 0 ? -1 : 1), v.z};
}

/// The direction in octahedral encoding, which spends its bits nearly evenly over the sphere. Then come the roll from
/// that direction's default axes, and the handedness.
void serialize_facing(BitStream& stream, Facing& facing, bool is_flat) {
    // The direction is within 5 mm at a kilometre. The roll only turns the pattern of spread, and needs far fewer.
    constexpr unsigned direction_bits = 20;
    constexpr unsigned roll_bits = 9;
    // This leaves a multiple of four steps, so that a quarter turn is exact.
    constexpr std::uint64_t spare_roll_steps = 4;

    const MuzzleAxes<double> given = careful_axes(facing, is_flat);
    Vec3 point = fold_octahedron(given.forward / (abs(given.forward.x) + abs(given.forward.y) + abs(given.forward.z)));
    quantized(stream, point.x, -1, 1, direction_bits);
    quantized(stream, point.y, -1, 1, direction_bits);
    point.z = 1 - abs(point.x) - abs(point.y);

    const auto [right, up, forward] = careful_axes({fold_octahedron(point)}, false);
    double roll = atan2(dot(given.right, up), dot(given.right, right));
    bool is_mirrored = dot(cross(given.right, given.forward), given.up) < 0;
    quantized(stream, roll, -pi, pi, roll_bits, spare_roll_steps);
    field(stream, is_mirrored, 1);
    const auto [sin, cos] = sincos(roll);
    facing = {forward, (up * cos - right * sin) * (is_mirrored ? -1 : 1), right * cos + up * sin};
}

/// Returns the message as the other side has it.
ShotMessage serialize_shot(BitStream& stream, const Protocol& protocol, ShotMessage message, bool is_flat) {
    // The view delay is in seconds, with a step of half a millisecond.
    constexpr double max_view_delay = 2;
    constexpr unsigned view_delay_bits = 12;
    constexpr unsigned cone_bits = 16;
    WeaponEvent& shot = message.event;
    shot.seed = protocol.seed;
    constant(stream, shot_tag, tag_bits);
    field(stream, message.weapon);
    field(stream, shot.slot);
    field(stream, shot.owner);
    field(stream, shot.shot);
    serialize_time(stream, shot.time, protocol);
    quantized(stream, message.view_delay, 0, max_view_delay, view_delay_bits);
    quantized(stream, shot.muzzle.position, protocol.min, protocol.max, position_bits);
    serialize_rate(stream, shot.muzzle.velocity, protocol.max_speed);
    serialize_facing(stream, shot.muzzle.facing, is_flat);
    // The cone is sent by its square root, so that narrow ones keep their precision.
    double width = sqrt(shot.half_angle / pi);
    quantized(stream, width, 0, 1, cone_bits);
    if (message.weapon >= protocol.weapons.size())
        stream.fail(stream.reads() ? Status::malformed : Status::out_of_bounds);
    else
        shot.half_angle = min(width * width * pi, widest_half_angle(protocol.weapons[message.weapon].spread.pattern));
    return message;
}

template <Vector To, Vector From>
BasicShotMessage<To> convert_message(const BasicShotMessage<From>& message) {
    return {message.weapon, convert_event<To>(message.event), message.view_delay};
}

}  // namespace

template <class V>
Written<std::uint8_t> encode_shot_in(bool is_flat, const Protocol& protocol, const BasicShotMessage<V>& message,
                                     std::span<std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(encode_shot_in(is_flat, protocol, message, bytes));
    ShotMessage wide = convert_message<Vec3>(message);
    wide.event = on_plane(is_flat, wide.event);
    DEADEYE_TRY(check(protocol));
    DEADEYE_TRY(require(wide.event.kind == WeaponEventKind::shot, Status::bad_option));
    DEADEYE_TRY(is_flat ? unit_axes(narrow<Vec2>(wide.event.muzzle).facing).status
                        : unit_axes(wide.event.muzzle.facing).status);
    return encode(bytes, [&](BitStream& writer) { serialize_shot(writer, protocol, wide, is_flat); });
}

template Written<std::uint8_t> encode_shot_in(bool, const Protocol&, const ShotMessage&, std::span<std::uint8_t>);
template Written<std::uint8_t> encode_shot_in(bool, const Protocol&, const ShotMessage2&, std::span<std::uint8_t>);

}  // namespace detail

using namespace detail;

template <class V>
Written<std::uint8_t> encode_snapshot(const Protocol& protocol, const BasicSnapshotMessage<V>& message,
                                      std::span<std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(encode_snapshot(protocol, message, bytes));
    const SnapshotMessage wide{message.id, widen(message.snapshot)};
    DEADEYE_TRY(check(protocol));
    DEADEYE_TRY(check(wide.snapshot));
    return encode(bytes, [&](BitStream& writer) { serialize_snapshot(writer, protocol, wide); });
}

template <class V>
Result<BasicSnapshotMessage<V>> decode_snapshot(const Protocol& protocol, std::span<const std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(decode_snapshot<V>(protocol, bytes));
    DEADEYE_TRY(check(protocol));
    BitStream reader = BitStream::reader(bytes);
    const SnapshotMessage message = serialize_snapshot(reader, protocol, {});
    DEADEYE_TRY(reader.status);
    return {Status::ok, {message.id, narrow<V>(message.snapshot)}};
}

template <class V>
Written<std::uint8_t> encode_shot(const Protocol& protocol, const BasicShotMessage<V>& message,
                                  std::span<std::uint8_t> bytes) {
    return encode_shot_in(V::dimensions == 2, protocol, message, bytes);
}

template <class V>
Result<BasicShotMessage<V>> decode_shot(const Protocol& protocol, std::span<const std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(decode_shot<V>(protocol, bytes));
    DEADEYE_TRY(check(protocol));
    BitStream reader = BitStream::reader(bytes);
    const ShotMessage message = serialize_shot(reader, protocol, {}, false);
    DEADEYE_TRY(reader.status);
    return {Status::ok, convert_message<V>(message)};
}

#define DEADEYE_INSTANTIATE(V)                                                                                        \
    template Written<std::uint8_t> encode_snapshot(const Protocol&, const BasicSnapshotMessage<V>&,                   \
                                                   std::span<std::uint8_t>);                                          \
    template Result<BasicSnapshotMessage<V>> decode_snapshot(const Protocol&, std::span<const std::uint8_t>);         \
    template Written<std::uint8_t> encode_shot(const Protocol&, const BasicShotMessage<V>&, std::span<std::uint8_t>); \
    template Result<BasicShotMessage<V>> decode_shot(const Protocol&, std::span<const std::uint8_t>);
DEADEYE_INSTANTIATE(Vec2)
DEADEYE_INSTANTIATE(Vec3)
#undef DEADEYE_INSTANTIATE

}  // namespace deadeye
