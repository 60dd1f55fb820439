#pragma once

#include "math/roots.hpp"

namespace deadeye::detail {

/// Turns the local clock into one that runs at the sender's pace. At a scale of 1 the two are the same.
class PacedClock {
public:
    explicit PacedClock(double scale) : scale_(scale) {}

    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] double paced(double local) const { return paced_anchor_ + (local - local_anchor_) * scale_; }
    [[nodiscard]] double local(double paced) const { return local_anchor_ + (paced - paced_anchor_) / scale_; }

    void set_scale(double scale, double now) {
        paced_anchor_ = paced(now);
        local_anchor_ = now;
        scale_ = scale;
    }

private:
    double scale_;
    double local_anchor_ = 0, paced_anchor_ = 0;
};

/// Relates the sender's clock to the paced local one, and turns down timestamps that do not fit.
///
/// A packet's transit (arrival less timestamp) is the clock offset plus its delay. Delays only ever add, so the least
/// transits trace the offset, and their slope is the drift. One packet that beats them shows that the offset has
/// fallen. That it has risen, as when the sender pauses, shows only when every packet has been late for a while.
class SenderClock {
public:
    enum class Verdict : std::uint8_t {
        accepted,
        refused,
        fell_behind,  ///< The sender's clock has lost time. Older snapshots still hold.
        restarted,    ///< It has been set to another time, so that older timestamps mean nothing now.
    };

    SenderClock(bool estimates, double least_latency) : estimates_(estimates), least_latency_(least_latency) {}

    /// The same delay is another on the sender's clock, once its pace has changed.
    void scale_latency(double factor) { least_latency_ *= factor; }

    Verdict observe(double time, double arrival);
    /// Eases the offset in use towards the estimate.
    void advance(double now, double elapsed);

    [[nodiscard]] double offset() const { return offset_; }
    [[nodiscard]] double least_latency() const { return least_latency_; }
    [[nodiscard]] double drift() const { return drift_; }
    /// The latest timestamp that was accepted.
    [[nodiscard]] double newest_time() const { return newest_time_; }

private:
    /// Packets in a row that were all later than usual.
    struct LateRun {
        int count = 0;
        double start = 0, last_arrival = 0;
        CurvePoint fastest{};     ///< (arrival, transit).
        double usual_excess = 0;  ///< Before the run.
        double newest_time = 0;   ///< Of the run.
        double time_before = 0;   ///< The latest timestamp before the run.
    };

    static constexpr std::size_t periods = 32;
    [[nodiscard]] double least_transit(double now) const { return floor_.y + drift_ * (now - floor_.x); }
    [[nodiscard]] double estimate(double now) const { return least_transit(now) - least_latency_; }
    [[nodiscard]] bool is_plausible(const CurvePoint& packet) const;
    [[nodiscard]] bool outvotes(const CurvePoint& packet);
    [[nodiscard]] bool ends_late_run(double time, const CurvePoint& packet);
    Verdict follow_late_run(const CurvePoint& packet);
    void restart(const CurvePoint& packet);
    void start_from(const CurvePoint& packet, double now);
    void add(const CurvePoint& packet);
    void fit();

    bool estimates_;
    double least_latency_;
    double offset_ = 0, drift_ = 0, settling_until_ = 0, period_start_ = 0;
    double newest_time_ = -infinity;
    /// (arrival, transit) of the fastest packet of each period, oldest first.
    std::array<CurvePoint, periods> least_{};
    std::size_t count_ = 0;
    CurvePoint floor_{};
    double usual_excess_ = 0;  ///< The mean of transits over the least.
    CurvePoint last_packet_{};
    LateRun run_;
    /// (until when, transit) of the floor before it last rose. If a queue raised it, packets will be that fast again.
    CurvePoint former_floor_{-infinity, 0};
    CurvePoint first_refused_{};
    int refused_ = 0;
    double last_vote_ = 0;  ///< When the last of those arrived.
};

}  // namespace deadeye::detail
