#pragma once

#include "math/scalar.hpp"

namespace deadeye::detail {

/// How old the snapshots that a client is known to have are, when its packets arrive. That is the round trip, plus the
/// wait for the next snapshot, plus whatever was lost either way: just what makes an honest view old.
class RoundTrips {
public:
    void observe(double snapshot_time, double now) {
        if (is_known()) {
            const double second = round_down(now);
            const double place = second - seconds * round_down(second / seconds);
            Peak& peak = peaks_[static_cast<std::size_t>(place)];
            const double so_far = peak.second == second ? peak.age : 0;
            peak = {.second = second, .age = max(so_far, now - newest_)};
        }
        newest_ = max(newest_, snapshot_time);
        fastest_ = min(fastest_, now - snapshot_time);
    }

    [[nodiscard]] bool is_known() const { return newest_ > -infinity; }
    [[nodiscard]] double fastest() const { return fastest_; }
    /// Of the last five seconds or so, which is as long as a tracker's delay takes to forget a spike.
    [[nodiscard]] double slowest(double now) const {
        double most = now - newest_;
        for (const Peak& peak : peaks_) {
            if (now - peak.second < seconds) most = max(most, peak.age);
        }
        return most;
    }

private:
    /// Five whole seconds, and the one under way.
    static constexpr int seconds = 6;
    /// The greatest age within one second of the clock.
    struct Peak {
        double second = -infinity, age = 0;
    };
    std::array<Peak, seconds> peaks_{};
    double newest_ = -infinity;  ///< The time of the newest snapshots that were acknowledged.
    double fastest_ = infinity;
};

}  // namespace deadeye::detail
