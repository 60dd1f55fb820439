#pragma once

// The layout of a stream's packets, written once for both ends. docs/wire.md has it as a table.
//
// A packet builds on a baseline: one that the client has acknowledged. It takes over the odds that were learned up to
// the end of that packet, so both ends have the same ones whatever was lost, and they need never be sent.

#include "net/range_coder.hpp"
#include "net/stream_rows.hpp"

namespace deadeye::detail {

/// Counts a client's packets from 1. 0 is none.
using Sequence = std::uint32_t;

/// Where the odds of each kind of symbol are, among a packet's.
struct OddsOf {
    static constexpr std::size_t sequence = 0, time = 1, slot = 2, last_slot = 3, form = 4, baseline = 5;
    static constexpr std::size_t longer = 6;    ///< The rest of any long integer's length.
    static constexpr std::size_t whole = 7;     ///< Any cell that builds on nothing.
    static constexpr std::size_t identity = 8;  ///< The parts and the epoch.
    static constexpr std::size_t age = 9;
    static constexpr std::size_t velocity = 10, velocity_from_rest = 13;  ///< One for each axis.
    static constexpr std::size_t position_at_rest = 16;
    static constexpr std::size_t position = 17, position_classes = 5;  ///< By how much the velocity has changed.
    static constexpr std::size_t acceleration = 22, rotation = 23, max_norm = 24, spin = 25;
    static constexpr std::size_t values = 26;  ///< One for each.
};
using PacketOdds = std::span<Odds>;

/// The odds of many packets, in one array.
class OddsStore {
public:
    void allocate(Arena& arena, std::uint64_t packets, const RowFormat& format) {
        size_ = OddsOf::values + format.value_count();
        odds_ = arena.take<Odds>(packets * size_);
    }
    PacketOdds operator[](std::size_t packet) const { return {odds_ + packet * size_, size_}; }

private:
    Odds* odds_ = nullptr;
    std::size_t size_ = 0;
};

/// What both ends keep of a packet beside its odds and rows, for later ones to build on.
struct PacketHead {
    Sequence sequence;
    std::int64_t time;      ///< In time steps.
    std::int32_t interval;  ///< The mean of those from one packet to the next since its baseline, or 0.
    std::uint32_t end;      ///< One past the slot of its last record.
};

/// The bytes before the range coder's.
struct StreamPrefix {
    static constexpr std::size_t size = 3;
    /// A receiver finds the rest of a baseline's sequence from its own newest. At 60 packets a second, these bits come
    /// round in over an hour.
    static constexpr unsigned mark_bits = 18;

