// The chance of a hit, by integration and not by random sampling, so that it is smooth and repeatable. The flight is
// linearised about the aimed shot, which turns a pellet's direction into a miss. The cone is then cut into spokes, and
// on each a root search finds how far out a pellet still hits.

#include "aim/widened.hpp"
#include "math/traps.hpp"
#include "motion/flight_integrator.hpp"
#include "spread/cone.hpp"

namespace deadeye {
namespace detail {
namespace {

/// How far from the target a pellet passes, per unit of its direction along the muzzle's right and up.
struct Sensitivity {
    Vec3 right, up;
    double distance;  ///< From the muzzle to the target.
};

Sensitivity sensitivity(const GeneralRequest& general, const Shot& shot) {
    const AimRequest& request = general.request;
    const MuzzleAxes<double> axes = careful_axes({shot.direction, -request.flight.gravity}, general.flat);
    const double distance = length(shot.point - shot.muzzle);
    if (shot.time == 0) return {axes.right * distance, axes.up * distance, distance};

    const Dynamics dynamics(request.flight);
    const auto arrival = [&](const Vec3& turn) {
        return FlightIntegrator(dynamics, {{}, shot.velocity + turn * shot.speed}, shot.time).at(shot.time);
    };
    const double when = shot.fire_time + (request.turret ? request.turret->delay : 0) + shot.time;
    // The seconds, and the radians, over which derivatives are taken as finite differences.
    constexpr double moment = 0x1p-16;
    constexpr double turn = 0x1p-10;
    const Target& target = request.target;
    const Vec3 target_velocity = target.path ? (target.path(when + moment) - target.path(when)) / moment
                                             : target.velocity + target.acceleration * when;
    // An error along the line of approach only changes when the pellet passes.
    const Vec3 approach = unit_or(arrival({}).velocity - target_velocity, {});
    const auto miss_along = [&](const Vec3& axis) {
        return project_on_plane(arrival(axis * turn).position - arrival(axis * -turn).position, approach) / (2 * turn);
    };
    return {miss_along(axes.right), miss_along(axes.up), distance};
}

}  // namespace

Result<double> chance_in_general(const GeneralRequest& general, const Shot& shot, const Spread& spread, double radius,
                                 std::uint32_t pellets) {
    DEADEYE_MASK_TRAPS(chance_in_general(general, shot, spread, radius, pellets));
    DEADEYE_TRY(check(general.request));
    DEADEYE_TRY(check(spread, spread.half_angle));
    DEADEYE_TRY(require(is_non_negative(radius), Status::bad_radius));
    // It bounds the work, and is more than a weapon can fire.
    constexpr std::uint32_t most_pellets = 1U << 16U;
    DEADEYE_TRY(require(pellets > 0 && pellets <= most_pellets, Status::bad_pellet));
    if (!shot) return {};
    DEADEYE_TRY(check(Body{shot.point - shot.muzzle, shot.velocity * shot.speed}));
    DEADEYE_TRY(require(is_non_negative(shot.time) && is_non_negative(shot.fire_time), Status::bad_time));

    const Sensitivity per = sensitivity(general, shot);
    if (per.distance <= radius) return {Status::ok, 1};
    const Pattern pattern = spread.pattern;
    const bool flat = general.flat;
    const double wide = cone_extent(pattern, flat, spread.half_angle);
    const double tall = flat ? 0 : cone_extent(pattern, flat, spread.vertical_half_angle.value_or(spread.half_angle));
    // It is above 0 for a pellet that misses.
    const auto clearance = [&](const Xyz<double>& local) {
        return (local.z > 0 ? norm(per.right * local.x + per.up * local.y) : per.distance) - radius;
    };

    double hits = 0;
    if (!is_random_pattern(pattern)) {
        for (std::uint32_t index = 0; index < pellets; ++index) {
            const Vec2 point = pattern_point(spread, index, pellets);
            hits += clearance(cone_direction(pattern, flat, point.x * wide, point.y * tall)) <= 0 ? 1 : 0;
        }
        return {Status::ok, hits / pellets};
    }
    // Along each spoke the pellet moves outwards with its random number, so the number at which it starts to miss is
    // the chance on that spoke. Opposite spokes are alike, and a ring is all or nothing, so it needs more of them.
    constexpr int usual_spokes = 32;
    constexpr int ring_spokes = 512;
    constexpr double root_precision = 1e-9;
    const int spokes_in_3d = pattern == Pattern::ring ? ring_spokes : usual_spokes;
    const int spokes = flat ? 1 : spokes_in_3d;
    for (int spoke = 0; spoke < spokes; ++spoke) {
        const auto at = [&](double outwards) {
            return clearance(random_direction(pattern, flat, wide, tall, outwards, (spoke + 0.5) / (2 * spokes)));
        };
        const CurvePoint centre{0, at(0)};
        const CurvePoint edge{1, at(1)};
        if (edge.y <= 0)
            hits += 1;
        else if (!(centre.y >= 0))
            hits += find_root(at, centre, edge, 0, root_precision);
    }
    return {Status::ok, hits / spokes};
}

}  // namespace detail

using namespace detail;

template <class V>
Result<double> hit_chance(const BasicAimRequest<V>& request, const BasicShot<V>& shot, const Spread& spread,
                          double radius, std::uint32_t pellets) {
    DEADEYE_MASK_TRAPS(hit_chance(request, shot, spread, radius, pellets));
    return chance_in_general(WidenedRequest(request).general(), convert_shot<Vec3>(shot), spread, radius, pellets);
}

#define DEADEYE_INSTANTIATE(V)                                                                                \
    template Result<double> hit_chance(const BasicAimRequest<V>&, const BasicShot<V>&, const Spread&, double, \
                                       std::uint32_t);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE

}  // namespace deadeye
