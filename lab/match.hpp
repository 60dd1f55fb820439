#pragma once

#include <map>
#include <vector>

#include "lab/gunnery.hpp"
#include "lab/sender.hpp"

namespace deadeye::lab {

/// A replay that is played a tick at a time. In each tick the server sends the snapshots that are due, the client's
/// trackers take in those that have arrived, and shots are aimed by the trackers and judged against the truth.
class Match {
public:
    /// Both must outlive it.
    Match(const Recording& recording, const ReplayOptions& options);
    Match(const Match&) = delete;
    Match& operator=(const Match&) = delete;

    /// Call it once, before `play_tick`.
    Status start();
    Status play_tick();

    /// The share of the recording that has been played. It is 1 at the end.
    [[nodiscard]] double progress() const;
    /// As of the ticks played so far.
    [[nodiscard]] ReplayResult result() const;
    [[nodiscard]] const std::vector<StrategyResult>& strategies() const { return gunnery_.results(); }

    /// The time at the start of the last tick, which is the trackers' present.
    [[nodiscard]] double now() const { return static_cast<double>(ticks_played_ - 1) * tick_length; }
    [[nodiscard]] const Trackers& trackers() const { return trackers_; }
    /// The lives of the last tick that the trackers had heard of.
    [[nodiscard]] const std::vector<const Life*>& tracked() const { return tracked_; }

private:
    Status create_trackers();
    void admit_lives(double now);
    void retire_lives(double now);
    void glimpse(const Life& life, double now);

    const Recording& recording_;
    const ReplayOptions& options_;
    Sender sender_;
    Gunnery gunnery_;
    Trackers trackers_;
    std::map<EntityId, const Life*> alive_;
    std::vector<const Life*> tracked_;
    std::size_t next_life_ = 0;
    std::int64_t ticks_played_ = 0;
    const Life* glimpsed_;
    std::vector<Glimpse> glimpses_;
};

}  // namespace deadeye::lab
