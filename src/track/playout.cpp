#include "track/playout.hpp"

#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

// Samples are spaced so that a burst counts once, and expire soon enough that a stall is forgotten within a second or
// so.
constexpr double least_spacing = 0.02, lifetime = 1.5;
// A gap longer than this is a stall to ride out, not jitter to buffer.
constexpr double most_margin = 0.15;
constexpr double steering_time = 0.4, most_pace_change = 0.15, far_off = 0.25;
// Until two snapshots have shown the send interval, it is taken to be this.
constexpr double usual_interval = 0.1;
// Loss and uneven ticks stretch a running mean by less than this, and half the rate by more.
constexpr double same_pace = 1.75;
// A mean of fewer gaps may be that of one burst.
constexpr std::uint32_t trusted_gaps = 3;
// Standing still for longer would be worse than going back.
constexpr double longest_wait = 1;

}  // namespace

void Playout::start(double transit, double now) {
    has_started_ = true;
    shown_ = now - (transit + usual_interval);
    add(transit + usual_interval, now);
}

void Playout::observe(std::uint32_t slot, SendRate& send_rate, double gap, double needed_delay, double now) {
    // It is judged by the earlier gaps, or the long ones after a loss would never count.
    if (send_rate.gaps == 0) send_rate.interval = static_cast<float>(gap);
    if (keeps_pace(slot, send_rate, now)) add(needed_delay, now);
    const double counted_gap = min(gap, 4.0 * send_rate.interval);
    const bool has_sped_up = 4 * gap < send_rate.interval;
    send_rate.interval += static_cast<float>((counted_gap - send_rate.interval) * (has_sped_up ? 0.5 : 0.25));
    send_rate.gaps = std::min(send_rate.gaps + 1, trusted_gaps);
}

void Playout::observe_idle(double needed_delay, double now) {
    if (has_started_ && now > pacesetter_.until) add(needed_delay, now);
}

bool Playout::keeps_pace(std::uint32_t slot, const SendRate& send_rate, double now) {
    const double interval = send_rate.interval;
    const bool is_faster = interval < pacesetter_.interval && send_rate.gaps == trusted_gaps;
    if (is_faster && slot != pacesetter_.slot && same_pace * interval < pacesetter_.interval) count_ = 0;
    if (is_faster || slot == pacesetter_.slot || now > pacesetter_.until)
        pacesetter_ = {slot, interval, now + 3 * interval + 2 * far_off};
    return interval <= same_pace * pacesetter_.interval;
}

void Playout::add(double needed_delay, double now) {
    if (count_ > 0 && now - needs_[(count_ - 1) % window].x < least_spacing) return;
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
    wanted_ = median + min(0.6 * spread, most_margin);
}

void Playout::wait_for_sender() {
    count_ = 0;
    is_waiting_ = true;
}

void Playout::advance(double now, double elapsed, double ceiling) {
    if (!has_started_) return;
    const double highest = max(shown_, ceiling);
    const double behind = (now - wanted_) - (shown_ + elapsed);
    if (is_waiting_ && count_ > 0) {
        if (within(behind, -longest_wait, -elapsed)) return;
        if (behind < -longest_wait) shown_ = now - wanted_ - elapsed;
        is_waiting_ = false;
    }
    if (behind > far_off) {
        shown_ = now - wanted_;
    } else {
        const double most = elapsed * (behind < -far_off ? 0.5 : most_pace_change);
        shown_ += elapsed + std::clamp(behind * min(elapsed / steering_time, 1.0), -most, most);
    }
    shown_ = min(shown_, highest);
}

}  // namespace deadeye::detail
