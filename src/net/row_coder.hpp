#pragma once

// An entity is sent as its differences from a base: its row in a packet that the client has acknowledged. Velocity goes
// first, so that the position need only correct where the mean of the two velocities would have taken it.

#include "net/stream_layout.hpp"

namespace deadeye::detail {

/// What a `whole` record builds on.
inline constexpr std::array<std::int32_t, Cell::most> empty_row{};

/// The shortest form for a row that builds on `base`, from a packet that is `elapsed` time steps older.
DEADEYE_INLINE RecordForm form_of(ConstRow base, ConstRow row, std::int64_t elapsed) {
    using Kind = RecordForm::Kind;
    RecordForm form{.kind = Kind::retold};
    if (row[Cell::parts] == base[Cell::parts] && row[Cell::epoch] == base[Cell::epoch]) {
        if (row[Cell::age] == base[Cell::age] + elapsed) form.kind = Kind::same_time;
        if (row[Cell::age] == base[Cell::age]) form.kind = Kind::same_age;
    }
    form.has_changed = !std::equal(row.begin() + Cell::velocity, row.end(), base.begin() + Cell::velocity);
    return form;
}

/// Writes or reads one row.
template <class Coder>
class RowCoder {
public:
    using Cells = std::conditional_t<Coder::reads, Row, ConstRow>;

    /// A reader's row starts as a copy of the base.
    RowCoder(Coder& coder, PacketOdds odds, const RowFormat& format, ConstRow base, Cells row)
        : coder_(coder), odds_(odds), format_(format), base_(base), row_(row) {}

    /// `elapsed` is from the base's packet to this one, in time steps.
    DEADEYE_INLINE void serialize(const RecordForm& form, std::int64_t elapsed) {
        is_whole_ = form.kind == RecordForm::Kind::whole;
        if (form.kind != RecordForm::Kind::same_age) serialize_identity(form.kind, elapsed);
        if (!form.has_changed) return;
        const std::int64_t between_snapshots = is_whole_ ? 0 : elapsed - row_[Cell::age] + base_[Cell::age];
        serialize_motion(static_cast<double>(between_snapshots) * format_.travel());
        serialize_rest();
    }

private:
    DEADEYE_INLINE void serialize_identity(RecordForm::Kind kind, std::int64_t elapsed) {
        if (kind != RecordForm::Kind::same_time) {
            if (is_whole_) serialize_cell(OddsOf::whole, Cell::id, 0);
            for (const std::size_t cell : {Cell::parts, Cell::epoch, Cell::age})
                serialize_cell(cell == Cell::age ? OddsOf::age : OddsOf::identity, cell, base_[cell]);
        } else if constexpr (Coder::reads) {
            row_[Cell::age] = static_cast<std::int32_t>(base_[Cell::age] + elapsed);
        }
        const bool has_known_parts = static_cast<std::uint32_t>(row_[Cell::parts]) < max_groups * Cell::one_group;
        if (!has_known_parts || !within(row_[Cell::age], 0, most_age)) coder_.fail(Status::malformed);
    }

    /// `reach` is the position steps that one velocity step has gone since the base.
    DEADEYE_INLINE void serialize_motion(double reach) {
        constexpr double farthest = 0x1p31;
        constexpr unsigned doubt_bits_per_class = 3;
        const bool has_velocity = (row_[Cell::parts] & Cell::has_velocity) != 0;
        for (std::size_t axis = 0; axis < format_.dimensions(); ++axis) {
            const std::int32_t before = base_[Cell::velocity + axis];
            if (has_velocity)
                serialize_cell((before == 0 ? OddsOf::velocity_from_rest : OddsOf::velocity) + axis,
                               Cell::velocity + axis, before);
            else if constexpr (Coder::reads)
                row_[Cell::velocity + axis] = 0;

            // The more the velocity has changed, the less is known of the way between.
            const double after = row_[Cell::velocity + axis];
            const double travel = round_to_nearest(std::clamp((before + after) / 2 * reach, -farthest, farthest));
            const auto doubt = static_cast<std::uint32_t>(min(abs((after - before) * reach), farthest));
            const std::size_t moving = OddsOf::position + std::min<std::size_t>(bits_for(doubt) / doubt_bits_per_class,
                                                                                OddsOf::position_classes - 1);
            serialize_cell(before == 0 && after == 0 ? OddsOf::position_at_rest : moving, Cell::position + axis,
                           base_[Cell::position + axis] + static_cast<std::int64_t>(travel));
        }
    }

    DEADEYE_INLINE void serialize_rest() {
        struct Run {
            std::int32_t flag;
            std::size_t odds, first, count;
        };
        const bool is_flat = format_.dimensions() == 2;
        const std::int32_t rarer_parts = Cell::has_acceleration | Cell::has_rotation | Cell::has_spin;
        if ((row_[Cell::parts] | base_[Cell::parts]) & rarer_parts) {
            for (const Run run :
                 {Run{Cell::has_acceleration, OddsOf::acceleration, Cell::acceleration, is_flat ? 2U : 3U},
                  Run{Cell::has_rotation, OddsOf::rotation, Cell::rotation, is_flat ? 1U : 3U},
                  Run{Cell::has_rotation, OddsOf::max_norm, Cell::rotation + 3, is_flat ? 0U : 1U},
                  Run{Cell::has_spin, OddsOf::spin, Cell::spin + (is_flat ? 2 : 0), is_flat ? 1U : 3U}}) {
                for (std::size_t cell = run.first; cell < run.first + run.count; ++cell) {
                    if (row_[Cell::parts] & run.flag)
                        serialize_cell(run.odds, cell, base_[cell]);
                    else if constexpr (Coder::reads)
                        row_[cell] = 0;
                }
            }
        }
        for (std::size_t i = 0; i < format_.value_count(); ++i)
            serialize_cell(OddsOf::values + i, Cell::values + i, base_[Cell::values + i]);
    }

    /// Differences go the short way round: for most cells, round the 32 bits. Much comes back to 0, such as the upward
    /// speed of whoever lands, so that has the shortcut.
    DEADEYE_INLINE void serialize_cell(std::size_t odds, std::size_t cell, std::int64_t expected) {
        const std::int64_t modulus = format_.modulus(cell);
        std::int64_t difference = static_cast<std::int32_t>(row_[cell] - expected);
        if (2 * difference >= modulus) difference -= modulus;
        if (2 * difference < -modulus) difference += modulus;
        serialize_integer(coder_, odds_[is_whole_ ? OddsOf::whole : odds], odds_[OddsOf::longer], difference,
                          -expected);
        if constexpr (Coder::reads) {
            const std::int64_t sum = expected + difference;
            row_[cell] = static_cast<std::int32_t>(modulus > 0 ? (sum % modulus + modulus) % modulus : sum);
        }
    }

    Coder& coder_;
    PacketOdds odds_;
    const RowFormat& format_;
    ConstRow base_;
    Cells row_;
    bool is_whole_ = false;
};

}  // namespace deadeye::detail
