#pragma once

// Delta compression. An entity is sent as its differences from a base: its row in a packet that the client has
// acknowledged. Velocity goes first, so that the position need only correct where the mean of the two velocities would
// have taken it, which is exact under constant acceleration.

#include "net/stream_layout.hpp"

namespace deadeye::detail {

/// The base of a `full` record.
inline constexpr std::array<std::int32_t, Cell::max_count> empty_row{};

/// The header of the shortest record for a row that builds on `base`, from a packet that is `elapsed` time steps older.
DEADEYE_INLINE RecordHeader record_header_for(ConstRow base, ConstRow row, std::int64_t elapsed) {
    using Kind = RecordHeader::Kind;
    assert(base.size() == row.size() && id_of(base) == id_of(row));
    RecordHeader header{.kind = Kind::new_metadata};
    if (row[Cell::flags] == base[Cell::flags] && row[Cell::epoch] == base[Cell::epoch]) {
        if (row[Cell::age] == base[Cell::age] + elapsed) header.kind = Kind::same_time;
        if (row[Cell::age] == base[Cell::age]) header.kind = Kind::same_age;
    }
    header.has_changed = !std::equal(row.begin() + Cell::velocity, row.end(), base.begin() + Cell::velocity);
    return header;
}

/// Writes or reads one row.
template <class Coder>
class RowCoder {
public:
    using Cells = std::conditional_t<Coder::reads, Row, ConstRow>;

    /// A reader's row must start as a copy of the base.
    RowCoder(Coder& coder, PacketCdfs cdfs, const RowFormat& format, ConstRow base, Cells row)
        : coder_(coder), cdfs_(cdfs), format_(format), base_(base), row_(row) {
        assert(base.size() >= format.row_size() && row.size() == format.row_size());
    }

    /// `elapsed` is from the base's packet to this one, in time steps.
    DEADEYE_INLINE void serialize(const RecordHeader& header, std::int64_t elapsed) {
        assert(header.kind != RecordHeader::Kind::removed);
        is_full_ = header.kind == RecordHeader::Kind::full;
        if (header.kind != RecordHeader::Kind::same_age) serialize_metadata(header.kind, elapsed);
        if (!header.has_changed) return;
        const std::int64_t between_snapshots = is_full_ ? 0 : elapsed - row_[Cell::age] + base_[Cell::age];
        serialize_motion(static_cast<double>(between_snapshots) * format_.travel_per_time_step());
        serialize_rest();
    }

private:
    DEADEYE_INLINE void serialize_metadata(RecordHeader::Kind kind, std::int64_t elapsed) {
        if (kind != RecordHeader::Kind::same_time) {
            if (is_full_) serialize_cell(SymbolContext::full_row, Cell::id, 0);
            for (const std::size_t cell : {Cell::flags, Cell::epoch, Cell::age})
                serialize_cell(cell == Cell::age ? SymbolContext::age : SymbolContext::metadata, cell, base_[cell]);
        } else if constexpr (Coder::reads) {
            row_[Cell::age] = static_cast<std::int32_t>(base_[Cell::age] + elapsed);
        }
        const bool has_valid_flags = static_cast<std::uint32_t>(row_[Cell::flags]) < max_groups * RowFlag::group_unit;
        if (!has_valid_flags || !within(row_[Cell::age], 0, max_snapshot_age)) coder_.fail(Status::malformed);
    }

