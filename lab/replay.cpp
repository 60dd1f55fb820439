#include "lab/replay.hpp"

#include "lab/match.hpp"

namespace deadeye::lab {

Result<ReplayResult> replay(const Recording& recording, const ReplayOptions& options,
                            const std::function<void(double)>& progress) {
    // Often enough to look live, and too seldom to cost anything.
    constexpr std::int64_t ticks_per_report = 64;

    Match match(recording, options);
    if (const Status status = match.start(); status != Status::ok) return {status};
    for (std::int64_t tick = 0; match.progress() < 1; ++tick) {
        if (progress && tick % ticks_per_report == 0) progress(match.progress());
        if (const Status status = match.play_tick(); status != Status::ok) return {status};
    }
    return {Status::ok, match.result()};
}

}  // namespace deadeye::lab
