#include "lab/clock_check.hpp"

#include <algorithm>
#include <utility>

namespace deadeye::lab {
namespace {

// A frame's duration fails to rise half the time. A true time does so only where a round starts again.
constexpr std::size_t frame_rises_per_lag = 4;
// Shuffled rows rise as often as they fall.
constexpr std::size_t falls_per_rise = 4;

constexpr double hour_seconds = 3600;
constexpr double day_seconds = 24 * hour_seconds;
// From within an hour before midnight to just after it.
constexpr double fall_at_midnight = 23 * hour_seconds;
// A twelve-hour clock falls by nearly twelve hours at one o'clock.
constexpr double unclear_fall = 11 * hour_seconds;
// From a clock's last minute to its first.
constexpr double fall_at_the_hour = hour_seconds - 60;

}  // namespace

void ClockCheck::add(double time, std::optional<double> frame) {
    const std::optional<double> time_before = std::exchange(last_time_, time);
    const std::optional<double> frame_before = std::exchange(last_frame_, frame);
    if (!time_before) return;
    if (time > *time_before) ++rises_;
    if (time < *time_before) ++falls_;
    if (!frame || !frame_before || *frame <= *frame_before) return;
    ++frame_rises_;
    if (time <= *time_before) ++lags_;
}

bool ClockCheck::lags_frames() const { return frame_rises_per_lag * lags_ > frame_rises_; }

bool ClockCheck::counts_down() const { return falls_ > falls_per_rise * rises_; }

WallClock::Step WallClock::advance(double seconds, bool has_hours) {
    const double before = last_.value_or(seconds);
    last_ = seconds;
    // A clock that goes past a day, or past an hour in minutes, is a stopwatch. A leap second does not count.
    if (std::max(before, seconds) >= (has_hours ? day_seconds : hour_seconds) + 1) return Step::plain;
    const double fall = before - seconds;
    if (!has_hours) return fall > fall_at_the_hour ? Step::unclear : Step::plain;

    if (fall > fall_at_midnight) {
        ++days_;
        return std::exchange(has_passed_midnight_, true) ? Step::plain : Step::first_midnight;
    }
    // A late row, or the next entity's first, is from before midnight again.
    if (-fall > fall_at_midnight && days_ > 0) {
        --days_;
        return Step::plain;
    }
    const bool is_unclear_rise = -fall > (days_ > 0 ? unclear_fall : fall_at_midnight);
    return fall > unclear_fall || is_unclear_rise ? Step::unclear : Step::plain;
}

double WallClock::seconds_in_past_days() const { return days_ * day_seconds; }

}  // namespace deadeye::lab
