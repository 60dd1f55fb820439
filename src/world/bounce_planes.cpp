#include "world/bounce_planes.hpp"

#include "aim/flight_sweep.hpp"
#include "world/reaction.hpp"

namespace deadeye::detail {
namespace {

/// A throw as it leaves its last plane.
struct Reflected {
    Body body;
    double time = 0;  ///< Seconds since the launch.
};

/// Bounces a body off each plane in turn. There is no result if it never meets one of them.
std::optional<Reflected> reflected(Body body, const Vec3& gravity, std::span<const BouncePlane> planes) {
    double time = 0;
    for (const BouncePlane& plane : planes) {
        // This is the root at which it goes in through the plane, in the form that avoids cancellation.
        const double height = dot(body.position - plane.point, plane.normal);
        const double rate = dot(body.velocity, plane.normal);
        const double pull = dot(gravity, plane.normal);
        const double squared_closing = square(rate) - 2 * pull * height;
        if (!(squared_closing > 0) || (rate >= 0 && pull >= 0)) return {};
        const double closing = sqrt(squared_closing);
        const double seconds = rate < 0 ? 2 * height / (closing - rate) : (rate + closing) / -pull;
        if (!(seconds > 0)) return {};

        const Motion arrived = after(Motion{body.position, body.velocity, gravity}, seconds);
        const Rebound rebound = rebound_of(arrived.velocity, plane.normal, plane.reaction, 0);
        body = {arrived.position, plane.normal * rebound.leaving + rebound.slowed(rebound.leaving)};
        time += seconds;
    }
    return Reflected{body, time};
}

}  // namespace

LeastSquares::Row ThrowLimits::nudge(const ThrowLaunch& launch, std::size_t unknown) const {
    assert(unknown < count);
    // This is large enough to stand out from the error of a flight, and small enough that it seldom crosses an edge.
    constexpr double size = 0x1p-14;
    LeastSquares::Row step{};
    step[unknown] = unknown == speed && launch.speed * (1 + size) > most_speed ? -size : size;
    return step;
}

ThrowLaunch ThrowLimits::changed(const ThrowLaunch& launch, const LeastSquares::Row& step) const {
    const Vec3 sideways = unit_or(cross(launch.direction, {0, 0, 1}), {1});
    const Vec3 up = is_flat ? Vec3{} : cross(sideways, launch.direction);
    const Vec3 direction = launch.direction + sideways * step[across] + up * step[upwards];
    return {direction / norm(direction), std::clamp(launch.speed * (1 + step[speed]), least_speed, most_speed)};
}

// This is the Gauss-Newton method, with the duration of the last hop as one more unknown.
std::optional<ThrowLaunch> aim_by_planes(const BankRequest& request, const ThrowLimits& limits, const Vec3& gravity,
                                         std::span<const BouncePlane> planes, const ThrowLaunch& start,
                                         double most_time) {
    assert(!planes.empty());
    // Many series of planes have no answer, so these give up early.
    constexpr int most_steps = 12;
    constexpr int most_tries = 2;  // Of one step, each this many times shorter than the last:
    constexpr double shortening = 3;
    constexpr double stalled_share = 0.98;  // A step that leaves this much of the miss has failed.
    constexpr double longest_step = 0.4;    // Radians, or a share of the speed or of the hop.
    constexpr double hop_nudge = 0x1p-10;   // The share of the hop that its slope is measured over.
    // These are shares of the path's length. A guess is refined later, so it need not be closer.
    constexpr double wanted_miss = 1. / 1024;
    constexpr double allowed_miss = 1. / 256;
    constexpr std::size_t hop_unknown = ThrowLimits::count;
    const auto leave = [&](const ThrowLaunch& launch) {
        const Vec3 velocity = launch.direction * launch.speed + request.shooter.velocity * request.inherit;
        return reflected({request.shooter.position, velocity}, gravity, planes);
    };
    const auto offset_after = [&](const Reflected& left, double hop) {
        return after(Motion{left.body.position, left.body.velocity, gravity}, hop).position -
               position_of(request.target, left.time + hop);
    };
    ThrowLaunch launch = start;
    std::optional<Reflected> left = leave(launch);
    if (!left) return {};
    const double distance = norm(offset_after(*left, 0));
    const double size = distance + norm(left->body.position - request.shooter.position);
    // The first guess at the hop goes by the speed, with a term for gravity that keeps it finite for a slow throw.
    double hop = distance / (norm(left->body.velocity) + sqrt(norm(gravity) * distance / 8));
    Vec3 offset = offset_after(*left, hop);
    for (int i = 0; i < most_steps && norm(offset) > size * wanted_miss; ++i) {
        std::array<Vec3, hop_unknown + 1> slopes{};
        for (std::size_t unknown = 0; unknown < ThrowLimits::count; ++unknown) {
            if (!limits.is_free(unknown)) continue;
            const LeastSquares::Row step = limits.nudge(launch, unknown);
            if (const std::optional<Reflected> nudged = leave(limits.changed(launch, step)))
                slopes[unknown] = (offset_after(*nudged, hop) - offset) / step[unknown];
        }
        slopes[hop_unknown] = (offset_after(*left, hop * (1 + hop_nudge)) - offset) * (1 / hop_nudge);
        LeastSquares::Row step = step_to_cancel(offset, slopes, dot(offset, offset) / 4, longest_step);
        bool is_better = false;
        for (int tries = 0; tries < most_tries && !is_better; ++tries) {
            const ThrowLaunch next = limits.changed(launch, step);
            const std::optional<Reflected> next_left = leave(next);
            const double next_hop = hop * (1 + step[hop_unknown]);
            is_better = next_left && norm(offset_after(*next_left, next_hop)) < stalled_share * norm(offset);
            if (is_better) {
                launch = next;
                left = next_left;
                hop = next_hop;
                offset = offset_after(*left, hop);
            }
            for (double& change : step) change /= shortening;
        }
        if (!is_better) break;
    }
    const bool is_met = norm(offset) <= request.within + size * allowed_miss && left->time + hop <= most_time;
    return is_met ? std::optional(launch) : std::nullopt;
}

}  // namespace deadeye::detail
