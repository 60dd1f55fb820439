#pragma once

// The ways of aiming that a replay compares.

#include "deadeye/deadeye.hpp"
#include "lab/replay.hpp"
#include "lab/trackers.hpp"

namespace deadeye::lab {

/// Seconds. No shot is aimed or flown for longer.
inline constexpr double longest_flight = 10;

/// What a shooter knows as it fires.
struct Engagement {
    Vec3 muzzle;
    const Life* target = nullptr;
    double now = 0;
    double flight_time = 0;  ///< An estimate, for `likeliest`.
};

struct Aimed {
    Shot shot;
    Vec3 believed;                       ///< Where the strategy takes the target to be.
    std::optional<double> shown_time{};  ///< If set, the shot leaves at this past time.
};

/// The trackers must have heard of the target. Absent if the strategy does not show it yet.
std::optional<Aimed> aim_by(Strategy strategy, const Engagement& engagement, const Trackers& trackers,
                            const ReplayOptions& options);

/// A result for each strategy that is tried, in their order, with only its name and description.
std::vector<StrategyResult> empty_results(const ReplayOptions& options);

}  // namespace deadeye::lab
