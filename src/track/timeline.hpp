#pragma once

// Snapshot interpolation. Each entity's latest snapshots are kept as keyframes, in order of time, and a moment between
// two is read from a cubic Hermite curve. That meets both positions and both velocities, so unlike straight lines it
// keeps turns and jumps round at low send rates. Rates that a snapshot lacks are estimated from its neighbours.

#include "track/dead_reckoning.hpp"
#include "track/game_values.hpp"
#include "track/snapshots.hpp"

namespace deadeye::detail {

/// One kept snapshot, in one cache line.
struct TimelineKeyframe {
    double time;  ///< Seconds on the sender's clock.
    Body body;
    std::uint32_t epoch;
    bool is_velocity_given;  ///< If not, it is an estimate, which changes when a neighbour arrives.
    bool has_rotation;
    bool is_angular_velocity_given;
    bool is_end;  ///< The entity is not there from this time until the next keyframe.
};

/// A keyframe's orientation. It is kept apart, and in float, because many entities have none.
struct TimelineSpin {
    std::array<float, 4> rotation;  ///< A quaternion's x, y, z and w.
    Vec3f velocity;                 ///< Radians a second.
};

/// One entity's keyframes: a view of a ring buffer that Timelines owns. Index 0 is the oldest.
class Timeline {
public:
    struct Ring {
        std::uint16_t first;  ///< Where the oldest keyframe is stored.
        std::uint16_t size;
    };
    /// `spins` is null if rotations are not kept.
    Timeline(Ring& ring, TimelineKeyframe* keyframes, TimelineSpin* spins, double* values, std::uint32_t capacity,
             std::uint32_t value_count)
        : ring_(ring),
          keyframes_(keyframes),
          spins_(spins),
          values_(values),
          capacity_(capacity),
          value_count_(value_count) {
        assert(ring.first < capacity && ring.size <= capacity);
    }

    [[nodiscard]] std::uint32_t size() const { return ring_.size; }
    const TimelineKeyframe& operator[](std::uint32_t i) const {
        assert(i < size());
        return keyframes_[ring_index(i)];
    }
    [[nodiscard]] const TimelineKeyframe& newest() const { return (*this)[size() - 1]; }
    /// The identity, at rest, if the keyframe has no rotation.
    [[nodiscard]] Spin spin(std::uint32_t i) const;
    [[nodiscard]] Spin newest_spin() const { return spin(size() - 1); }

    /// The last keyframe at or before `time`, or else the first of all.
    [[nodiscard]] std::uint32_t index_at(double time) const {
        assert(size() > 0);
        std::uint32_t i = size() - 1;
        while (i > 0 && (*this)[i].time > time) --i;
        return i;
    }
    /// Whether keyframe i has a next one, and the motion between them is continuous.
    [[nodiscard]] bool continues(std::uint32_t i) const {
        if (i + 1 >= size()) return false;
        const TimelineKeyframe& keyframe = (*this)[i];
        const TimelineKeyframe& next = (*this)[i + 1];
        return keyframe.epoch == next.epoch && !keyframe.is_end && !next.is_end;
    }
    /// The time of the earliest keyframe since the last teleport.
    [[nodiscard]] double epoch_start() const;
    /// The curve from keyframe i to the next, with their velocities as they are.
    [[nodiscard]] Hermite segment(std::uint32_t i) const {
        return {(*this)[i].body, (*this)[i + 1].body, (*this)[i + 1].time - (*this)[i].time};
    }

    /// Interpolates between keyframes. Where there is no next one, it extrapolates in a line and then rests.
    [[nodiscard]] View view(double time, const Extrapolation& extrapolation) const;
    /// Writes the game's values, which are interpolated likewise. Only cycles are extrapolated.
    [[nodiscard]] Written<double> values_at(double time, const Extrapolation& extrapolation, const GameValues& declared,
                                            std::span<double> output) const;

