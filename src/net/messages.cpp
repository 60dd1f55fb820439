#include "math/traps.hpp"
#include "net/claims.hpp"
#include "spread/spread_job.hpp"
#include "track/timeline.hpp"
#include "weapon/rules.hpp"

namespace deadeye {
namespace detail {
namespace {

constexpr double most_spin = 128;

template <class Stream>
void serialize_time(Stream& stream, double& time, const Protocol& protocol) {
    const double steps = round_to_nearest((time - protocol.start_time) * time_steps_per_second);
    if (!Stream::reads && !within(steps, 0, 0x1p40)) stream.fail(Status::out_of_bounds);
    std::uint64_t word = within(steps, 0, 0x1p40) ? static_cast<std::uint64_t>(steps) : 0;
    stream.whole(word, 40);
    time = protocol.start_time + static_cast<double>(word) / time_steps_per_second;
}

template <class Stream>
void serialize_rate(Stream& stream, Vec3& rate, double most) {
    quantized(stream, rate, {-most, -most, -most}, {most, most, most}, 16);
}

/// The three smallest parts, and which one is left out.
template <class Stream>
void serialize_rotation(Stream& stream, Quat& rotation) {
    const Quat q = unit_rotation(rotation);
    std::array parts{q.x, q.y, q.z, q.w};
    const auto by_size = by_rising([](double part) { return abs(part); });
    auto largest = static_cast<std::size_t>(std::max_element(parts.begin(), parts.end(), by_size) - parts.begin());
    const double sign = parts[largest] < 0 ? -1 : 1;
    field(stream, largest, 2);
    double rest = 1;
    for (std::size_t i = 0; i < 4; ++i) {
        if (i == largest) continue;
        quantized(stream, parts[i] *= sign, -0.7072, 0.7072, 15);
        rest -= square(parts[i]);
    }
    constant(stream, 0, 1);
    if (rest < 0.24) stream.fail(Status::malformed);
    parts[largest] = sqrt(abs(rest));
    rotation = {parts[0], parts[1], parts[2], parts[3]};
}

template <class Stream>
SnapshotMessage serialize_snapshot(Stream& stream, const Protocol& protocol, SnapshotMessage message) {
    Snapshot& s = message.snapshot;
    constant(stream, snapshot_tag, 2);
    presence(stream, s.velocity), presence(stream, s.acceleration), presence(stream, s.rotation),
        presence(stream, s.angular_velocity);
    field(stream, s.epoch %= 1024, 10);
    field(stream, message.id, 16);
    serialize_time(stream, s.time, protocol);
    quantized(stream, s.position, protocol.min, protocol.max, 24);
    if (s.velocity) serialize_rate(stream, *s.velocity, protocol.max_speed);
    if (s.acceleration) serialize_rate(stream, *s.acceleration, protocol.max_acceleration);
    if (s.rotation) serialize_rotation(stream, *s.rotation);
    if (s.angular_velocity) serialize_rate(stream, *s.angular_velocity, most_spin);
    return message;
}

/// An octahedron's faces, with the lower four folded out to the corners of a square. Folding twice gives the point
/// back.
Vec3 fold_octahedron(const Vec3& v) {
    if (v.z >= 0) return v;
    return {(1 - abs(v.y)) * (v.x < 0 ? -1 : 1), (1 - abs(v.x)) * (v.y < 0 ? -1 : 1), v.z};
}

/// The direction, then the roll from that direction's default axes, and the handedness.
template <class Stream>
void serialize_facing(Stream& stream, Facing& facing, bool flat) {
    const MuzzleAxes<double> given = careful_axes(facing, flat);
    Vec3 point = fold_octahedron(given.forward / (abs(given.forward.x) + abs(given.forward.y) + abs(given.forward.z)));
    quantized(stream, point.x, -1, 1, 20), quantized(stream, point.y, -1, 1, 20);
    point.z = 1 - abs(point.x) - abs(point.y);

    const auto [right, up, forward] = careful_axes({fold_octahedron(point)}, false);
    double roll = atan2(dot(given.right, up), dot(given.right, right));
    bool is_mirrored = dot(cross(given.right, given.forward), given.up) < 0;
    quantized(stream, roll, -pi, pi, 9, 4);
    field(stream, is_mirrored, 1);
    const auto [sin, cos] = sincos(roll);
    facing = {forward, (up * cos - right * sin) * (is_mirrored ? -1 : 1), right * cos + up * sin};
}

template <class Stream>
ShotMessage serialize_shot(Stream& stream, const Protocol& protocol, ShotMessage message, bool flat) {
    WeaponEvent& shot = message.event;
    shot.seed = protocol.seed;
    constant(stream, shot_tag, 2);
    field(stream, message.weapon), field(stream, shot.slot), field(stream, shot.owner), field(stream, shot.shot);
    serialize_time(stream, shot.time, protocol);
    quantized(stream, message.view_delay, 0, 2, 12);
    quantized(stream, shot.muzzle.position, protocol.min, protocol.max, 24);
    serialize_rate(stream, shot.muzzle.velocity, protocol.max_speed);
    serialize_facing(stream, shot.muzzle.facing, flat);
    // By its square root, so that narrow cones keep their precision.
    double width = sqrt(shot.half_angle / pi);
    quantized(stream, width, 0, 1, 16);
    if (message.weapon >= protocol.weapons.size())
        stream.fail(Stream::reads ? Status::malformed : Status::out_of_bounds);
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
    return encode(bytes, [&](BitWriter& writer) { serialize_shot(writer, protocol, wide, is_flat); });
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
    return encode(bytes, [&](BitWriter& writer) { serialize_snapshot(writer, protocol, wide); });
}

template <class V>
Result<BasicSnapshotMessage<V>> decode_snapshot(const Protocol& protocol, std::span<const std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(decode_snapshot<V>(protocol, bytes));
    DEADEYE_TRY(check(protocol));
    BitReader reader(bytes);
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
    BitReader reader(bytes);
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
