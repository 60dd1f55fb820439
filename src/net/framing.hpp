#pragma once

// How messages lie end to end in a packet.

#include "math/function_ref.hpp"
#include "net/bits.hpp"
#include "net/protocol.hpp"

namespace deadeye::detail {

using Bytes = std::span<const std::uint8_t>;

// The first two bits of a message. A handshake's are those of the D that it starts with.
inline constexpr unsigned tag_bits = 2;
inline constexpr std::uint64_t handshake_tag = 0, snapshot_tag = 1, shot_tag = 2, framed_tag = 3;

/// A framed message starts with its tag and three bits for its kind. Eleven bits for its size follow, but in a
/// stream's.
inline constexpr unsigned kind_bits = 5, size_bits = 11;
inline constexpr std::size_t frame_bytes = 2;

/// Kind 0 is never used, so that a run of zeros after the tag is no message.
constexpr std::uint64_t framed_kind(MessageKind kind) {
    return framed_tag | (static_cast<std::uint64_t>(kind) - static_cast<std::uint64_t>(MessageKind::shot)) << tag_bits;
}

/// Writes a framed message, whose body is what `layout(BitStream&)` writes.
template <class Layout>
Written<std::uint8_t> encode_framed(MessageKind kind, std::span<std::uint8_t> bytes, const Layout& layout) {
    BitStream body = BitStream::writer({});
    layout(body);
    return encode(bytes, [&](BitStream& writer) {
        constant(writer, framed_kind(kind), kind_bits);
        constant(writer, frame_bytes + body.size(), size_bits);
        layout(writer);
    });
}

/// Reads one from the front of `bytes`. Its body must be just what `layout(BitStream&)` reads.
template <class Layout>
Status decode_framed(MessageKind kind, Bytes bytes, const Layout& layout) {
    const Result<MessageHeader> header = peek_message(bytes);
    DEADEYE_TRY(header.status);
    DEADEYE_TRY(require(header->kind == kind, Status::malformed));
    const Bytes body = bytes.subspan(frame_bytes, header->size - frame_bytes);
    BitStream reader = BitStream::reader(body);
    layout(reader);
    DEADEYE_TRY(reader.status);
    return require(reader.size() == body.size(), Status::malformed);
}

/// Calls `take` with each message of one kind, until it fails or the packet turns out not to be made of messages.
Status for_each_message(Bytes packet, MessageKind kind, FunctionRef<Status(Bytes)> take);

/// The last message of one kind, or `empty`.
Result<Bytes> find_message(Bytes packet, MessageKind kind);

/// A shot as `encode_shot` wrote it.
using ShotBytes = std::array<std::uint8_t, shot_bytes>;

/// The bits of each coordinate outside the stream: half a millimetre, within the default bounds.
inline constexpr unsigned position_bits = 24;

/// Times on the wire are whole numbers of these steps.
inline constexpr double time_steps_per_second = 8192;
/// These hold four years of time steps.
inline constexpr unsigned time_bits = 40;
inline constexpr auto time_step_count = static_cast<double>(std::uint64_t{1} << time_bits);

/// A time since the protocol's start. Writing one that the bits cannot hold is `out_of_bounds`.
inline void serialize_time(BitStream& stream, double& time, const Protocol& protocol) {
    const double steps = round_to_nearest((time - protocol.start_time) * time_steps_per_second);
    const bool is_in_range = within(steps, 0, time_step_count - 1);
    if (!stream.reads() && !is_in_range) stream.fail(Status::out_of_bounds);
    std::uint64_t word = is_in_range ? static_cast<std::uint64_t>(steps) : 0;
    stream.raw_bits(word, time_bits);
    time = protocol.start_time + static_cast<double>(word) / time_steps_per_second;
}

}  // namespace deadeye::detail
