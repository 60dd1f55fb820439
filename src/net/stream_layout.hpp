#pragma once

// The layout of a stream's packets, written once for both ends. docs/wire.md has it as a table.
//
// A packet builds on a baseline: one that the client has acknowledged. It takes over the probabilities that were
// learned up to the end of that packet, so both ends have the same ones whatever was lost, and they need never be sent.

#include "net/range_coder.hpp"
#include "net/stream_rows.hpp"

namespace deadeye::detail {

/// Counts a client's packets from 1. 0 is none.
using Sequence = std::uint32_t;

/// Each kind of symbol is coded in a context of its own, with its own probabilities. These index a packet's CDFs.
struct SymbolContext {
    static constexpr std::size_t sequence = 0;
    static constexpr std::size_t time = 1;
    static constexpr std::size_t slot = 2;
    static constexpr std::size_t last_slot = 3;  ///< A slot at the point where the baseline ended.
    static constexpr std::size_t record_header = 4;
    static constexpr std::size_t older_base = 5;
    static constexpr std::size_t long_length = 6;  ///< The rest of any long integer's length.
    static constexpr std::size_t full_row = 7;     ///< Any cell that builds on nothing.
    static constexpr std::size_t metadata = 8;     ///< The flags and the epoch.
    static constexpr std::size_t age = 9;
    static constexpr std::size_t velocity = 10;            ///< One for each axis.
    static constexpr std::size_t velocity_from_rest = 13;  ///< One for each axis.
    static constexpr std::size_t position_at_rest = 16;
    static constexpr std::size_t position = 17;  ///< One for each class of how much the velocity has changed.
    static constexpr std::size_t position_classes = 5;
    static constexpr std::size_t acceleration = 22;
    static constexpr std::size_t rotation = 23;
    static constexpr std::size_t largest_component = 24;  ///< Of a quaternion.
    static constexpr std::size_t angular_velocity = 25;
    static constexpr std::size_t values = 26;  ///< One for each of the game's values.
};
/// The probabilities of one packet, by context.
using PacketCdfs = std::span<AdaptiveCdf>;

/// The probabilities of many packets, in one array.
class CdfStore {
public:
    void allocate(Arena& arena, std::uint64_t packets, const RowFormat& format) {
        contexts_ = SymbolContext::values + format.value_count();
        cdfs_ = arena.take<AdaptiveCdf>(packets * contexts_);
    }
    PacketCdfs operator[](std::size_t packet) const { return {cdfs_ + packet * contexts_, contexts_}; }

private:
    AdaptiveCdf* cdfs_ = nullptr;
    std::size_t contexts_ = 0;
};

/// What both ends keep of a packet beside its probabilities and rows, for later ones to build on.
struct PacketHeader {
    Sequence sequence;
    std::int64_t time;       ///< In time steps.
    std::int32_t interval;   ///< The mean time steps from one packet to the next since its baseline, or 0.
    std::uint32_t end_slot;  ///< One past the slot of its last record.
};

/// The bytes before the range coder's. They say which probabilities it starts from.
struct StreamPrefix {
    static constexpr std::size_t size = 3;
    /// A receiver finds the rest of a baseline's sequence from its own newest. At 60 packets a second, these bits come
    /// round in over an hour.
    static constexpr unsigned reference_bits = 18;
    static_assert(kind_bits + 1 + reference_bits == 8 * size);

