#include "track/sender_clock.hpp"

#include <functional>

#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

// How far a timestamp may be from what is expected, in seconds, as `Tracker::receive` documents. No packet comes before
// it is sent, so an early one is allowed only the clocks' error. A late one may have sat out a stall.
constexpr double max_earliness = 0.5;
constexpr double max_lateness = 30;
// Evidence against the estimate must last this long, and have this many packets. Jitter seldom does, and a sender of
// one packet a second is still followed within 3 s.
constexpr double evidence_time = 1;
constexpr int evidence_packets = 3;
// Changes of the offset below this are left to the fit, however steady the link is.
constexpr double min_offset_step = 0.005;
// A change of this much, beyond the usual jitter, is clearly more than noise.
constexpr double clear_offset_step = 4 * min_offset_step;
// The offset in use follows the estimate at these fractions of real time: quickly while it settles on a new one, and
// then so slowly that the present view never visibly changes pace.
constexpr double offset_settling_time = 2;
constexpr double settling_slew_rate = 0.2;
constexpr double settled_slew_rate = 0.03;
// A larger error would take too long to slew, even while settling, and so is jumped.
constexpr double max_slewed_error = 0.15;

}  // namespace

SenderClock::Finding SenderClock::observe(double time, double arrival) {
    const Packet packet{.arrival = arrival, .transit = arrival - time};
    Finding finding = Finding::accepted;
    if (!estimates_) {
        if (!within(packet.transit, -max_earliness, max_lateness)) return Finding::refused;
    } else if (period_count_ == 0) {
        restart(packet);
    } else if (!is_plausible(packet)) {
        if (!completes_refused_run(packet)) return Finding::refused;
        restart(packet);
        finding = Finding::restarted;
    } else if (packet.transit < floor_at(arrival) - usual_excess_ - clear_offset_step) {
        // The older periods would make a step look like drift.
        reset_floor(packet, arrival);
    } else if (completes_late_run(time, packet)) {
        finding = follow_late_run(packet);
    } else {
        add_to_period(packet);
    }
    // A new timestamp that fits speaks for the estimate. A repeat of an old one says nothing.
    if (time > newest_time_) refused_.count = 0;
    newest_time_ = max(newest_time_, time);
    return finding;
}

double SenderClock::lowest_recent_floor(double now) const {
    const double floor = floor_at(now);
    return now < former_floor_.expiry ? min(floor, former_floor_.transit) : floor;
}

bool SenderClock::is_plausible(const Packet& packet) const {
    return within(packet.transit, lowest_recent_floor(packet.arrival) - max_earliness,
                  floor_at(packet.arrival) + max_lateness);
}

/// Counts a packet that is not plausible. The estimate itself may have come from an absurd first packet, so enough
/// packets that all disagree with it, and agree with one another, replace it.
bool SenderClock::completes_refused_run(const Packet& packet) {
    // A run is alive for a little longer than the gap between the packets of the slowest sender that is followed.
    constexpr double run_lifetime = 1.5 * evidence_time;
    // An older snapshot among them, as of something that is seldom updated, says nothing either way.
    const bool is_older = packet.transit - refused_.first.transit > max_earliness;
    if (refused_.count > 0 && is_older && packet.arrival - refused_.last_arrival < run_lifetime) return false;
    if (refused_.count == 0 || abs(packet.transit - refused_.first.transit) > max_earliness) {
        refused_.first = packet;
        refused_.count = 0;
    }
    refused_.last_arrival = packet.arrival;
    refused_.count = std::min(refused_.count + 1, evidence_packets);
    return refused_.count == evidence_packets && packet.arrival - refused_.first.arrival >= evidence_time;
}

/// Takes a plausible packet into the usual excess and the late run. Returns whether the run shows that the floor rose.
bool SenderClock::completes_late_run(double time, const Packet& packet) {
    // The usual excess is a mean over about this many packets, which is a second or two of them.
    constexpr double averaged_packets = 32;
    // A run starts afresh at a packet that is over twice as late as its fastest, and by this much more.
    constexpr double large_offset_step = 10 * min_offset_step;
    // A run of this many packets must stay above the floor by twice the usual excess, and a shorter one by more.
    constexpr double short_run_packets = 8;

    // What came with the last packet, and is no newer, says nothing more about the link.
    if (packet.arrival == last_packet_.arrival && packet.transit >= last_packet_.transit) return false;
    last_packet_ = packet;

    const double floor = floor_at(packet.arrival);
    const double excess = packet.transit - floor;
    const double usual = late_.count > 0 ? late_.usual_excess : usual_excess_;
    // A stall counts as no more than twice the usual.
    usual_excess_ += (std::clamp(excess, 0.0, 2 * usual + min_offset_step) - usual_excess_) / averaged_packets;
    if (excess <= usual + min_offset_step) {
        late_.count = 0;
        return false;
    }

    // A run that jitter began just before a real step would hide that step's size.
    const double min_excess = late_.fastest.transit - floor;
    const bool was_jitter = min_excess < 2 * usual + clear_offset_step && excess > 2 * min_excess + large_offset_step;
    // An older timestamp after a silence is a clock that was set back, and not a packet that was overtaken.
    const bool has_gone_back = time < late_.newest_time && packet.arrival - late_.last_arrival > evidence_time / 2;
    if (late_.count == 0 || was_jitter || has_gone_back) {
        late_ = {.first_arrival = packet.arrival,
                 .fastest = packet,
                 .usual_excess = usual,
                 .newest_time = -infinity,
                 .time_before = newest_time_};
    }
    // Repeats are no new evidence.
    if (time <= late_.newest_time) return false;
    late_.last_arrival = packet.arrival;
    ++late_.count;
    late_.newest_time = time;
    if (packet.transit < late_.fastest.transit) late_.fastest = packet;
    if (late_.count < evidence_packets || packet.arrival - late_.first_arrival < evidence_time) return false;

    // The fewer the packets, the further jitter alone can leave the fastest of them above the floor.
    const double jitter = usual * (1 + short_run_packets / late_.count) + min_offset_step;
    late_.count = 0;
    return late_.fastest.transit - floor > jitter;
}

