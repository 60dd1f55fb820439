#pragma once

// The bits of a stream's packets, written once for both ends. docs/wire.md has them as a table.
//
// An entity is sent as its differences from a baseline: its row in a packet that the client has acknowledged. Velocity
// goes first, so that the position need only correct where the mean of the two velocities would have taken it. Each
// kind of number has a code order of its own, which the sender fits to what it has lately sent.

#include "net/codes.hpp"
#include "net/stream_rows.hpp"

namespace deadeye::detail {

/// Counts a client's packets from 1. 0 is none.
using Sequence = std::uint32_t;

/// The kinds of number that have a code order. Each of the game's values is one more.
struct Field {
    static constexpr std::size_t velocity = 0, position = 1, acceleration = 2, rotation = 3, spin = 4, values = 5;
    static constexpr std::size_t most = values + max_game_values;
};
using Orders = std::array<std::uint8_t, Field::most>;
inline constexpr unsigned order_bits = 4, highest_order = 15;

/// What both ends keep of a packet, for later ones to build on.
struct PacketHead {
    Sequence sequence;
    std::int64_t time;  ///< In time steps.
    Orders orders;
};

/// How one entity is in a packet.
enum class RecordKind : std::uint8_t {
    usual,  ///< It builds on the packet's baseline, and has the same parts, epoch and age as there.
    delta,  ///< It builds on a packet that it names.
    whole,  ///< It builds on nothing.
    gone,
};

/// No head takes more bits, with the end mark; and no record, with its slot.
inline constexpr std::size_t most_head_bits = 160 + order_bits * Field::most;
inline std::size_t most_record_bits(const RowFormat& format) { return 64 + 68 * format.row_size(); }

inline unsigned bits_for(std::uint32_t highest) { return static_cast<unsigned>(std::bit_width(highest)); }

/// A receiver finds the rest of a sequence from its own newest, so a packet may be this many bits of others late.
inline constexpr unsigned short_sequence_bits = 16;

/// The part of the head after the sequence and the baseline, which may be null.
template <class Coder>
void lay_out_head(Coder& coder, const RowFormat& format, const PacketHead* baseline, PacketHead& head) {
    // A quarter of a second, as a round trip often is.
    constexpr unsigned time_order = 11;
    const std::int64_t base_time = baseline ? baseline->time : 0;
    std::int64_t elapsed = head.time - base_time;
    coder.integer(elapsed, time_order);
    head.time = base_time + elapsed;
    if (abs(static_cast<double>(head.time)) > latest_stream_time) coder.fail(Status::malformed);

    bool has_orders = !baseline || head.orders != baseline->orders;
    if (baseline) field(coder, has_orders, 1);
    if (!has_orders) head.orders = baseline->orders;
    for (std::size_t i = 0; has_orders && i < Field::values + format.value_count(); ++i)
        field(coder, head.orders[i], order_bits);
}

/// Slots mostly come in order, with few left out. The slot `max_entities` ends the packet.
template <class Coder>
DEADEYE_INLINE void lay_out_slot(Coder& coder, const RowFormat& format, std::uint32_t next, std::uint32_t& slot) {
    constexpr unsigned skip_bits = 2;
    bool is_next = slot == next;
    field(coder, is_next, 1);
    if (is_next) {
        slot = next;
        return;
    }
    std::uint32_t further = slot - next - 1;
    bool is_near = further >> skip_bits == 0;
    field(coder, is_near, 1);
    if (is_near) {
        field(coder, further, skip_bits);
        slot = next + 1 + further;
    } else {
        field(coder, slot, bits_for(format.max_entities()));
    }
}

inline unsigned most_slot_bits(const RowFormat& format) { return 2 + std::max(bits_for(format.max_entities()), 2U); }

/// The kind of a record, and for a `delta` how many packets back its baseline is.
template <class Coder>
DEADEYE_INLINE void lay_out_kind(Coder& coder, const RowFormat& format, RecordKind& kind, std::uint32_t& back) {
    bool is_usual = kind == RecordKind::usual;
    field(coder, is_usual, 1);
    if (is_usual) {
        kind = RecordKind::usual;
        return;
    }
    field(coder, kind, 2);
    if (kind == RecordKind::usual) coder.fail(Status::malformed);
    if (kind == RecordKind::delta) field(coder, back, bits_for(format.history() - 1));
}

/// Codes a row against its baseline. `tally(field, difference)` is told of what the orders should be fitted to.
template <class Coder, class Tally>
class RowCoder {
public:
    using Cells = std::conditional_t<Coder::reads, Row, ConstRow>;

    /// A reader's row starts as a copy of the baseline.
    RowCoder(Coder& coder, const RowFormat& format, const Orders& orders, const Tally& tally, ConstRow base, Cells row)
        : coder_(coder), format_(format), orders_(orders), tally_(tally), base_(base), row_(row) {}