    bool has_baseline = false;
    std::uint32_t mark = 0;  ///< The low bits of the baseline's sequence, or else the format's fingerprint.
};

template <class Stream>
void serialize_prefix(Stream& stream, StreamPrefix& prefix) {
    constant(stream, framed_kind(MessageKind::stream), kind_bits);
    field(stream, prefix.has_baseline, 1);
    field(stream, prefix.mark, StreamPrefix::mark_bits);
}

/// A head's sequence, time and interval. A packet without a baseline builds on a zeroed one.
template <class Coder>
void serialize_head(Coder& coder, PacketOdds odds, const PacketHead& baseline, PacketHead& head) {
    constexpr std::int64_t longest_interval = most_age;
    std::int64_t packets = std::int64_t{head.sequence} - baseline.sequence;
    serialize_integer(coder, odds[OddsOf::sequence], odds[OddsOf::longer], packets);
    if (!within(packets, 1, std::numeric_limits<Sequence>::max() - baseline.sequence))
        return coder.fail(Status::malformed);
    head.sequence = baseline.sequence + static_cast<Sequence>(packets);

    const std::int64_t expected = baseline.time + packets * baseline.interval;
    std::int64_t lateness = head.time - expected;
    serialize_integer(coder, odds[OddsOf::time], odds[OddsOf::longer], lateness);
    head.time = expected + lateness;
    if (abs(static_cast<double>(head.time)) > latest_stream_time) return coder.fail(Status::malformed);
    const std::int64_t interval = baseline.sequence != 0 ? (head.time - baseline.time + packets / 2) / packets : 0;
    head.interval = within(interval, 0, longest_interval) ? static_cast<std::int32_t>(interval) : 0;
}

/// In place of a slot, it ends the packet.
inline constexpr std::uint32_t end_mark = 0xFFFFFFFF;

inline unsigned bits_for(std::uint32_t highest) { return static_cast<unsigned>(std::bit_width(highest)); }

/// Slots mostly come in order with few left out, and end where they did in the baseline.
template <class Coder>
DEADEYE_INLINE void serialize_slot(Coder& coder, PacketOdds odds, const RowFormat& format, const PacketHead& baseline,
                                   std::uint32_t next, std::uint32_t& slot) {
    constexpr unsigned is_far = 14, is_end = 15;
    unsigned skipped = slot == end_mark ? is_end : std::min<unsigned>(slot - next, is_far);
    coder.symbol(odds[next == baseline.end ? OddsOf::last_slot : OddsOf::slot], skipped);
    if (skipped == is_far)
        field(coder, slot, bits_for(format.max_entities() - 1));
    else
        slot = skipped == is_end ? end_mark : next + skipped;
}

/// How one entity is in a packet.
struct RecordForm {
    enum class Kind : std::uint8_t {
        same_age,   ///< It has the parts, epoch and age of the row that it builds on.
        same_time,  ///< Likewise, but its snapshot has the same time.
        retold,     ///< Its parts, epoch and age follow.
        whole,      ///< It builds on nothing.
        gone,
    };
    Kind kind = Kind::same_age;
    bool has_changed = true;  ///< Its numbers follow.
    /// How many packets before the packet's baseline is the one that it builds on.
    std::int64_t older = 0;

    [[nodiscard]] bool has_base() const { return kind < Kind::whole; }
};

template <class Coder>
DEADEYE_INLINE void serialize_form(Coder& coder, PacketOdds odds, RecordForm& form) {
    using Kind = RecordForm::Kind;
    // Each kind that has a base takes four symbols, for these two flags.
    constexpr unsigned changed = 1, names_base = 2, flags = 4, is_whole = 12, is_gone = 13;
    unsigned symbol = form.kind == Kind::gone ? is_gone : is_whole;
    if (form.has_base())
        symbol = static_cast<unsigned>(form.kind) * flags + (form.has_changed ? changed : 0) +
                 (form.older != 0 ? names_base : 0);
    coder.symbol(odds[OddsOf::form], symbol);
    if (symbol > is_gone) coder.fail(Status::malformed);
    if (symbol >= is_whole) {
        form = {.kind = symbol == is_whole ? Kind::whole : Kind::gone};
        return;
    }
    form.kind = static_cast<Kind>(symbol / flags);
    form.has_changed = (symbol & changed) != 0;
    if (symbol & names_base) serialize_integer(coder, odds[OddsOf::baseline], odds[OddsOf::longer], form.older);
}

/// No end mark takes more bits, no head, and no record with its slot.
inline constexpr std::size_t most_end_bits = Odds::total_bits + 1, most_head_bits = 2 * most_integer_bits;
inline std::size_t most_record_bits(const RowFormat& format) { return most_integer_bits * (2 + format.row_size()); }

/// The newest packet that has arrived, and in bit i whether the one i + 1 before it came in its turn.
struct Acknowledgement {
    Sequence newest = 0;
    std::uint32_t earlier = 0;
};

template <class Stream>
void serialize_acknowledgement(Stream& stream, Acknowledgement& acknowledgement) {
    field(stream, acknowledgement.newest);
    field(stream, acknowledgement.earlier);
}

}  // namespace deadeye::detail
