#include "track/sender_clock.hpp"

namespace deadeye::detail {
namespace {

constexpr double most_early = 0.5, most_late = 30, period = 4, settling_time = 2, most_drift = 1e-3;

}  // namespace

// The estimate itself may have come from an absurd first packet. A second of packets that all disagree with it, and
// agree with one another, replaces it.
bool SenderClock::outvotes(double transit, double arrival) {
    if (refused_ == 0 || abs(transit - first_refused_.y) > most_early) {
        first_refused_ = {arrival, transit};
        refused_ = 0;
    }
    refused_ = std::min(refused_ + 1, 4);
    return refused_ == 4 && arrival - first_refused_.x >= 1;
}

SenderClock::Verdict SenderClock::observe(double time, double arrival) {
    const double transit = arrival - time;
    if (!estimates_) return within(transit, -most_early, most_late) ? Verdict::accepted : Verdict::refused;

    Verdict verdict = Verdict::accepted;
    if (count_ > 0 && !within(transit - least_latency_ - estimate(arrival), -most_early, most_late)) {
        if (!outvotes(transit, arrival)) return Verdict::refused;
        verdict = Verdict::restarted;
        *this = SenderClock(estimates_, least_latency_);
    }
    refused_ = 0;

    if (count_ == 0) {
        started_ = arrival;
        offset_ = transit - least_latency_;
    }
    if (count_ == 0 || arrival - period_start_ >= period) {
        if (count_ == periods) std::copy(least_.begin() + 1, least_.end(), least_.begin());
        count_ = std::min(count_ + 1, periods);
        period_start_ = arrival;
    } else if (transit >= least_[count_ - 1].y) {
        return verdict;
    }
    least_[count_ - 1] = {arrival, transit};
    fit();
    return verdict;
}

void SenderClock::fit() {
    // The median slope between finished periods half the window apart, which a stall in some of them cannot move.
    if (const std::size_t pairs = (count_ - 1) / 2; pairs >= 3) {
        std::array<double, periods / 2> slopes{};
        for (std::size_t i = 0; i < pairs; ++i)
            slopes[i] = (least_[i + pairs].y - least_[i].y) / (least_[i + pairs].x - least_[i].x);
        const std::span used = std::span(slopes).first(pairs);
        insertion_sort(used, std::less());
        drift_ = std::clamp(used[pairs / 2], -most_drift, most_drift);
    }
    floor_ = least_[count_ - 1];
    for (const CurvePoint& point : std::span(least_).first(count_)) {
        if (point.y - drift_ * point.x < floor_.y - drift_ * floor_.x) floor_ = point;
    }
}

void SenderClock::advance(double now, double elapsed) {
    if (count_ == 0) return;
    const double most = elapsed * (now - started_ < settling_time ? 0.2 : 0.03);
    offset_ += std::clamp(estimate(now) - offset_, -most, most);
}

}  // namespace deadeye::detail
