#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "deadeye/mesh.hpp"
#include "deadeye/status.hpp"
#include "deadeye/tracker.hpp"
#include "lab/link.hpp"
#include "lab/recording.hpp"
#include "lab/wire.hpp"

namespace deadeye::lab {

/// Seconds. A replay runs at 60 ticks a second.
inline constexpr double tick_length = 1. / 60;
/// With a threshold, the most seconds between an entity's snapshots.
inline constexpr double filter_heartbeat = 1;

/// Seconds. It is far more than a game would allow, so that slow links can be tried.
inline constexpr double longest_rewind = 2;

struct Tick {
    double start, end;
};

struct ReplayOptions {
    double send_rate = 20;  ///< Snapshots a second.
    LinkOptions link{};
    /// If set, a snapshot is sent only when linear dead reckoning would be off by this much, or at a heartbeat.
    std::optional<double> threshold{};
    Vec3 turret{};
    double speed = 1;       ///< At the muzzle.
    double half_angle = 0;  ///< Of the spread, in radians.
    double radius = 1;      ///< Of each entity.
    /// With a level, walls stop shots, the learner knows them, and each entity is also shot at from another that can
    /// see it.
    Mesh level{};
    bool has_turret = true;
    std::optional<WireOptions> wire{};  ///< If set, snapshots travel through a stream.
    bool rewinds = false;               ///< Whether `Strategy::rewound` is tried too.
    /// Of the present view. No strategy aims by it, so these change no hit.
    Blend blend = TrackerOptions{}.blend;
    double blend_time = TrackerOptions{}.blend_time;
    /// Without a stream, this is told of each packet as it arrives.
    std::function<void(const SnapshotMessage& packet, double arrival)> on_packet{};
};

/// The ways of aiming, in the order of a result's `strategies`.
enum class Strategy : std::uint8_t { direct, lead, lead_quadratic, expected, likeliest, rewound };

/// The root mean square length of some vectors.
class RootMeanSquare {
public:
    void add(const Vec3& vector) {
        sum_ += dot(vector, vector);
        ++count_;
    }
    /// 0 if there were none.
    [[nodiscard]] double value() const { return count_ > 0 ? std::sqrt(sum_ / static_cast<double>(count_)) : 0; }

private:
    double sum_ = 0;
    std::size_t count_ = 0;
};

/// The line of one shot, up to where it hit, was stopped or drew level with where it was aimed.
struct ShotLine {
    enum class Outcome : std::uint8_t { missed, hit, blocked };
    Vec3 from, to;
    Outcome outcome = Outcome::missed;
};

struct StrategyResult {
    std::string name, description;
    std::size_t shots = 0;
    std::size_t hits = 0;
    std::size_t blocked = 0;          ///< The shots that a wall stopped short of where they were aimed.
    std::size_t missed = 0;           ///< The other shots that are over. Any that are left are still in flight.
    RootMeanSquare tracking_error{};  ///< Of where it takes the entity to be, at the moment that its shot leaves.
    std::vector<Vec2> passes{};       ///< Where some of its shots passed the entity, as (right, up) in radii.
    std::vector<ShotLine> lines{};    ///< Of the same shots as `passes`.
};

/// What the server sent.
struct Traffic {
    std::size_t snapshots_due = 0;
    std::size_t snapshots_sent = 0;  ///< Those that the filter let through.
    std::size_t snapshots_lost = 0;
    std::size_t bytes_sent = 0;  ///< Through a stream.

    [[nodiscard]] double bytes_per_entity() const {
        return snapshots_due > 0 ? static_cast<double>(bytes_sent) / static_cast<double>(snapshots_due) : 0;
    }
};

/// One moment of the longest life's first half minute.
struct Glimpse {
    double time;
    Vec3 truth, dead_reckoned, learned;
};

struct ReplayResult {
    std::vector<StrategyResult> strategies;
    Traffic traffic;
    std::vector<Glimpse> glimpses;
    EntityId glimpsed = 0;
};

/// Sends a recording over the link, tracks it, and fires five shots a second at each entity with each way of aiming.
/// `progress` is told the share that is done.
Result<ReplayResult> replay(const Recording& recording, const ReplayOptions& options,
                            const std::function<void(double)>& progress = {});

}  // namespace deadeye::lab