    /// Inserts a snapshot by its time, and drops the oldest if the ring is full. Returns false, and changes nothing,
    /// for a repeat or for one that would itself be dropped.
    bool insert(const Snapshot& snapshot);
    /// Marks where and when the entity stops being there, at or after its newest keyframe.
    void end(double time, const Vec3& position);
    void drop_newest() {
        assert(size() > 0);
        --ring_.size;
    }
    void clear() { ring_ = {}; }

private:
    [[nodiscard]] std::uint32_t ring_index(std::uint32_t i) const {
        assert(i < capacity_);
        return ring_.first + i - (ring_.first + i >= capacity_ ? capacity_ : 0);
    }
    [[nodiscard]] double* values_of(std::uint32_t i) const { return values_ + ring_index(i) * value_count_; }
    void copy_keyframe(std::uint32_t from, std::uint32_t to);
    std::uint32_t open_gap(std::uint32_t i);
    void estimate_rates(std::uint32_t i);

    Ring& ring_;
    TimelineKeyframe* keyframes_;
    TimelineSpin* spins_;
    double* values_;  ///< A row of the game's values for each keyframe.
    std::uint32_t capacity_;
    std::size_t value_count_;
};

/// The storage of many timelines, one for each slot.
class Timelines {
public:
    struct Layout {
        std::uint32_t count;            ///< Of timelines.
        std::uint32_t length;           ///< The keyframes that each holds.
        std::uint32_t value_count = 0;  ///< The game's values in each keyframe.
        bool has_rotations = false;
    };

    static constexpr bool is_valid_length(std::uint32_t length) {
        // A curve whose velocities are estimated depends on four keyframes. The most is a minute at 64 Hz.
        constexpr std::uint32_t min_length = 4;
        constexpr std::uint32_t max_length = 4096;
        return length >= min_length && length <= max_length;
    }

    explicit Timelines(const Layout& layout) : layout_(layout) { assert(is_valid_length(layout.length)); }

    void allocate(Arena& arena) {
        const std::uint64_t count = layout_.count;
        rings_ = arena.take<Timeline::Ring>(count);
        keyframes_ = arena.take_on_cache_line<TimelineKeyframe>(count * keyframe_stride());
        spins_ = arena.take<TimelineSpin>(layout_.has_rotations ? count * layout_.length : 0);
        values_ = arena.take<double>(count * layout_.length * layout_.value_count);
    }

    Timeline operator[](std::size_t slot) const {
        assert(slot < layout_.count);
        const std::size_t first = slot * layout_.length;
        TimelineSpin* const spins = layout_.has_rotations ? spins_ + first : nullptr;
        TimelineKeyframe* const keyframes = keyframes_ + slot * keyframe_stride();
        double* const values = values_ + first * layout_.value_count;
        return {rings_[slot], keyframes, spins, values, layout_.length, layout_.value_count};
    }

    /// Games go through their entities in order, so this starts to bring a later one's newest keyframes into the cache.
    DEADEYE_INLINE void prefetch_after(std::size_t slot) const {
        // A read from memory takes about as long as this many views.
        constexpr std::size_t slots_ahead = 4;
        // A delayed view is usually within this many snapshots of the newest.
        constexpr std::uint32_t keyframes_read = 3;
        if (slot + slots_ahead >= layout_.count) return;
        const Timeline later = (*this)[slot + slots_ahead];
        if (later.size() < keyframes_read) return;
        for (std::uint32_t back = 1; back <= keyframes_read; ++back) prefetch(&later[later.size() - back]);
    }

private:
    /// Entities that are sent together are at the same index in their rings. An odd number of cache lines apart, those
    /// keyframes are spread over the whole cache, where a power of two would crowd them into a few of its sets.
    [[nodiscard]] std::uint32_t keyframe_stride() const { return layout_.length | 1U; }

    Layout layout_;
    Timeline::Ring* rings_ = nullptr;
    TimelineKeyframe* keyframes_ = nullptr;
    TimelineSpin* spins_ = nullptr;
    double* values_ = nullptr;
};

}  // namespace deadeye::detail
