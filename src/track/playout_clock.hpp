#pragma once

// An adaptive jitter buffer, as in voice calls: the delayed view plays snapshots back just late enough that the next
// one has usually arrived.
//
// When a snapshot arrives, the age of the one before it is the delay that would just have sufficed: transit, jitter,
// send interval and loss in one number. The clock steers towards a high quantile of its recent values, by running a
// little fast or slow. Only the entities that are sent most often count, so that a prop that is seldom sent cannot make
// a player late.

#include "math/scalar.hpp"

namespace deadeye::detail {

/// How often one entity's snapshots come. Valid when zeroed.
struct SendRate {
    float interval;      ///< A running mean of the seconds between them.
    std::uint32_t gaps;  ///< How many gaps that mean is of, counted only until it can be trusted.
};

/// The clock of one group's delayed views, which reads the sender's time.
///
/// `now` is on the ScaledClock, so a delay includes the offset between the two clocks, and needs no estimate of it.
class PlayoutClock {
public:
    /// Takes the group's first snapshot. `transit` is its arrival less its timestamp.
    void start(double transit, double now);
    /// Takes an entity's newest snapshot, which is `gap` seconds after the one before it, and updates its send rate.
    void observe(std::uint32_t slot, SendRate& send_rate, double gap, double needed_delay, double now);
    /// Takes a packet that may have held nothing for this group. It counts only while no entity is heard from.
    void observe_idle(double needed_delay, double now);
    /// Moves on by about `elapsed` seconds, but not past `max_time`.
    void advance(double now, double elapsed, double max_time);
    /// For when the sender's clock has lost time: forgets the old delays, and waits for the snapshots to catch up.
    void wait_for_sender();

    [[nodiscard]] double shown_time() const { return shown_time_; }
    [[nodiscard]] bool has_started() const { return has_started_; }

private:
    struct DelaySample {
        double time;   ///< When it was taken.
        double delay;  ///< Seconds.
    };
    /// The entity that is sent most often.
    struct FastestEntity {
        std::uint32_t slot = 0;
        double interval = 0;        ///< Seconds between its snapshots.
        double expiry = -infinity;  ///< If it is silent until this time, any other replaces it.
    };

    void update_fastest(std::uint32_t slot, const SendRate& send_rate, double now);
    void add_sample(double needed_delay, double now);

    /// At the usual send rates, this many are one or two seconds of samples.
    static constexpr std::size_t window = 32;
    std::array<DelaySample, window> samples_{};  ///< A ring.
    /// How many have been added. It goes back by `window` before it reaches twice that, and so never overflows.
    std::size_t sample_count_ = 0;
    double target_delay_ = 0;
    double shown_time_ = 0;
    FastestEntity fastest_;
    bool has_started_ = false;
    bool is_waiting_ = false;
};

}  // namespace deadeye::detail
