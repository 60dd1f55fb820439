#pragma once

#include <functional>
#include <string>
#include <vector>

#include "deadeye/mesh.hpp"
#include "deadeye/status.hpp"
#include "lab/link.hpp"
#include "lab/recording.hpp"
#include "lab/wire.hpp"

namespace deadeye::lab {

struct ReplayOptions {
    double send_rate = 20;
    LinkOptions link{};
    /// If set, a snapshot is sent only when linear dead reckoning would be off by this much, or once a second.
    std::optional<double> threshold{};
    Vec3 turret{};
    double speed = 1, half_angle = 0;
    double radius = 1;  ///< Of each entity.
    /// With a level, walls stop shots, the learner knows them, and each entity is also shot at from another that can
    /// see it.
    Mesh level{};
    bool has_turret = true;
    std::optional<WireOptions> wire{};  ///< If set, snapshots travel through a stream.
};

/// The line of one shot, up to where it hit, was stopped or drew level with where it was aimed.
struct ShotLine {
    enum class Outcome : std::uint8_t { missed, hit, blocked };
    Vec3 from, to;
    Outcome outcome = Outcome::missed;
};

struct StrategyResult {
    std::string name, description;
    std::size_t shots = 0, hits = 0;
    double tracking_rms = 0;  ///< Of where it takes the entity to be as it fires.
    /// Where some of its shots passed the entity, as (right, up) in radii.
    std::vector<Vec2> passes{};
    std::size_t blocked = 0;        ///< The shots that a wall stopped short of where they were aimed.
    std::vector<ShotLine> lines{};  ///< Of the same shots as `passes`.
};

/// One moment of the longest life's first half minute.
struct Glimpse {
    double time;
    Vec3 truth, dead_reckoned, learned;
};

struct ReplayResult {
    std::vector<StrategyResult> strategies;
    std::size_t snapshots_due = 0, snapshots_sent = 0, snapshots_lost = 0;
    std::size_t bytes_sent = 0;  ///< Through a stream.
    std::vector<Glimpse> glimpses{};
    EntityId glimpsed = 0;

    [[nodiscard]] double bytes_per_entity() const {
        return snapshots_due > 0 ? static_cast<double>(bytes_sent) / static_cast<double>(snapshots_due) : 0;
    }
};

/// Sends a recording over the link, tracks it, and fires five shots a second at each entity with each way of aiming.
/// `progress` is told the share that is done.
Result<ReplayResult> replay(const Recording& recording, const ReplayOptions& options,
                            const std::function<void(double)>& progress = {});

}  // namespace deadeye::lab
