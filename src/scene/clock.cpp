#include "scene/clock.hpp"

#include "scene/limits.hpp"

namespace deadeye::detail {

bool TickClock::has_forgotten(double time) const {
    return history_ > 0 && oldest_ > 0 && larger(time, now_ - max_rewind_) < time_of(oldest_) - time_slack;
}

Tick TickClock::tick_at(double time) const {
    // Ticks are mostly of one length, so a guess by proportion is at most a step or two out.
    const double start = time_of(oldest_);
    assert(time >= start && time < now_);
    const double ticks_in = (time - start) / (now_ - start) * static_cast<std::uint32_t>(tick_ - oldest_);
    Tick tick = std::min(oldest_ + static_cast<std::uint32_t>(ticks_in), tick_ - 1);
    while (time_of(tick) > time) --tick;
    while (time_of(tick + 1) <= time) ++tick;
    return tick;
}

double TickClock::next_boundary(double time) const {
    return time < earliest_time() ? earliest_time() : time_of(tick_at(time) + 1);
}

Moment TickClock::moment(double time, double duration) const {
    if (time >= now_) return {false, tick_, time - now_, time - now_ + duration, 0, duration};
    const double earliest = earliest_time();
    if (earliest == now_) return {false, tick_, 0, 0, 0, duration};
    const Tick tick = tick_at(larger(time, earliest));
    const double start = time_of(tick);
    const double length = time_of(tick + 1) - start;
    const auto share_at = [&](double when) { return smaller((larger(when, earliest) - start) / length, 1.0); };
    return {true, tick, share_at(time), share_at(time + duration), length, duration};
}

void TickClock::advance(double end) {
    if (history_ > 0) {
        times_[next_row_] = now_;
        next_row_ = (next_row_ + 1) % history_;
    }
    ++tick_;
    now_ = end;
    if (tick_ - oldest_ > history_) ++oldest_;
    while (oldest_ < tick_ && time_of(oldest_ + 1) <= now_ - max_rewind_) ++oldest_;
}

void TickClock::copy_from(const TickClock& other) {
    double* const own_times = times_;
    *this = other;
    times_ = own_times;
    std::copy_n(other.times_, history_, times_);
}

void TickClock::hash(Hasher& hasher) const {
    hasher.add(max_rewind_, tick_);
    for (Tick tick = oldest_; tick <= tick_; ++tick) hasher.add(time_of(tick));
}

}  // namespace deadeye::detail