    /// `travel_per_step` is the position steps that one velocity step has gone since the base.
    DEADEYE_INLINE void serialize_motion(double travel_per_step) {
        // In position steps. Clamping to what a cell can hold keeps the conversions to integers defined.
        constexpr double max_travel = 0x1p31;
        // Each class of position context is for eight times the uncertainty of the one before.
        constexpr unsigned bits_per_class = 3;
        const bool has_velocity = (row_[Cell::flags] & RowFlag::has_velocity) != 0;
        for (std::size_t axis = 0; axis < format_.dimensions(); ++axis) {
            const std::int32_t before = base_[Cell::velocity + axis];
            if (has_velocity) {
                const std::size_t context = before == 0 ? SymbolContext::velocity_from_rest : SymbolContext::velocity;
                serialize_cell(context + axis, Cell::velocity + axis, before);
            } else if constexpr (Coder::reads) {
                row_[Cell::velocity + axis] = 0;
            }

            const double after = row_[Cell::velocity + axis];
            const double travel =
                round_to_nearest(std::clamp((before + after) / 2 * travel_per_step, -max_travel, max_travel));
            // The more the velocity has changed, the less is known of the way between.
            const auto uncertainty =
                static_cast<std::uint32_t>(min(abs((after - before) * travel_per_step), max_travel));
            const std::size_t position_class =
                std::min<std::size_t>(bits_for(uncertainty) / bits_per_class, SymbolContext::position_classes - 1);
            const bool is_at_rest = before == 0 && after == 0;
            serialize_cell(is_at_rest ? SymbolContext::position_at_rest : SymbolContext::position + position_class,
                           Cell::position + axis, base_[Cell::position + axis] + static_cast<std::int64_t>(travel));
        }
    }

    /// The acceleration, the rotation, the angular velocity and the game's values.
    DEADEYE_INLINE void serialize_rest() {
        /// Cells that are sent only if the row has a flag.
        struct Run {
            std::int32_t flag;
            std::size_t context;
            std::size_t first;
            std::size_t count;
        };
        // In 2D a rotation is one angle, and an angular velocity has only its z.
        constexpr std::size_t z_axis = 2;
        const bool is_flat = format_.dimensions() == 2;
        const std::int32_t rarer_flags =
            RowFlag::has_acceleration | RowFlag::has_rotation | RowFlag::has_angular_velocity;
        if ((row_[Cell::flags] | base_[Cell::flags]) & rarer_flags) {
            const std::array<Run, 4> runs{{
                {RowFlag::has_acceleration, SymbolContext::acceleration, Cell::acceleration, is_flat ? 2U : 3U},
                {RowFlag::has_rotation, SymbolContext::rotation, Cell::rotation, is_flat ? 1U : 3U},
                {RowFlag::has_rotation, SymbolContext::largest_component, Cell::largest_component, is_flat ? 0U : 1U},
                {RowFlag::has_angular_velocity, SymbolContext::angular_velocity,
                 Cell::angular_velocity + (is_flat ? z_axis : 0), is_flat ? 1U : 3U},
            }};
            for (const Run run : runs) {
                for (std::size_t cell = run.first; cell < run.first + run.count; ++cell) {
                    if (row_[Cell::flags] & run.flag)
                        serialize_cell(run.context, cell, base_[cell]);
                    else if constexpr (Coder::reads)
                        row_[cell] = 0;
                }
            }
        }
        for (std::size_t i = 0; i < format_.value_count(); ++i)
            serialize_cell(SymbolContext::values + i, Cell::values + i, base_[Cell::values + i]);
    }

    /// A cell, as its difference from what is expected. That goes the short way round: round the period of a cell that
    /// has one, and otherwise round the 32 bits. Much comes back to 0, such as the upward speed of whoever lands, so
    /// that has the shortcut.
    DEADEYE_INLINE void serialize_cell(std::size_t context, std::size_t cell, std::int64_t expected) {
        assert(context < cdfs_.size() && cell < row_.size());
        const std::int64_t modulus = format_.modulus(cell);
        std::int64_t difference = static_cast<std::int32_t>(row_[cell] - expected);
        if (2 * difference >= modulus) difference -= modulus;
        if (2 * difference < -modulus) difference += modulus;
        AdaptiveCdf& cdf = cdfs_[is_full_ ? SymbolContext::full_row : context];
        serialize_integer(coder_, cdf, cdfs_[SymbolContext::long_length], difference, -expected);
        if constexpr (Coder::reads) {
            const std::int64_t sum = expected + difference;
            row_[cell] = static_cast<std::int32_t>(modulus > 0 ? (sum % modulus + modulus) % modulus : sum);
        }
    }

    Coder& coder_;
    PacketCdfs cdfs_;
    const RowFormat& format_;
    ConstRow base_;
    Cells row_;
    bool is_full_ = false;
};

}  // namespace deadeye::detail
