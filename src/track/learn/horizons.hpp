#pragma once

// How a future path is described: by the mean velocity from now to each of a few fixed times, the horizons.
//
// Mean velocities are of about the same size at every horizon, which positions are not, so one model suits them all.
// Interpolating them linearly is exact under constant acceleration, so a few horizons give a smooth path.

#include "deadeye/tracker.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

/// Seconds after a snapshot: from less than any latency, to a latency and the flight of a slow rocket.
inline constexpr decltype(PredictedPath::errors) horizon_times{0.0625, 0.125, 0.25, 0.375, 0.5, 0.625, 0.875, 1.25};
inline constexpr std::size_t horizon_count = horizon_times.size();

/// A path, whether predicted or true: the mean velocity from its start to each horizon.
using MeanVelocities = std::array<Vec3f, horizon_count>;
/// The numbers in that, which are the outputs of each model.
inline constexpr std::size_t output_count = 3 * horizon_count;

/// Adds `term * weight` to `sum`.
void add_scaled(MeanVelocities& sum, const MeanVelocities& term, float weight);
/// `from - term`.
MeanVelocities difference(MeanVelocities from, const MeanVelocities& term);
/// The path that keeps one velocity.
MeanVelocities constant_velocity(const Vec3f& velocity);

/// The time at which the segment of a path that ends at horizon k starts.
inline double segment_start(std::size_t k) { return k > 0 ? horizon_times[k - 1] : 0; }

/// The segment of a path that a time is in.
struct HorizonSegment {
    std::size_t k = 0;  ///< The horizon at which it ends.
    double fraction;    ///< How far along it the time is. Past the last horizon this is over 1.

    explicit HorizonSegment(double elapsed) {
        while (k + 1 < horizon_count && elapsed > horizon_times[k]) ++k;
        const double before = segment_start(k);
        fraction = (elapsed - before) / (horizon_times[k] - before);
    }
};

/// The body `elapsed` seconds along a path, whose mean velocity to horizon k is `mean_velocity(k)`. Before its start
/// and after its last horizon, the path is a straight line.
template <class MeanVelocity>
Body follow_path(const Body& start, const MeanVelocity& mean_velocity, const PathClipping& clipping, double elapsed) {
    if (!(elapsed > 0)) return {start.position + start.velocity * elapsed, start.velocity};
    const auto [k, fraction] = HorizonSegment(elapsed);
    const double before = segment_start(k);
    const double duration = horizon_times[k] - before;
    const Vec3 first = k > 0 ? mean_velocity(k - 1) : start.velocity;
    const Vec3 last = mean_velocity(k);
    const bool is_straight = fraction > 1 || (clipping.straight_segments >> k & 1U) != 0;
    if (is_straight) {
        const Vec3 velocity = (last * horizon_times[k] - first * before) / duration;
        const double beyond = min(elapsed, clipping.stop_time) - horizon_times[k];
        return {start.position + last * horizon_times[k] + velocity * beyond,
                elapsed > clipping.stop_time ? Vec3{} : velocity};
    }
    const Vec3 mean = first + (last - first) * fraction;
    return {start.position + mean * elapsed, mean + (last - first) * (elapsed / duration)};
}

}  // namespace deadeye::detail
