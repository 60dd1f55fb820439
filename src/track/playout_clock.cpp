#include "track/playout_clock.hpp"

#include <functional>

#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

// Seconds. A clock that is farther than this from its target would take too long to steer there gently.
constexpr double large_playout_error = 0.25;
// A mean of fewer gaps may be that of one burst.
constexpr std::uint32_t trusted_gap_count = 3;
// Two intervals within this ratio are taken for the same send rate. Loss and uneven ticks stretch a running mean by
// less, and half the rate stretches it by more.
constexpr double same_rate_ratio = 1.75;

void update_send_rate(SendRate& send_rate, double gap) {
    // A gap that is off by over this ratio is either a stall, which is capped, or a new and faster rate, which is
    // followed twice as quickly.
    constexpr double outlier_ratio = 4;
    constexpr double usual_weight = 0.25;
    constexpr double sped_up_weight = 0.5;
    const double capped_gap = min(gap, outlier_ratio * send_rate.interval);
    const bool has_sped_up = outlier_ratio * gap < send_rate.interval;
    const double weight = has_sped_up ? sped_up_weight : usual_weight;
    send_rate.interval += static_cast<float>((capped_gap - send_rate.interval) * weight);
    send_rate.gaps = std::min(send_rate.gaps + 1, trusted_gap_count);
}

}  // namespace

void PlayoutClock::start(double transit, double now) {
    // Seconds. Until two snapshots have shown the send interval, it is taken to be that of a slow sender.
    constexpr double assumed_interval = 0.1;
    assert(!has_started_);
    has_started_ = true;
    shown_time_ = now - (transit + assumed_interval);
    add_sample(transit + assumed_interval, now);
}

void PlayoutClock::observe(std::uint32_t slot, SendRate& send_rate, double gap, double needed_delay, double now) {
    assert(has_started_ && gap >= 0);
    if (send_rate.gaps == 0) send_rate.interval = static_cast<float>(gap);
    // The entity is compared by its earlier gaps, or the long ones after a loss would never count.
    update_fastest(slot, send_rate, now);
    if (send_rate.interval <= same_rate_ratio * fastest_.interval) add_sample(needed_delay, now);
    update_send_rate(send_rate, gap);
}

void PlayoutClock::observe_idle(double needed_delay, double now) {
    if (has_started_ && now > fastest_.expiry) add_sample(needed_delay, now);
}

void PlayoutClock::update_fastest(std::uint32_t slot, const SendRate& send_rate, double now) {
    // The fastest entity stays so through a few lost snapshots and half a second of stall.
    constexpr double silent_intervals = 3;
    constexpr double silent_time = 0.5;
    const double interval = send_rate.interval;
    const bool is_faster = interval < fastest_.interval && send_rate.gaps == trusted_gap_count;
    // The delays that a much slower entity needed no longer apply.
    if (is_faster && slot != fastest_.slot && same_rate_ratio * interval < fastest_.interval) sample_count_ = 0;
    if (is_faster || slot == fastest_.slot || now > fastest_.expiry)
        fastest_ = {.slot = slot, .interval = interval, .expiry = now + silent_intervals * interval + silent_time};
}

void PlayoutClock::add_sample(double needed_delay, double now) {
    // Seconds. Samples are spaced so that a burst counts once, and expire soon enough that a stall is forgotten within
    // a second or so.
    constexpr double min_spacing = 0.02;
    constexpr double lifetime = 1.5;
    // This many are used however old they are, so that the quintiles below have one each.
    constexpr std::size_t min_samples = 5;
    // For a normal distribution, this much of the range from the first quintile to the last is one standard deviation.
    constexpr double deviation_per_range = 0.6;
    // Seconds. A longer gap is a stall to ride out, and not jitter to buffer.
    constexpr double max_margin = 0.15;

    assert(sample_count_ < 2 * window);
    if (sample_count_ > 0 && now - samples_[(sample_count_ - 1) % window].time < min_spacing) return;
    samples_[sample_count_ % window] = {.time = now, .delay = needed_delay};
    ++sample_count_;
    if (sample_count_ == 2 * window) sample_count_ = window;

    std::array<double, window> delays{};
    std::size_t count = 0;
    for (; count < std::min(sample_count_, window); ++count) {
        const DelaySample& sample = samples_[(sample_count_ - 1 - count) % window];
        if (now - sample.time > lifetime && count >= min_samples) break;
        delays[count] = sample.delay;
    }
    insertion_sort(std::span(delays).first(count), std::less());
    const double median = delays[(count - 1) / 2];
    const double range = delays[count * 4 / 5] - delays[count / 5];
    target_delay_ = median + min(deviation_per_range * range, max_margin);
}

void PlayoutClock::wait_for_sender() {
    sample_count_ = 0;
    is_waiting_ = true;
}

void PlayoutClock::advance(double now, double elapsed, double max_time) {
    // Seconds. Standing still for longer would be worse than going back.
    constexpr double max_wait = 1;
    // The time constant of the steering, in seconds: several snapshots, so that one late packet hardly shows.
    constexpr double steering_time = 0.4;
    // The pace changes by so little that it is hard to see. A clock that is far ahead cannot jump back, so it runs at
    // half speed.
    constexpr double max_pace_change = 0.15;
    constexpr double far_ahead_pace_change = 0.5;

    assert(elapsed >= 0);
    if (!has_started_) return;
    const double limit = max(shown_time_, max_time);
    const double behind = (now - target_delay_) - (shown_time_ + elapsed);
    if (is_waiting_ && sample_count_ > 0) {
        if (within(behind, -max_wait, -elapsed)) return;
        if (behind < -max_wait) shown_time_ = now - target_delay_ - elapsed;
        is_waiting_ = false;
    }
    if (behind > large_playout_error) {
        shown_time_ = now - target_delay_;
    } else {
        const double max_change = elapsed * (behind < -large_playout_error ? far_ahead_pace_change : max_pace_change);
        shown_time_ += elapsed + std::clamp(behind * min(elapsed / steering_time, 1.0), -max_change, max_change);
    }
    shown_time_ = min(shown_time_, limit);
}

}  // namespace deadeye::detail
