#pragma once

#include "math/roots.hpp"

namespace deadeye::detail {

/// How often one entity's snapshots come. Valid when zeroed.
struct SendRate {
    float interval;  ///< A running mean of the gaps between them.
    std::uint32_t gaps;
};

/// The clock of one group's delayed views, on the sender's time.
///
/// When a snapshot arrives, the age of the one before it is the delay that would just have sufficed: transit, jitter,
/// send interval and loss in one number. The clock steers towards a high quantile of its recent values. Only the
/// entities that are sent most often count, so that a prop that is seldom sent cannot make a player late.
///
/// `now` is the paced local clock, so a delay includes the offset between the clocks, and needs no estimate of it.
class Playout {
public:
    /// Takes the group's first snapshot.
    void start(double transit, double now);
    /// Takes an entity's newest snapshot, which is `gap` seconds after the one before it.
    void observe(std::uint32_t slot, SendRate& send_rate, double gap, double needed_delay, double now);
    /// Takes a packet that may have held nothing for this group. It counts only while no entity is heard from.
    void observe_idle(double needed_delay, double now);
    /// The shown time does not go on past `ceiling`.
    void advance(double now, double elapsed, double ceiling);
    /// After the sender's clock has lost time: forgets the old delays, and waits for the snapshots to catch up.
    void wait_for_sender();

    [[nodiscard]] double shown_time() const { return shown_; }
    [[nodiscard]] bool has_started() const { return has_started_; }

private:
    /// The entity that is sent most often.
    struct Pacesetter {
        std::uint32_t slot = 0;
        double interval = 0;
        double until = -infinity;  ///< Any other takes its place if it stays silent.
    };

    [[nodiscard]] bool keeps_pace(std::uint32_t slot, const SendRate& send_rate, double now);
    void add(double needed_delay, double now);

    static constexpr std::size_t window = 32;
    std::array<CurvePoint, window> needs_{};  ///< (when, needed delay), as a ring.
    std::size_t count_ = 0;
    double wanted_ = 0, shown_ = 0;
    Pacesetter pacesetter_;
    bool has_started_ = false, is_waiting_ = false;
};

}  // namespace deadeye::detail
