#pragma once

#include "math/archive.hpp"
#include "math/arena.hpp"
#include "math/scalar.hpp"
#include "scene/limits.hpp"

namespace deadeye::detail {

/// Counts ticks from 0, at a scene's creation.
using Tick = std::uint64_t;

/// What a save does with the history. Without it, the bytes are those of a scene whose `history` is 0.
enum class Past : std::uint8_t { kept, left_out };

/// A span of time, in the form that the history is looked up by. One in the past lies within a single tick.
struct TimeSlice {
    bool is_past = false;
    Tick tick = 0;           ///< The tick that it starts in.
    double start = 0;        ///< In the past, a share of that tick from 0 to 1. Otherwise, seconds from now.
    double end = 0;          ///< In the same unit as `start`.
    double tick_length = 0;  ///< Seconds, in the past.
    double duration = 0;     ///< Seconds.
};

/// The present time, and the start times of the past ticks. The history is a ring buffer with one row for each tick,
/// and this class says which row holds which.
class TickClock {
public:
    TickClock(std::uint32_t history, double max_rewind, double now)
        : history_(history), max_rewind_(max_rewind), now_(now) {}
    void allocate(Arena& arena) { times_ = arena.take<double>(history_); }

    [[nodiscard]] double now() const { return now_; }
    [[nodiscard]] Tick tick() const { return tick_; }
    /// How many seconds the last tick lasted. It is 1 before the first.
    [[nodiscard]] double last_tick_length() const { return last_tick_length_; }
    /// How many past ticks can be kept.
    [[nodiscard]] std::uint32_t history() const { return history_; }
    /// The tick that `earliest_time` is in. No cast reads an older one.
    [[nodiscard]] Tick oldest_tick() const { return oldest_; }
    /// The row of the history that holds a past tick.
    [[nodiscard]] std::uint32_t row_of(Tick tick) const {
        assert(tick < tick_ && tick_ - tick <= history_);
        const auto age = static_cast<std::uint32_t>(tick_ - tick);
        return age <= next_row_ ? next_row_ - age : next_row_ + history_ - age;
    }
    /// The row that the present will be recorded in.
    [[nodiscard]] std::uint32_t next_row() const { return next_row_; }
    /// When a tick began. It must be the present one, or one that is kept.
    [[nodiscard]] double time_of(Tick tick) const { return tick == tick_ ? now_ : times_[row_of(tick)]; }
    /// The furthest back that a cast is rewound to.
    [[nodiscard]] double earliest_time() const { return earliest_; }

    /// Whether a time is further back than `max_rewind`, on a clock that rewinds at all.
    [[nodiscard]] bool is_past_limit(double time) const { return history_ > 0 && now_ - time > max_rewind_; }
    /// Whether `max_rewind` allows a time that the history has already let go of.
    [[nodiscard]] bool has_forgotten(double time) const {
        return max(time, now_ - max_rewind_) < earliest_ - time_slack && history_ > 0 && oldest_ > 0;
    }
    /// When the tick that a past time is in ends; or `earliest_time`, for a time before that.
    [[nodiscard]] double next_boundary(double time) const;
    /// A time before `earliest_time` is taken as that time.
    [[nodiscard]] DEADEYE_INLINE TimeSlice slice(double time, double duration) const {
        if (time >= now_)
            return {.tick = tick_, .start = time - now_, .end = time - now_ + duration, .duration = duration};
        return past_slice(time, duration);
    }

    /// Starts the next tick, at a time that is later than now.
    void advance(double end);

    void copy_from(const TickClock& other);
    void transfer(Archive& archive, Past past);

private:
    void measure_past();
    [[nodiscard]] Tick tick_at(double time) const;
    [[nodiscard]] TimeSlice past_slice(double time, double duration) const;

    std::uint32_t history_;
    std::uint32_t next_row_ = 0;
    double max_rewind_;  ///< Seconds.
    double now_;
    double earliest_ = now_;
    double last_tick_length_ = 1;
    double mean_rate_ = 0;  ///< Ticks a second, over those that are kept.
    Tick tick_ = 0;
    Tick oldest_ = 0;
    double* times_ = nullptr;  ///< The start of the tick that each row holds.
};

}  // namespace deadeye::detail
