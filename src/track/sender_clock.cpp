#include "track/sender_clock.hpp"

#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

constexpr double most_early = 0.5, most_late = 30, period = 4, most_drift = 1e-3;
// Evidence against the estimate must last this long, and have this many packets. Jitter seldom does, and a sender of
// one packet a second is still followed within 3 s.
constexpr double evidence_time = 1;
constexpr int evidence_packets = 3;
// Changes of the offset below this are left to the fit, however steady the link is.
constexpr double least_step = 0.005;
// The offset in use follows the estimate at these shares of real time, so that the present view never visibly changes
// pace once it has settled. An error that would take too long even while settling is jumped.
constexpr double settling_time = 2, settling_pace = 0.2, settled_pace = 0.03, largest_eased_error = 0.15;

}  // namespace

SenderClock::Verdict SenderClock::observe(double time, double arrival) {
    const CurvePoint packet{arrival, arrival - time};
    Verdict verdict = Verdict::accepted;
    if (!estimates_) {
        if (!within(packet.y, -most_early, most_late)) return Verdict::refused;
    } else if (count_ == 0) {
        restart(packet);
    } else if (!is_plausible(packet)) {
        if (!outvotes(packet)) return Verdict::refused;
        restart(packet);
        verdict = Verdict::restarted;
    } else if (packet.y < least_transit(arrival) - usual_excess_ - 4 * least_step) {
        // The older periods would make a step look like drift.
        start_from(packet, arrival);
    } else if (ends_late_run(time, packet)) {
        verdict = follow_late_run(packet);
    } else {
        add(packet);
    }
    // A repeat of an old snapshot says nothing for the estimate.
    if (time > newest_time_) refused_ = 0;
    newest_time_ = max(newest_time_, time);
    return verdict;
}

bool SenderClock::is_plausible(const CurvePoint& packet) const {
    const double floor = least_transit(packet.x);
    const double lowest = packet.x < former_floor_.x ? min(floor, former_floor_.y) : floor;
    return within(packet.y, lowest - most_early, floor + most_late);
}

// The estimate itself may have come from an absurd first packet. A second of packets that all disagree with it, and
// agree with one another, replaces it.
bool SenderClock::outvotes(const CurvePoint& packet) {
    // An older snapshot among them, as of something that is seldom updated, says nothing either way.
    const bool is_older = packet.y - first_refused_.y > most_early;
    if (refused_ > 0 && is_older && packet.x - last_vote_ < 1.5 * evidence_time) return false;
    if (refused_ == 0 || abs(packet.y - first_refused_.y) > most_early) {
        first_refused_ = packet;
        refused_ = 0;
    }
    last_vote_ = packet.x;
    refused_ = std::min(refused_ + 1, evidence_packets);
    return refused_ == evidence_packets && packet.x - first_refused_.x >= evidence_time;
}

bool SenderClock::ends_late_run(double time, const CurvePoint& packet) {
    // What came with the last packet, and is no newer, says nothing more about the link.
    if (packet.x == last_packet_.x && packet.y >= last_packet_.y) return false;
    last_packet_ = packet;

    const double floor = least_transit(packet.x);
    const double excess = packet.y - floor;
    const double usual = run_.count > 0 ? run_.usual_excess : usual_excess_;
    // A stall counts as no more than twice the usual.
    usual_excess_ += (std::clamp(excess, 0.0, 2 * usual + least_step) - usual_excess_) / 32;
    if (excess <= usual + least_step) {
        run_.count = 0;
        return false;
    }

    // A run that jitter began just before a real step would hide that step's size.
    const double least_excess = run_.fastest.y - floor;
    const bool was_jitter = least_excess < 2 * usual + 4 * least_step && excess > 2 * least_excess + 10 * least_step;
    const bool has_gone_back = time < run_.newest_time && packet.x - run_.last_arrival > evidence_time / 2;
    if (run_.count == 0 || was_jitter || has_gone_back) {
        run_ = {.start = packet.x,
                .fastest = packet,
                .usual_excess = usual,
                .newest_time = -infinity,
                .time_before = newest_time_};
    }
    // Repeats are no new evidence.
    if (time <= run_.newest_time) return false;
    run_.last_arrival = packet.x;
    ++run_.count;
    run_.newest_time = time;
    if (packet.y < run_.fastest.y) run_.fastest = packet;
    if (run_.count < evidence_packets || packet.x - run_.start < evidence_time) return false;

    // The fewer the packets, the further jitter alone can leave the fastest of them above the floor.
    const double jitter = usual * (1 + 8.0 / run_.count) + least_step;
    run_.count = 0;
    return run_.fastest.y - floor > jitter;
}

SenderClock::Verdict SenderClock::follow_late_run(const CurvePoint& packet) {
    const double floor = least_transit(packet.x);
    const CurvePoint fastest = run_.fastest;
    if (run_.newest_time < run_.time_before) {
        restart(fastest);
        return Verdict::restarted;
    }
    former_floor_ = {packet.x + most_late, packet.x < former_floor_.x ? min(floor, former_floor_.y) : floor};
    usual_excess_ = run_.usual_excess;
    start_from(fastest, packet.x);
    return fastest.y - floor > largest_eased_error ? Verdict::fell_behind : Verdict::accepted;
}

void SenderClock::restart(const CurvePoint& packet) {
    *this = SenderClock(estimates_, least_latency_);
    start_from(packet, packet.x);
    offset_ = estimate(packet.x);
}

// The drift stays until there are enough new periods to measure it by.
void SenderClock::start_from(const CurvePoint& packet, double now) {
    least_[0] = packet;
    floor_ = packet;
    count_ = 1;
    run_.count = 0;
    period_start_ = now;
    settling_until_ = now + settling_time;
    if (abs(estimate(now) - offset_) > largest_eased_error) offset_ = estimate(now);
}

void SenderClock::add(const CurvePoint& packet) {
    if (packet.x - period_start_ >= period) {
        if (count_ == periods) std::copy(least_.begin() + 1, least_.end(), least_.begin());
        count_ = std::min(count_ + 1, periods);
        period_start_ = packet.x;
    } else if (packet.y >= least_[count_ - 1].y) {
        return;
    }
    least_[count_ - 1] = packet;
    fit();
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
    const double error = estimate(now) - offset_;
    const double most = elapsed * (now < settling_until_ ? settling_pace : settled_pace);
    offset_ += abs(error) > largest_eased_error ? error : std::clamp(error, -most, most);
}

}  // namespace deadeye::detail
