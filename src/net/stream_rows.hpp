#pragma once

// Quantisation for the stream: a snapshot is rounded once, into a row of integers, and all later work is on those.

#include "deadeye/stream.hpp"
#include "net/framing.hpp"
#include "track/game_values.hpp"
#include "track/snapshots.hpp"

namespace deadeye::detail {

/// An entity's snapshot in whole steps. Both ends hold the very same rows, so differences between them never drift.
using Row = std::span<std::int32_t>;
using ConstRow = std::span<const std::int32_t>;

/// Where each number is in a row. What a snapshot lacks is 0. A vector takes three cells, even in 2D.
struct Cell {
    static constexpr std::size_t id = 0;
    static constexpr std::size_t flags = 1;  ///< See RowFlag.
    static constexpr std::size_t epoch = 2;
    static constexpr std::size_t age = 3;  ///< The time steps from the snapshot to its packet.
    static constexpr std::size_t velocity = 4;
    static constexpr std::size_t position = 7;
    static constexpr std::size_t acceleration = 10;
    /// In 3D, a quaternion's three smallest components, from which the other follows. In 2D, the angle.
    static constexpr std::size_t rotation = 13;
    static constexpr std::size_t largest_component = 16;  ///< Which of x, y, z and w that leaves out.
    static constexpr std::size_t angular_velocity = 17;
    static constexpr std::size_t values = 20;  ///< One for each of the game's values.
    static constexpr std::size_t max_count = values + max_game_values;
};

/// Which rates a snapshot has, and above those bits its group.
struct RowFlag {
    static constexpr std::int32_t has_velocity = 1;
    static constexpr std::int32_t has_acceleration = 2;
    static constexpr std::int32_t has_rotation = 4;
    static constexpr std::int32_t has_angular_velocity = 8;
    static constexpr std::int32_t group_unit = 16;
};

/// The oldest that a snapshot may be, in time steps. A tracker takes none that is older.
inline constexpr std::int32_t max_snapshot_age = 30 * static_cast<std::int32_t>(time_steps_per_second);

/// The largest time that a stream carries, in time steps: 3,000 years, which is well within what a tracker takes.
inline constexpr double max_stream_time = 1e11 * time_steps_per_second;

Status check(const StreamFormat& format);

/// Turns snapshots into rows, and back.
class RowFormat {
public:
    /// The format must have been checked.
    RowFormat(const StreamFormat& format, unsigned dimensions);
    void allocate(Arena& arena) { values_.allocate(arena); }

    [[nodiscard]] std::uint32_t max_entities() const { return format_.max_entities; }
    [[nodiscard]] std::uint32_t history() const { return format_.history; }
    [[nodiscard]] unsigned dimensions() const { return dimensions_; }
    [[nodiscard]] std::size_t value_count() const { return values_.size(); }
    [[nodiscard]] std::size_t row_size() const { return Cell::values + value_count(); }
    /// The steps after which a cell comes round to 0, or 0 if it does not.
    [[nodiscard]] std::int64_t modulus(std::size_t cell) const {
        assert(cell < row_size());
        return moduli_[cell];
    }
    /// The position steps that one velocity step goes in one time step.
    [[nodiscard]] double travel_per_time_step() const { return travel_per_time_step_; }
    /// A hash of all that both ends must agree on, which tells two formats apart.
    [[nodiscard]] std::uint16_t fingerprint() const { return fingerprint_; }

    /// `time` is the packet's, in time steps. After a refusal the row holds nothing of use.
    [[nodiscard]] Status quantize(EntityId id, const Snapshot& snapshot, std::int64_t time, Row row) const;
    /// The snapshot refers to `values`, which must have room.
    [[nodiscard]] Snapshot snapshot_of(ConstRow row, std::int64_t time, std::span<double> values) const;

private:
    [[nodiscard]] bool quantize_rotation(const Quat& rotation, Row row) const;
    [[nodiscard]] Quat rotation_of(ConstRow row) const;

    StreamFormat format_;  ///< Without its values, which are copied.
    GameValues values_;
    unsigned dimensions_;
    double travel_per_time_step_;
    std::array<std::int32_t, Cell::max_count> moduli_{};
    std::uint16_t fingerprint_;
};

/// Rows of one size, in one array.
class Rows {
public:
    void allocate(Arena& arena, std::uint64_t count, const RowFormat& format) {
        size_ = format.row_size();
        cells_ = arena.take<std::int32_t>(count * size_);
    }
    Row operator[](std::size_t i) const { return {cells_ + i * size_, size_}; }

private:
    std::int32_t* cells_ = nullptr;
    std::size_t size_ = 0;
};

inline EntityId id_of(ConstRow row) { return static_cast<EntityId>(row[Cell::id]); }
inline double seconds_of(std::int64_t time_steps) { return static_cast<double>(time_steps) / time_steps_per_second; }

}  // namespace deadeye::detail
