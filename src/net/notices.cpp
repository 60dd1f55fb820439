#include "net/notices.hpp"

namespace deadeye::detail {
namespace {

template <class Enum>
void serialize_choice(BitStream& stream, Enum& value, Enum last) {
    field(stream, value, 8);
    if (!is_up_to(value, last)) stream.fail(Status::malformed);
}

void serialize_refusal(BitStream& stream, Refusal& refusal) {
    serialize_choice(stream, refusal, Refusal::not_allowed);
    // Only a client says this, and only to itself.
    if (refusal == Refusal::unanswered) stream.fail(Status::malformed);
}

void serialize_bounded(BitStream& stream, Vec3& v, const Vec3& low, const Vec3& high, unsigned bits) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) v.*axis = std::clamp(v.*axis, low.*axis, high.*axis);
    quantized(stream, v, low, high, bits);
}

void serialize_contact(BitStream& stream, const Protocol& protocol, Notice& notice) {
    serialize_choice(stream, notice.ending, EventKind::proximity);
    field(stream, notice.id);
    field(stream, notice.part);
    field(stream, notice.material);
    serialize_bounded(stream, notice.point, protocol.min, protocol.max, position_bits);

    // A normal only orients a decal or a spark, for which half a degree is enough.
    constexpr unsigned normal_bits = 8;
    serialize_bounded(stream, notice.normal, {-1, -1, -1}, {1, 1, 1}, normal_bits);
    notice.normal = unit_or(notice.normal, {});

    // A second short of the end, so that no rounding takes it beyond.
    const double last_time = protocol.start_time + time_step_count / time_steps_per_second - 1;
    notice.time = std::clamp(notice.time, protocol.start_time, last_time);
    serialize_time(stream, notice.time, protocol);
}

/// Changes are rare, so their numbers are sent in full, and the projectile flies on alike everywhere.
void serialize_change(BitStream& stream, Notice& notice) {
    field(stream, notice.new_owner);
    field(stream, notice.new_shot);
    field(stream, notice.mask);
    field(stream, notice.bounce_count);
    field(stream, notice.expiry_time);
    if (is_nan(notice.expiry_time)) stream.fail(Status::malformed);
    Vec3& position = notice.body.position;
    Vec3& velocity = notice.body.velocity;
    for (double* value : {&notice.time, &position.x, &position.y, &position.z, &velocity.x, &velocity.y, &velocity.z}) {
        field(stream, *value);
        if (!is_finite(*value)) stream.fail(Status::malformed);
    }
}

void serialize_notice(BitStream& stream, const Protocol& protocol, Notice& notice) {
    serialize_choice(stream, notice.kind, Notice::Kind::removal);
    if (notice.kind == Notice::Kind::shot) {
        serialize_sent_shot(stream, notice.shot);
        const Result<ShotMessage> message = decode_shot(protocol, notice.shot.bytes);
        stream.fail(message.status);
        return serialize_time_near(stream, message->event.time, notice.time);
    }
    field(stream, notice.label.owner);
    field(stream, notice.label.slot);
    field(stream, notice.label.shot);
    if (notice.kind == Notice::Kind::verdict) return serialize_refusal(stream, notice.refusal);
    field(stream, notice.label.pellet);
    field(stream, notice.label.type);
    if (notice.kind == Notice::Kind::hit || notice.kind == Notice::Kind::end)
        serialize_contact(stream, protocol, notice);
    else if (notice.kind != Notice::Kind::removal)
        serialize_change(stream, notice);
}

}  // namespace

Written<std::uint8_t> encode_notice(const Protocol& protocol, const Notice& notice, NoticeBytes& bytes) {
    return encode_framed(MessageKind::notice, bytes, [&](BitStream& writer) {
        Notice copy = notice;
        serialize_notice(writer, protocol, copy);
    });
}

Result<Notice> decode_notice(const Protocol& protocol, Bytes bytes) {
    Notice notice;
    const Status status = decode_framed(MessageKind::notice, bytes,
                                        [&](BitStream& reader) { serialize_notice(reader, protocol, notice); });
    return {status, notice};
}

}  // namespace deadeye::detail
