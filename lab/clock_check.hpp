#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace deadeye::lab {

/// Watches a column that was taken for the time, for signs that it is a countdown, a frame's duration or a constant.
class ClockCheck {
public:
    void add(double time, std::optional<double> frame);

    /// Whether it often fails to rise where the frame number does.
    [[nodiscard]] bool lags_frames() const;
    /// Whether it nearly always falls. The rows may also be newest first.
    [[nodiscard]] bool counts_down() const;

private:
    std::optional<double> last_time_;
    std::optional<double> last_frame_;
    std::size_t rises_ = 0;
    std::size_t falls_ = 0;
    std::size_t frame_rises_ = 0;
    std::size_t lags_ = 0;
};

/// Follows a clock with no date from row to row, since it starts again at midnight.
class WallClock {
public:
    enum class Step : std::uint8_t {
        plain,
        first_midnight,
        unclear,  ///< It may have started again, or the rows may be out of order.
    };

    /// `seconds` is what the clock shows. One without hours may start again each hour, which is always unclear.
    Step advance(double seconds, bool has_hours);
    /// What to add to the last time that it showed.
    [[nodiscard]] double seconds_in_past_days() const;

private:
    std::optional<double> last_;
    int days_ = 0;
    bool has_passed_midnight_ = false;
};

}  // namespace deadeye::lab
