#include "net/framing.hpp"

#include "math/traps.hpp"

namespace deadeye {
namespace detail {
namespace {

Result<MessageHeader> peek_framed(Bytes bytes) {
    const unsigned kind_number = (bytes[0] % (1U << kind_bits)) >> tag_bits;
    const auto kind = static_cast<MessageKind>(static_cast<unsigned>(MessageKind::shot) + kind_number);
    DEADEYE_TRY(require(kind >= MessageKind::stream && kind <= MessageKind::notice, Status::malformed));
    if (kind == MessageKind::stream) return {Status::ok, {kind, bytes.size()}};
    DEADEYE_TRY(require(bytes.size() >= frame_bytes, Status::truncated));
    const std::size_t size = (bytes[0] | std::size_t{bytes[1]} << 8U) >> kind_bits;
    return {require(size >= frame_bytes, Status::malformed), {kind, size}};
}

Result<MessageHeader> peek_unchecked(Bytes bytes) {
    assert(!bytes.empty());
    switch (bytes[0] % (1U << tag_bits)) {
        case handshake_tag: {
            const Result<std::size_t> size = measure_handshake(bytes);
            return {size.status, {MessageKind::handshake, *size}};
        }
        case snapshot_tag: {
            // Four flags follow the tag, and each stands for six more bytes.
            constexpr unsigned flags = 0b1111U << tag_bits;
            constexpr std::size_t bytes_a_flag = 6;
            const auto absent = static_cast<std::size_t>(std::popcount(flags & ~unsigned{bytes[0]}));
            return {Status::ok, {MessageKind::snapshot, max_snapshot_bytes - bytes_a_flag * absent}};
        }
        case shot_tag: return {Status::ok, {MessageKind::shot, shot_bytes}};
        default: return peek_framed(bytes);
    }
}

}  // namespace

Status for_each_message(Bytes packet, MessageKind kind, FunctionRef<Status(Bytes)> take) {
    while (!packet.empty()) {
        const Result<MessageHeader> header = peek_message(packet);
        DEADEYE_TRY(header.status);
        if (header->kind == kind) DEADEYE_TRY(take(packet.first(header->size)));
        packet = packet.subspan(header->size);
    }
    return Status::ok;
}

Result<Bytes> find_message(Bytes packet, MessageKind kind) {
    Bytes found;
    DEADEYE_TRY(for_each_message(packet, kind, [&](Bytes message) {
        found = message;
        return Status::ok;
    }));
    return {require(!found.empty(), Status::empty), found};
}

}  // namespace detail

using namespace detail;

Result<MessageHeader> peek_message(std::span<const std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(peek_message(bytes));
    DEADEYE_TRY(require(!bytes.empty(), Status::truncated));
    const Result<MessageHeader> header = peek_unchecked(bytes);
    DEADEYE_TRY(header.status);
    DEADEYE_TRY(require(header->size <= bytes.size(), Status::truncated));
    return header;
}

}  // namespace deadeye
