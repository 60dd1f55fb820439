#pragma once

#include <functional>
#include <string>
#include <vector>

#include "deadeye/status.hpp"
#include "lab/link.hpp"
#include "lab/recording.hpp"

namespace deadeye::lab {

struct ReplayOptions {
    double send_rate = 20;
    LinkOptions link{};
    /// If set, a snapshot is sent only when linear dead reckoning would be off by this much, or once a second.
    std::optional<double> threshold{};
    Vec3 turret{};
    double speed = 1, half_angle = 0;
    double radius = 1;  ///< Of each entity.
};

struct StrategyResult {
    std::string name, description;
    std::size_t shots = 0, hits = 0;
    double tracking_rms = 0;  ///< Of where it takes the entity to be as it fires.
    /// Where some of its shots passed the entity, as (right, up) in radii.
    std::vector<Vec2> passes{};
};

/// One moment of the longest life's first half minute.
struct Glimpse {
    double time;
    Vec3 truth, dead_reckoned, learned;
};

struct ReplayResult {
    std::vector<StrategyResult> strategies;
    std::size_t snapshots_due = 0, snapshots_sent = 0, snapshots_lost = 0;
    std::vector<Glimpse> glimpses{};
    EntityId glimpsed = 0;
};

/// Sends a recording over the link, tracks it, and fires five shots a second at each entity with each way of aiming.
/// `progress` is told the share that is done.
Result<ReplayResult> replay(const Recording& recording, const ReplayOptions& options,
                            const std::function<void(double)>& progress = {});

}  // namespace deadeye::lab
