#pragma once

#include "math/roots.hpp"

namespace deadeye::detail {

/// Relates the sender's clock to the local one, and turns down timestamps that do not fit.
///
/// A packet's transit (arrival less timestamp) is the clock offset plus its delay. Delays only ever add, so the least
/// transits trace the offset, and their slope is the drift.
class SenderClock {
public:
    enum class Verdict : std::uint8_t { accepted, refused, restarted };

    SenderClock(bool estimates, double least_latency) : estimates_(estimates), least_latency_(least_latency) {}

    /// `restarted` means that the sender's clock has stepped, so that older timestamps mean nothing now.
    Verdict observe(double time, double arrival);
    /// Eases the offset in use towards the estimate.
    void advance(double now, double elapsed);

    [[nodiscard]] double offset() const { return offset_; }
    [[nodiscard]] double drift() const { return drift_; }

private:
    static constexpr std::size_t periods = 32;
    [[nodiscard]] double estimate(double now) const { return floor_.y + drift_ * (now - floor_.x) - least_latency_; }
    [[nodiscard]] bool outvotes(double transit, double arrival);
    void fit();

    bool estimates_;
    double least_latency_;
    double offset_ = 0, drift_ = 0, started_ = 0, period_start_ = 0;
    std::array<CurvePoint, periods>
        least_{};  ///< (arrival, transit) of the fastest packet of each period, oldest first.
    std::size_t count_ = 0;
    CurvePoint floor_{};
    CurvePoint first_refused_{};
    int refused_ = 0;
};

}  // namespace deadeye::detail