    bool has_baseline = false;
    std::uint32_t reference = 0;  ///< The low bits of the baseline's sequence, or else the format's fingerprint.
};

inline void serialize_prefix(BitStream& stream, StreamPrefix& prefix) {
    constant(stream, framed_kind(MessageKind::stream), kind_bits);
    field(stream, prefix.has_baseline, 1);
    field(stream, prefix.reference, StreamPrefix::reference_bits);
}

/// A header's sequence and time, from which it also sets the interval. A packet without a baseline builds on a zeroed
/// header.
template <class Coder>
void serialize_packet_header(Coder& coder, PacketCdfs cdfs, const PacketHeader& baseline, PacketHeader& header) {
    // A longer gap is a pause, and says nothing of the pace.
    constexpr std::int64_t max_interval = max_snapshot_age;
    std::int64_t packets = std::int64_t{header.sequence} - baseline.sequence;
    serialize_integer(coder, cdfs[SymbolContext::sequence], cdfs[SymbolContext::long_length], packets);
    if (!within(static_cast<double>(packets), 1, std::numeric_limits<Sequence>::max() - baseline.sequence))
        return coder.fail(Status::malformed);
    header.sequence = baseline.sequence + static_cast<Sequence>(packets);

    const std::int64_t expected = baseline.time + packets * baseline.interval;
    std::int64_t lateness = header.time - expected;
    serialize_integer(coder, cdfs[SymbolContext::time], cdfs[SymbolContext::long_length], lateness);
    header.time = expected + lateness;
    if (abs(static_cast<double>(header.time)) > max_stream_time) return coder.fail(Status::malformed);
    const std::int64_t interval = baseline.sequence != 0 ? (header.time - baseline.time + packets / 2) / packets : 0;
    header.interval = within(static_cast<double>(interval), 0, max_interval) ? static_cast<std::int32_t>(interval) : 0;
}

/// In place of a slot, it ends the packet.
inline constexpr std::uint32_t end_of_packet = 0xFFFFFFFF;

/// The bits that any number up to `highest` fits in.
inline unsigned bits_for(std::uint32_t highest) { return static_cast<unsigned>(std::bit_width(highest)); }

/// A record's slot, as how many were skipped since `next`. Slots mostly come in order with few left out, and end where
/// they did in the baseline. One that is far ahead, or behind, is sent in full.
template <class Coder>
DEADEYE_INLINE void serialize_slot(Coder& coder, PacketCdfs cdfs, const RowFormat& format, const PacketHeader& baseline,
                                   std::uint32_t next, std::uint32_t& slot) {
    constexpr unsigned far_symbol = 14;
    constexpr unsigned end_symbol = 15;
    unsigned skipped = slot == end_of_packet ? end_symbol : std::min<unsigned>(slot - next, far_symbol);
    coder.symbol(cdfs[next == baseline.end_slot ? SymbolContext::last_slot : SymbolContext::slot], skipped);
    if (skipped == far_symbol)
        field(coder, slot, bits_for(format.max_entities() - 1));
    else
        slot = skipped == end_symbol ? end_of_packet : next + skipped;
}

/// A record is one entity in a packet. This says what follows its slot.
struct RecordHeader {
    enum class Kind : std::uint8_t {
        same_age,      ///< It has the flags, epoch and age of its base, which is the row that it builds on.
        same_time,     ///< Likewise, but its snapshot has the same time, and so is older.
        new_metadata,  ///< Its flags, epoch and age follow.
        full,          ///< It builds on nothing.
        removed,       ///< The entity has gone, and nothing follows.
    };
    Kind kind = Kind::same_age;
    bool has_changed = true;  ///< Its motion and the game's values follow.
    /// How many packets before the packet's baseline is the one that holds its base.
    std::int64_t before_baseline = 0;

    [[nodiscard]] bool has_base() const { return kind < Kind::full; }
};

/// It is one symbol, and then `before_baseline` unless that is 0.
template <class Coder>
DEADEYE_INLINE void serialize_record_header(Coder& coder, PacketCdfs cdfs, RecordHeader& header) {
    using Kind = RecordHeader::Kind;
    // Each kind that has a base takes four symbols, for these two flags.
    constexpr unsigned changed_flag = 1;
    constexpr unsigned older_base_flag = 2;
    constexpr unsigned symbols_per_kind = 4;
    constexpr unsigned full_symbol = 12;
    constexpr unsigned removed_symbol = 13;
    unsigned symbol = header.kind == Kind::removed ? removed_symbol : full_symbol;
    if (header.has_base()) {
        symbol = static_cast<unsigned>(header.kind) * symbols_per_kind + (header.has_changed ? changed_flag : 0) +
                 (header.before_baseline != 0 ? older_base_flag : 0);
    }
    coder.symbol(cdfs[SymbolContext::record_header], symbol);
    if (symbol > removed_symbol) coder.fail(Status::malformed);
    if (symbol >= full_symbol) {
        header = {.kind = symbol == full_symbol ? Kind::full : Kind::removed};
        return;
    }
    header.kind = static_cast<Kind>(symbol / symbols_per_kind);
    header.has_changed = (symbol & changed_flag) != 0;
    if (symbol & older_base_flag)
        serialize_integer(coder, cdfs[SymbolContext::older_base], cdfs[SymbolContext::long_length],
                          header.before_baseline);
}

/// The end of a packet takes no more bits: it is one symbol.
inline constexpr std::size_t max_end_bits = AdaptiveCdf::total_bits + 1;
/// A packet's header takes no more: it is two integers.
inline constexpr std::size_t max_header_bits = 2 * max_integer_bits;
/// A record takes no more: an integer's worth for its slot, for its header and for each cell.
inline std::size_t max_record_bits(const RowFormat& format) { return max_integer_bits * (2 + format.row_size()); }

/// Each one repeats the last few, so that the loss of some does no harm.
struct Acknowledgement {
    static constexpr unsigned earlier_bits = 32;

    Sequence newest = 0;        ///< The newest packet that has arrived.
    std::uint32_t earlier = 0;  ///< Bit i is whether the packet i + 1 before that arrived in its turn.
};

inline void serialize_acknowledgement(BitStream& stream, Acknowledgement& acknowledgement) {
    field(stream, acknowledgement.newest);
    field(stream, acknowledgement.earlier);
}

}  // namespace deadeye::detail
