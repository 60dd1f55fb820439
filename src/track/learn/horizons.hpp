#pragma once

#include "deadeye/tracker.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

/// Seconds after a snapshot: from less than any latency, to a latency and the flight of a slow rocket.
inline constexpr decltype(Course::errors) horizons{0.0625, 0.125, 0.25, 0.375, 0.5, 0.625, 0.875, 1.25};
inline constexpr std::size_t horizon_count = horizons.size();

/// A future: the mean velocity from now to each horizon.
using Outcome = std::array<Vec3f, horizon_count>;
inline constexpr std::size_t outcome_size = 3 * horizon_count;

/// sum += term * weight
void add_to(Outcome& sum, const Outcome& term, float weight);
Outcome difference(Outcome from, const Outcome& term);
/// Keeping one velocity.
Outcome steady(const Vec3f& velocity);

/// The stretch that ends at horizon k, and how far along it a time is. Past the last horizon the share is over 1.
struct HorizonSpan {
    std::size_t k = 0;
    double share;

    explicit HorizonSpan(double elapsed) {
        while (k + 1 < horizon_count && elapsed > horizons[k]) ++k;
        const double before = k > 0 ? horizons[k - 1] : 0;
        share = (elapsed - before) / (horizons[k] - before);
    }
};

/// The path through an outcome. Interpolating mean velocities linearly is exact under constant acceleration.
template <class MeanVelocity>
Body follow(const Body& start, const MeanVelocity& mean_velocity, const Confinement& confinement, double elapsed) {
    if (!(elapsed > 0)) return {start.position + start.velocity * elapsed, start.velocity};
    const auto [k, share] = HorizonSpan(elapsed);
    const double before = k > 0 ? horizons[k - 1] : 0;
    const double span = horizons[k] - before;
    const Vec3 first = k > 0 ? mean_velocity(k - 1) : start.velocity;
    const Vec3 last = mean_velocity(k);
    if (share > 1 || (confinement.straight >> k & 1U) != 0) {
        const Vec3 velocity = (last * horizons[k] - first * before) / span;
        const double beyond = min(elapsed, confinement.halt) - horizons[k];
        return {start.position + last * horizons[k] + velocity * beyond,
                elapsed > confinement.halt ? Vec3{} : velocity};
    }
    const Vec3 mean = first + (last - first) * share;
    return {start.position + mean * elapsed, mean + (last - first) * (elapsed / span)};
}

}  // namespace deadeye::detail