/// Raises the floor to the fastest packet of the late run, which `packet` has completed.
SenderClock::Finding SenderClock::follow_late_run(const Packet& packet) {
    const double old_floor = floor_at(packet.arrival);
    const Packet fastest = late_.fastest;
    const bool was_set_back = late_.newest_time < late_.time_before;
    if (was_set_back) {
        restart(fastest);
        return Finding::restarted;
    }
    former_floor_ = {.expiry = packet.arrival + max_lateness, .transit = lowest_recent_floor(packet.arrival)};
    usual_excess_ = late_.usual_excess;
    reset_floor(fastest, packet.arrival);
    return fastest.transit - old_floor > max_slewed_error ? Finding::fell_behind : Finding::accepted;
}

/// Forgets everything, and takes the offset from one packet.
void SenderClock::restart(const Packet& packet) {
    *this = SenderClock(estimates_, least_latency_);
    reset_floor(packet, packet.arrival);
    offset_ = estimated_offset(packet.arrival);
}

/// Drops the periods, and puts the floor at one packet. The drift stays until there are enough new ones to measure it.
void SenderClock::reset_floor(const Packet& packet, double now) {
    fastest_[0] = packet;
    floor_ = packet;
    period_count_ = 1;
    late_.count = 0;
    period_start_ = now;
    settling_until_ = now + offset_settling_time;
    if (abs(estimated_offset(now) - offset_) > max_slewed_error) offset_ = estimated_offset(now);
}

void SenderClock::add_to_period(const Packet& packet) {
    // Seconds. A period holds dozens of packets, so that one of them is likely to have met no queue.
    constexpr double period_length = 4;
    assert(period_count_ >= 1 && period_count_ <= max_periods);
    if (packet.arrival - period_start_ >= period_length) {
        if (period_count_ == max_periods) std::copy(fastest_.begin() + 1, fastest_.end(), fastest_.begin());
        period_count_ = std::min(period_count_ + 1, max_periods);
        period_start_ = packet.arrival;
    } else if (packet.transit >= fastest_[period_count_ - 1].transit) {
        return;
    }
    fastest_[period_count_ - 1] = packet;
    fit_floor();
}

/// The drift is the median slope between finished periods that are half the window apart (Theil's estimator), which a
/// stall in some of them cannot move. The floor is then the highest line of that slope that is above no period.
void SenderClock::fit_floor() {
    // A median of fewer cannot pass over a bad one.
    constexpr std::size_t min_pairs = 3;
    // Quartz clocks drift by under a tenth of this, so a steeper slope comes from the link.
    constexpr double max_drift = 1e-3;
    const std::size_t pairs = (period_count_ - 1) / 2;
    if (pairs >= min_pairs) {
        std::array<double, max_periods / 2> slopes{};
        for (std::size_t i = 0; i < pairs; ++i) {
            const Packet& earlier = fastest_[i];
            const Packet& later = fastest_[i + pairs];
            slopes[i] = (later.transit - earlier.transit) / (later.arrival - earlier.arrival);
        }
        insertion_sort(std::span(slopes).first(pairs), std::less());
        drift_ = std::clamp(slopes[pairs / 2], -max_drift, max_drift);
    }
    floor_ = fastest_[period_count_ - 1];
    for (const Packet& packet : std::span(fastest_).first(period_count_)) {
        if (packet.transit - drift_ * packet.arrival < floor_.transit - drift_ * floor_.arrival) floor_ = packet;
    }
}

void SenderClock::advance(double now, double elapsed) {
    assert(elapsed >= 0);
    if (period_count_ == 0) return;
    const double error = estimated_offset(now) - offset_;
    const double max_slew = elapsed * (now < settling_until_ ? settling_slew_rate : settled_slew_rate);
    offset_ += abs(error) > max_slewed_error ? error : std::clamp(error, -max_slew, max_slew);
}

}  // namespace deadeye::detail
