#pragma once

#include "deadeye/tracker.hpp"
#include "track/learn/learner.hpp"
#include "track/playout.hpp"
#include "track/roster.hpp"
#include "track/sender_clock.hpp"

namespace deadeye::detail {

/// The tracker, in 3D. Times inside it are the sender's.
class TrackerCore {
public:
    explicit TrackerCore(const TrackerOptions& options);
    void lay_out(Arena& arena);

    Status receive(EntityId id, const Snapshot& snapshot, double arrival);
    Status remove(EntityId id) { return roster_.remove(id); }
    Status advance(double now);

    [[nodiscard]] std::uint32_t slot_of(EntityId id) const { return roster_.find(id); }
    [[nodiscard]] View delayed(std::uint32_t slot) const {
        return timelines_[slot].view(playout_.shown_time(), options_.max_extrapolation);
    }
    [[nodiscard]] View present(std::uint32_t slot) const;
    /// With a radius, the likeliest path at local time `at`.
    [[nodiscard]] Course predict(std::uint32_t slot, double at, std::optional<double> radius) const;
    [[nodiscard]] ClockEstimate clock() const;
    [[nodiscard]] std::size_t size() const { return roster_.size(); }

private:
    /// What the present view still shows of older predictions.
    struct Correction {
        double time;
        Body offset;
        Vec3 turn;
    };
    struct Entity {
        Vec3 acceleration;
        double transit;  ///< Of the newest snapshot.
        Correction correction;
    };

    [[nodiscard]] double sender_now() const { return now_ - clock_.offset(); }
    [[nodiscard]] View unblended(std::uint32_t slot, double time) const;
    void take_newest(std::uint32_t slot, const Snapshot& snapshot, double arrival);

    TrackerOptions options_;
    Roster roster_;
    Timelines timelines_;
    Entity* entities_ = nullptr;
    SenderClock clock_;
    Playout playout_;
    Learner learner_;
    double now_ = 0;  ///< Local.
    bool has_advanced_ = false;
};

}  // namespace deadeye::detail
