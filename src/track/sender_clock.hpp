#pragma once

// Clock synchronisation from one-way timestamps, by a minimum filter.
//
// A packet's transit, which is its arrival less its timestamp, is the offset between the clocks plus its delay. Delays
// only ever add, so the least transits form a floor that traces the offset, and the floor's slope is the drift. A mean
// would move with every queue on the link.
//
// One packet below the floor shows that the offset has fallen. That it has risen, as when the sender pauses, shows only
// when every packet has been late for a while.

#include "math/scalar.hpp"

namespace deadeye::detail {

/// Relates the sender's clock to the ScaledClock, and refuses timestamps that do not fit. All times are in seconds.
class SenderClock {
public:
    /// What a timestamp has shown.
    enum class Finding : std::uint8_t {
        accepted,
        refused,
        fell_behind,  ///< The sender's clock has lost time. Older snapshots still hold.
        restarted,    ///< It has been set to another time, so that older timestamps mean nothing now.
    };

    /// Unless it `estimates`, the offset stays 0.
    SenderClock(bool estimates, double least_latency) : estimates_(estimates), least_latency_(least_latency) {}

    /// The latency is in the sender's seconds, so it changes with the time scale.
    void scale_latency(double factor) { least_latency_ *= factor; }

    /// Takes a packet that the sender stamped with `time`.
    Finding observe(double time, double arrival);
    /// Slews the offset in use towards the estimate.
    void advance(double now, double elapsed);

    /// The scaled clock less the sender's.
    [[nodiscard]] double offset() const { return offset_; }
    [[nodiscard]] double least_latency() const { return least_latency_; }
    /// How much the offset grows each second.
    [[nodiscard]] double drift() const { return drift_; }
    /// The latest timestamp that was accepted.
    [[nodiscard]] double newest_time() const { return newest_time_; }

private:
    struct Packet {
        double arrival;
        double transit;
    };
    /// Packets in a row that were all later than usual.
    struct LateRun {
        int count = 0;  ///< 0 when there is no run.
        double first_arrival = 0;
        double last_arrival = 0;
        Packet fastest{};
        double usual_excess = 0;  ///< `usual_excess_` before the run.
        double newest_time = 0;   ///< The latest timestamp of the run.
        double time_before = 0;   ///< The latest timestamp before the run.
    };
    /// The floor before it last rose. If a queue raised it, packets will be that fast again.
    struct FormerFloor {
        double expiry = -infinity;
        double transit = 0;
    };
    /// Refused packets that agree with one another.
    struct RefusedRun {
        Packet first{};
        int count = 0;
        double last_arrival = 0;
    };

    [[nodiscard]] double floor_at(double now) const { return floor_.transit + drift_ * (now - floor_.arrival); }
    [[nodiscard]] double lowest_recent_floor(double now) const;
    [[nodiscard]] double estimated_offset(double now) const { return floor_at(now) - least_latency_; }
    [[nodiscard]] bool is_plausible(const Packet& packet) const;
    [[nodiscard]] bool completes_refused_run(const Packet& packet);
    [[nodiscard]] bool completes_late_run(double time, const Packet& packet);
    Finding follow_late_run(const Packet& packet);
    void restart(const Packet& packet);
    void reset_floor(const Packet& packet, double now);
    void add_to_period(const Packet& packet);
    void fit_floor();

    /// This many periods are about two minutes, in which the drift of a quartz clock adds up to milliseconds.
    static constexpr std::size_t max_periods = 32;

    bool estimates_;
    double least_latency_;
    double offset_ = 0;
    double drift_ = 0;
    double settling_until_ = 0;  ///< The offset slews faster until this time.
    double period_start_ = 0;    ///< Of the newest period.
    double newest_time_ = -infinity;
    std::array<Packet, max_periods> fastest_{};  ///< The fastest packet of each period, oldest first.
    std::size_t period_count_ = 0;               ///< 0 until there is an estimate.
    Packet floor_{};                             ///< The floor is the line through this, with the slope `drift_`.
    double usual_excess_ = 0;                    ///< A running mean of how far transits are above the floor.
    Packet last_packet_{};
    LateRun late_;
    FormerFloor former_floor_;
    RefusedRun refused_;
};

}  // namespace deadeye::detail
