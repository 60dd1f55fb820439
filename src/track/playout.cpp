#include "track/playout.hpp"

namespace deadeye::detail {
namespace {

// Samples are spaced so that a burst counts once, and expire soon enough that a stall is forgotten within a second or
// so.
constexpr double least_spacing = 0.02, lifetime = 1.5;
// A gap longer than this is a stall to ride out, not jitter to buffer.
constexpr double most_margin = 0.15;
constexpr double steering_time = 0.4, most_pace_change = 0.15, far_off = 0.25;

}  // namespace

void Playout::observe(double needed_delay, double now) {
    if (count_ == 0)
        shown_ = now - needed_delay;
    else if (now - needs_[(count_ - 1) % window].x < least_spacing)
        return;
    needs_[count_++ % window] = {now, needed_delay};
    if (count_ == 2 * window) count_ = window;

    std::array<double, window> recent{};
    std::size_t size = 0;
    for (; size < std::min(count_, window); ++size) {
        const CurvePoint& need = needs_[(count_ - 1 - size) % window];
        if (now - need.x > lifetime && size >= 5) break;
        recent[size] = need.y;
    }
    insertion_sort(std::span(recent).first(size), std::less());
    // For a normal distribution this is one deviation above the median.
    const double median = recent[(size - 1) / 2], spread = recent[size * 4 / 5] - recent[size / 5];
    wanted_ = median + smaller(0.6 * spread, most_margin);
}

void Playout::advance(double now, double elapsed) {
    if (count_ == 0) return;
    const double behind = (now - wanted_) - (shown_ + elapsed);
    if (behind > far_off) {
        shown_ = now - wanted_;
    } else {
        const double most = elapsed * (behind < -far_off ? 0.5 : most_pace_change);
        shown_ += elapsed + std::clamp(behind * smaller(elapsed / steering_time, 1.0), -most, most);
    }
}

}  // namespace deadeye::detail
