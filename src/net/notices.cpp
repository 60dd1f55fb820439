#include "net/notices.hpp"

namespace deadeye::detail {
namespace {

template <class Stream, class Enum>
void serialize_choice(Stream& stream, Enum& value, Enum last) {
    field(stream, value, 8);
    if (!is_up_to(value, last)) stream.fail(Status::malformed);
}

template <class Stream>
void serialize_refusal(Stream& stream, Refusal& refusal) {
    serialize_choice(stream, refusal, Refusal::history_too_short);
    // Only a client says this, and only to itself.
    if (refusal == Refusal::unanswered) stream.fail(Status::malformed);
}

template <class Stream>
void serialize_bounded(Stream& stream, Vec3& v, const Vec3& low, const Vec3& high, unsigned bits) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) v.*axis = std::clamp(v.*axis, low.*axis, high.*axis);
    quantized(stream, v, low, high, bits);
}

template <class Stream>
void serialize_contact(Stream& stream, const Protocol& protocol, Notice& notice) {
    field(stream, notice.label.pellet);
    field(stream, notice.label.type);
    serialize_choice(stream, notice.ending, EventKind::proximity);
    field(stream, notice.id);
    field(stream, notice.part);
    serialize_bounded(stream, notice.point, protocol.min, protocol.max, 24);
    serialize_bounded(stream, notice.normal, {-1, -1, -1}, {1, 1, 1}, 8);
    notice.normal = unit_or(notice.normal, {});
}

template <class Stream>
void serialize_notice(Stream& stream, const Protocol& protocol, Notice& notice) {
    serialize_choice(stream, notice.kind, Notice::Kind::end);
    if (notice.kind == Notice::Kind::shot) {
        serialize_shot_bytes(stream, notice.shot);
        const Result<ShotMessage> message = decode_shot(protocol, notice.shot);
        stream.fail(message.status);
        return serialize_time_near(stream, message->event.time, notice.launch_time);
    }
    field(stream, notice.label.owner);
    field(stream, notice.label.slot);
    field(stream, notice.label.shot);
    if (notice.kind == Notice::Kind::verdict)
        serialize_refusal(stream, notice.refusal);
    else
        serialize_contact(stream, protocol, notice);
}

}  // namespace

Written<std::uint8_t> encode_notice(const Protocol& protocol, const Notice& notice, NoticeBytes& bytes) {
    return encode_framed(MessageKind::notice, bytes, [&](BitWriter& writer) {
        Notice copy = notice;
        serialize_notice(writer, protocol, copy);
    });
}

Result<Notice> decode_notice(const Protocol& protocol, Bytes bytes) {
    Notice notice;
    const Status status = decode_framed(MessageKind::notice, bytes,
                                        [&](BitReader& reader) { serialize_notice(reader, protocol, notice); });
    return {status, notice};
}

}  // namespace deadeye::detail
