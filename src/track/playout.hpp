#pragma once

#include "math/roots.hpp"

namespace deadeye::detail {

/// The delayed view's clock, on the sender's time.
///
/// When a snapshot arrives, the age of the one before it is the delay that would just have sufficed: transit, jitter,
/// send interval and loss in one number. The clock steers towards a high quantile of its recent values.
class Playout {
public:
    void observe(double needed_delay, double now);
    void advance(double now, double elapsed);

    [[nodiscard]] double shown_time() const { return shown_; }
    [[nodiscard]] bool has_started() const { return count_ > 0; }

private:
    static constexpr std::size_t window = 32;
    std::array<CurvePoint, window> needs_{};  ///< (when, needed delay), as a ring.
    std::size_t count_ = 0;
    double wanted_ = 0, shown_ = 0;
};

}  // namespace deadeye::detail
