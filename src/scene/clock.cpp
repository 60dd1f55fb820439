#include "scene/clock.hpp"

namespace deadeye::detail {

/// Returns the tick that a past time is in.
DEADEYE_INLINE Tick TickClock::tick_at(double time) const {
    assert(time >= earliest_ && time < now_);
    // Ticks are mostly of one length, so a guess by proportion is at most a step or two out.
    const auto ticks_back = static_cast<std::uint32_t>(min((now_ - time) * mean_rate_, 1.0 * history_));
    Tick tick = tick_ - std::min<Tick>(ticks_back + 1, tick_ - oldest_);
    while (time_of(tick) > time) --tick;
    while (time_of(tick + 1) <= time) ++tick;
    return tick;
}

double TickClock::next_boundary(double time) const {
    return time < earliest_time() ? earliest_time() : time_of(tick_at(time) + 1);
}

TimeSlice TickClock::past_slice(double time, double duration) const {
    const double earliest = earliest_time();
    if (earliest == now_) return {.tick = tick_, .duration = duration};
    const Tick tick = tick_at(max(time, earliest));
    const double start = time_of(tick);
    const double length = time_of(tick + 1) - start;
    const auto share_at = [&](double when) { return min((max(when, earliest) - start) / length, 1.0); };
    const double share = share_at(time);
    const double end_share = duration > 0 ? share_at(time + duration) : share;
    return {
        .is_past = true, .tick = tick, .start = share, .end = end_share, .tick_length = length, .duration = duration};
}

void TickClock::advance(double end) {
    assert(end > now_);
    if (history_ > 0) {
        times_[next_row_] = now_;
        next_row_ = (next_row_ + 1) % history_;
    }
    ++tick_;
    last_tick_length_ = end - now_;
    now_ = end;
    // A tick is dropped when its row is reused, or when all of it is further back than `max_rewind`.
    if (tick_ - oldest_ > history_) ++oldest_;
    while (oldest_ < tick_ && time_of(oldest_ + 1) <= now_ - max_rewind_) ++oldest_;
    measure_past();
}

void TickClock::measure_past() {
    assert(oldest_ <= tick_ && tick_ - oldest_ <= history_);
    earliest_ = max(time_of(oldest_), now_ - max_rewind_);
    mean_rate_ = oldest_ < tick_ ? static_cast<std::uint32_t>(tick_ - oldest_) / (now_ - time_of(oldest_)) : 0;
}

void TickClock::copy_from(const TickClock& other) {
    assert(history_ == other.history_);
    double* const own_times = times_;
    *this = other;
    times_ = own_times;
    std::copy_n(other.times_, history_, times_);
}

void TickClock::transfer(Archive& archive, Past past) {
    // No game gets this far, and counting on from here cannot overflow.
    constexpr Tick latest_tick = Tick{1} << 62U;
    auto kept = past == Past::kept ? static_cast<std::uint32_t>(tick_ - oldest_) : 0;
    archive.setting(past == Past::kept ? history_ : 0);
    archive(max_rewind_, tick_, now_, last_tick_length_, kept);
    archive.expect(max_rewind_ >= 0 && abs(now_) < latest_time && is_positive(last_tick_length_));
    if (!archive.expect(tick_ < latest_tick && kept <= history_ && kept <= tick_)) return;
    if (archive.is_loading()) oldest_ = tick_ - kept;
    for (Tick tick = tick_; tick-- > tick_ - kept;) {
        archive(times_[row_of(tick)]);
        archive.expect(time_of(tick) < time_of(tick + 1) && time_of(tick + 1) - time_of(tick) <= longest_tick);
    }
    if (archive.is_loading() && archive.is_ok()) measure_past();
}

}  // namespace deadeye::detail