    /// `elapsed` is from the baseline's packet to this one, in time steps.
    DEADEYE_INLINE void lay_out(RecordKind kind, std::int64_t elapsed) {
        is_whole_ = kind == RecordKind::whole;
        if (kind != RecordKind::usual) lay_out_identity();
        elapsed_ = is_whole_ ? 0 : elapsed - row_[Cell::age] + base_[Cell::age];

        bool has_changed = !std::equal(row_.begin() + Cell::velocity, row_.end(), base_.begin() + Cell::velocity);
        field(coder_, has_changed, 1);
        if (has_changed) lay_out_numbers();
    }

private:
    // Whole numbers are about this many bits long, unlike the differences that the orders are fitted to.
    static constexpr unsigned whole_order = 10, id_order = 6, age_order = 7;

    void lay_out_identity() {
        if (is_whole_) lay_out_cell(Cell::id, 0, id_order);
        lay_out_cell(Cell::parts, base_[Cell::parts], 0);
        lay_out_cell(Cell::epoch, base_[Cell::epoch], 0);
        lay_out_cell(Cell::age, base_[Cell::age], age_order);
        const bool has_known_parts = static_cast<std::uint32_t>(row_[Cell::parts]) < max_groups * Cell::one_group;
        if (!has_known_parts || !within(row_[Cell::age], 0, most_age)) coder_.fail(Status::malformed);
    }

    DEADEYE_INLINE void lay_out_numbers() {
        const std::size_t axes = format_.dimensions();
        const bool is_flat = axes == 2;
        lay_out_part(Cell::has_velocity, Field::velocity, Cell::velocity, axes);
        for (std::size_t axis = 0; axis < axes; ++axis) lay_out_position(axis);
        lay_out_part(Cell::has_acceleration, Field::acceleration, Cell::acceleration, axes);
        lay_out_part(Cell::has_rotation, Field::rotation, Cell::rotation, is_flat ? 1 : 4);
        lay_out_part(Cell::has_spin, Field::spin, Cell::spin + (is_flat ? 2 : 0), is_flat ? 1 : 3);
        for (std::size_t i = 0; i < format_.value_count(); ++i) lay_out_field(Field::values + i, Cell::values + i);
    }

    DEADEYE_INLINE void lay_out_part(std::int32_t flag, std::size_t field, std::size_t first, std::size_t count) {
        if (row_[Cell::parts] & flag) {
            for (std::size_t cell = first; cell < first + count; ++cell) lay_out_field(field, cell);
        } else if constexpr (Coder::reads) {
            std::fill_n(&row_[first], count, 0);
        }
    }

    DEADEYE_INLINE void lay_out_field(std::size_t field, std::size_t cell) {
        const std::int64_t difference = lay_out_cell(cell, base_[cell], is_whole_ ? whole_order : orders_[field]);
        if (!is_whole_) tally_(field, difference);
    }

    // The more the velocity has changed, the less is known of the way between, so that raises the order.
    DEADEYE_INLINE void lay_out_position(std::size_t axis) {
        constexpr double doubt_per_change = 1. / 24, farthest = 0x1p31;
        const double before = base_[Cell::velocity + axis], after = row_[Cell::velocity + axis];
        const double reach = static_cast<double>(elapsed_) * format_.travel();
        const double travel = nearest_whole(std::clamp((before + after) / 2 * reach, -farthest, farthest));
        const double doubt = smaller(abs((after - before) * reach) * doubt_per_change, farthest);
        const unsigned raised_order = bits_for(static_cast<std::uint32_t>(doubt));
        const unsigned order = is_whole_ ? whole_order : std::max<unsigned>(orders_[Field::position], raised_order);
        const std::size_t cell = Cell::position + axis;
        const std::int64_t difference = lay_out_cell(cell, base_[cell] + static_cast<std::int64_t>(travel), order);
        if (!is_whole_ && raised_order <= orders_[Field::position]) tally_(Field::position, difference);
    }

    /// Differences go the short way round: for most cells, round the 32 bits.
    DEADEYE_INLINE std::int64_t lay_out_cell(std::size_t cell, std::int64_t expected, unsigned order) {
        const std::int64_t modulus = format_.modulus(cell);
        std::int64_t difference = static_cast<std::int32_t>(row_[cell] - expected);
        if (2 * difference >= modulus) difference -= modulus;
        if (2 * difference < -modulus) difference += modulus;
        coder_.integer(difference, order);
        if constexpr (Coder::reads) {
            const std::int64_t sum = expected + difference;
            row_[cell] = static_cast<std::int32_t>(modulus > 0 ? (sum % modulus + modulus) % modulus : sum);
        }
        return difference;
    }

    Coder& coder_;
    const RowFormat& format_;
    const Orders& orders_;
    const Tally& tally_;
    ConstRow base_;
    Cells row_;
    std::int64_t elapsed_ = 0;  ///< From the baseline's snapshot to this one.
    bool is_whole_ = false;
};

/// What a `whole` record builds on.
inline constexpr std::array<std::int32_t, Cell::most> empty_row{};

/// The newest packet that has arrived, and in bit i whether the one i + 1 before it came in its turn.
struct Acknowledgement {
    Sequence newest = 0;
    std::uint32_t earlier = 0;
};

template <class Stream>
void lay_out_acknowledgement(Stream& stream, Acknowledgement& acknowledgement) {
    field(stream, acknowledgement.newest);
    field(stream, acknowledgement.earlier);
}

}  // namespace deadeye::detail
