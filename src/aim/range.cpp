// The longest shot. Under drag, wind or ticks the best elevation has no formula, so elevations are scanned and the best
// is refined by golden-section search. Each shot's landing is a root of its height.

#include "aim/problem.hpp"
#include "math/traps.hpp"
#include "motion/flight_integrator.hpp"

namespace deadeye {
namespace detail {
namespace {

/// Where a shot comes down through the plane. If it never does, the distance is minus infinity.
Range landing(const Dynamics& dynamics, const RangeRequest& request, const Vec3& up, const Vec3& heading,
              double elevation) {
    const auto [sin, cos] = sincos(elevation);
    const Vec3 direction = heading * cos + up * sin;
    const auto body_at = [&](double time) {
        return FlightIntegrator(dynamics, {{}, direction * request.speed}, time).at(time);
    };
    const auto height = [&](double time) { return dot(body_at(time).position, up) - request.height; };
    const auto climb = [&](double time) { return dot(body_at(time).velocity, up); };

    // Shares of the time. The path is flat at its top, so that needs less precision than the landing.
    constexpr double top_precision = 1e-9;
    constexpr double landing_precision = 1e-13;
    // A time that is well short of the landing is doubled until the shot is falling and below the plane.
    const double gravity = norm(dynamics.gravity);
    double late = min((request.speed / gravity + sqrt(abs(request.height) / gravity)) / 4, longest_horizon);
    while (late > 0 && late < longest_horizon && (climb(late) > 0 || height(late) > 0))
        late = min(2 * late, longest_horizon);
    const bool has_top = climb(0) > 0 && climb(late) <= 0;
    const double top = has_top ? find_root(climb, {0, climb(0)}, {late, climb(late)}, 0, top_precision) : 0;
    if (!(height(top) >= 0 && height(late) <= 0)) return {-infinity};
    const double time =
        height(top) == 0 ? top : find_root(height, {top, height(top)}, {late, height(late)}, 0, landing_precision);
    return {dot(body_at(time).position, heading), time, direction};
}

Result<Range> farthest(const RangeRequest& request) {
    DEADEYE_TRY(require(is_non_negative(request.speed), Status::bad_speed));
    DEADEYE_TRY(check(request.flight));
    DEADEYE_TRY(require(request.flight.gravity != Vec3{}, Status::bad_goal));
    DEADEYE_TRY(require(is_finite(request.height), Status::bad_position));
    const Vec3 up = -unit_or(request.flight.gravity, {});
    const Vec3 heading = unit_or(project_on_plane(request.heading, up), {});
    DEADEYE_TRY(require(heading != Vec3{}, Status::bad_direction));

    const Dynamics dynamics(request.flight);
    const auto shortness = [&](double elevation) {
        return -landing(dynamics, request, up, heading, elevation).distance;
    };
    // A high plane is reached by steep shots only, so look over all elevations before closing in.
    // The scan goes from 45 degrees down to straight up.
    constexpr double spacing = pi / 16;
    constexpr int lowest = -4;
    constexpr int highest = 8;
    CurvePoint best{0, infinity};
    for (int i = lowest; i <= highest; ++i) {
        if (const double y = shortness(i * spacing); y < best.y) best = {i * spacing, y};
    }
    if (best.y == infinity) return {Status::unreachable};
    // Where no shot lands, a steep slope leads back to the best so far.
    constexpr double beyond_any_range = 1e300;
    const auto guided = [&](double elevation) {
        return min(shortness(elevation), beyond_any_range * (1 + abs(elevation - best.x)));
    };
    // The range is flat at its best, so it is then right to about the square of this.
    constexpr double precision = 1e-7;
    const CurvePoint refined = find_minimum(guided, best.x - spacing, min(best.x + spacing, pi / 2), precision);
    return {Status::ok, landing(dynamics, request, up, heading, refined.y < best.y ? refined.x : best.x)};
}

}  // namespace
}  // namespace detail

using namespace detail;

template <class V>
Result<BasicRange<V>> max_range(const BasicRangeRequest<V>& request) {
    DEADEYE_MASK_TRAPS(max_range(request));
    const Result<Range> range =
        farthest({request.speed, widen(request.flight), widen(request.heading), request.height});
    return {range.status, {range->distance, range->time, vec_cast<V>(range->direction)}};
}

#define DEADEYE_INSTANTIATE(V) template Result<BasicRange<V>> max_range(const BasicRangeRequest<V>&);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE

}  // namespace deadeye
