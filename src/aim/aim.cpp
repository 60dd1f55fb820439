// The public aiming calls. A straight shot or a parabola with nothing else asked of it is tried on the arc kernel
// first. Whatever that cannot vouch for goes to general.cpp.

#include "deadeye/aim.hpp"

#include "aim/arc_batch_kernel.hpp"
#include "aim/mount.hpp"
#include "aim/widened.hpp"
#include "math/simd/dispatch.hpp"
#include "math/traps.hpp"

namespace deadeye {
namespace detail {
namespace {

/// Whether the arc kernel applies. It finds bad vectors by itself, but never reads the rest, so that is checked here.
template <class V>
DEADEYE_INLINE bool suits_kernel(const BasicFlight<V>& flight, Arc arc) {
    return !has_ticks(flight.engine) && flight.damping == 0 && flight.drag == 0 && flight.max_speed == infinity &&
           flight.thrust == 0 && is_finite(flight.wind) && within(flight.tick_rate, DBL_MIN, max_tick_rate) &&
           flight.substeps >= 1 && flight.substeps <= max_substeps && is_up_to(arc, Arc::high);
}

template <class V, class T = ScalarOf<V>>
DEADEYE_INLINE ArcInputs<T> inputs_of(const BasicAimRequest<V>& request) {
    return {splat<T>(request.shooter.position),    splat<T>(request.shooter.velocity) * request.inherit,
            splat<T>(request.target.position),     splat<T>(request.target.velocity),
            splat<T>(request.target.acceleration), request.speed};
}

/// Out of line it has the registers to itself. Inlined, GCC spills values that the next operation waits for.
template <class T>
DEADEYE_NOINLINE T first_root(T c0, T c1, T c2, T c3, T c4) {
    RootSearch<T> search;
    search.start({c0, c1, c2, c3, c4}, /*wanted=*/true);
    search.step();
    search.step();
    return search.finish();
}

template <class T>
DEADEYE_INLINE ArcSolution<T> closest_arc(const RelativeMotion<T>& relative, T max_time) {
    ClosestSearch<T> search;
    search.start(relative);
    search.step(relative.speed);
    search.step(relative.speed);
    return search.finish(relative, max_time);
}

template <class V>
DEADEYE_NOINLINE BasicShot<V> aim_carefully(const BasicAimRequest<V>& request) {
    return convert_shot<V>(aim_in_general(WidenedRequest(request).general()));
}

}  // namespace

Result<Vec3> turn_turret_in_general(const Turret& turret, const Vec3& towards, double seconds, const Vec3& gravity,
                                    bool flat) {
    DEADEYE_MASK_TRAPS(turn_turret_in_general(turret, towards, seconds, gravity, flat));
    DEADEYE_TRY(check(turret));
    DEADEYE_TRY(require(is_finite(gravity), Status::bad_gravity));
    DEADEYE_TRY(require(is_finite(towards) && towards != Vec3{}, Status::bad_direction));
    DEADEYE_TRY(require(is_non_negative(seconds), Status::bad_time));
    return {Status::ok, Mount(&turret, gravity, flat).swung_towards(unit_or(towards, {}), seconds)};
}

}  // namespace detail

using namespace detail;

template <class T>
void jobs::AimJob<T>::solve_alone(std::size_t i) const {
    assert(i < batch.status.size());
    auto shot = aim<BasicVec3<T>>({.shooter = {shooter[i], shooter_velocity[i]},
                                   .target = {target[i], target_velocity[i], target_acceleration[i]},
                                   .speed = speed[i],
                                   .flight = batch.flight,
                                   .inherit = batch.inherit,
                                   .arc = batch.arc,
                                   .max_time = batch.max_time});
    batch.status[i] = shot.status;
    if (!batch.time.empty()) batch.time[i] = shot.time;
    store(batch.point, i, splat<T>(shot.point));
    store(batch.direction, i, splat<T>(shot.direction));
    store(batch.velocity, i, splat<T>(shot.velocity));
}

template struct jobs::AimJob<float>;
template struct jobs::AimJob<double>;

template <class V>
BasicShot<V> aim(const BasicAimRequest<V>& request) {
    DEADEYE_MASK_TRAPS(aim(request));
    using T = ScalarOf<V>;
    const bool plain = !request.target.path && !request.turret && !request.line_of_fire &&
                       request.goal.kind == GoalKind::fixed_speed && request.tolerance == 0;
    if (!plain || !suits_kernel(request.flight, request.arc)) return aim_carefully(request);

    const bool high = request.arc == Arc::high;
    ArcEquation<T> equation(inputs_of(request).relative(splat<T>(request.flight.gravity)), high);
    const auto [c0, c1, c2, c3, c4] = equation.quartic;
    const T root = equation.curved ? first_root(c0, c1, c2, c3, c4) : 0;

    ArcInputs<T> inputs = inputs_of(request);
    RelativeMotion<T> relative = inputs.relative(splat<T>(request.flight.gravity));
    const auto max_time = static_cast<T>(request.max_time);
    const bool reachable = root > 0 || !equation.slower;
    ArcSolution<T> answer =
        reachable ? meeting_arc(relative, equation.curved, root, high, max_time) : closest_arc(relative, max_time);
    if (!answer.found) return aim_carefully(request);
    return {.status = require(reachable, Status::unreachable),
            .time = answer.time,
            .point = vec_cast<V>(inputs.target_at(answer.time)),
            .direction = vec_cast<V>(answer.direction),
            .velocity = vec_cast<V>(answer.direction * inputs.speed + inputs.inherited),
            .muzzle = request.shooter.position,
            .speed = request.speed,
            .miss = answer.miss};
}

template <class V>
Written<BasicShot<V>> aim_all(const BasicAimRequest<V>& request, std::type_identity_t<std::span<BasicShot<V>>> shots) {
    DEADEYE_MASK_TRAPS(aim_all(request, shots));
    DEADEYE_TRY(require(!shots.empty(), Status::bad_length));
    std::size_t count = 0;
    const Result<std::size_t> found = aim_all_in_general(WidenedRequest(request).general(), [&](const Shot& shot) {
        assert(count < shots.size());
        shots[count] = convert_shot<V>(shot);
        ++count;
        return count < shots.size();
    });
    DEADEYE_TRY(found.status);
    return written(shots, count);
}

template <class V>
Result<V> turn_turret(const BasicTurret<V>& turret, const V& towards, double seconds, const V& gravity) {
    DEADEYE_MASK_TRAPS(turn_turret(turret, towards, seconds, gravity));
    const Result<Vec3> turned =
        turn_turret_in_general(widen(turret), widen(towards), seconds, widen(gravity), V::dimensions == 2);
    return {turned.status, vec_cast<V>(*turned)};
}

template <class T>
Status aim_batch(const AimBatch<T>& batch) {
    DEADEYE_MASK_TRAPS(aim_batch(batch));
    DEADEYE_TRY(check_lengths(batch.status.size(), batch.shooter, batch.shooter_velocity, batch.target,
                              batch.target_velocity, batch.target_acceleration, batch.speed, batch.time, batch.point,
                              batch.direction, batch.velocity));
    DEADEYE_TRY(check(AimRequest{
        .flight = widen(batch.flight), .inherit = batch.inherit, .arc = batch.arc, .max_time = batch.max_time}));
    DEADEYE_TRY(require(is_supported(batch.simd), Status::unsupported_simd));
    jobs::AimJob<T> job{.batch = batch,
                        .shooter = Column3(batch.shooter),
                        .shooter_velocity = Column3(batch.shooter_velocity),
                        .target = Column3(batch.target),
                        .target_velocity = Column3(batch.target_velocity),
                        .target_acceleration = Column3(batch.target_acceleration),
                        .speed = Column(batch.speed)};
    if (suits_kernel(batch.flight, batch.arc)) return dispatch(batch.simd, job);
    for (std::size_t i = 0; i < batch.status.size(); ++i) job.solve_alone(i);
    return Status::ok;
}

#define DEADEYE_INSTANTIATE(V)                                                         \
    template BasicShot<V> aim(const BasicAimRequest<V>&);                              \
    template Result<V> turn_turret(const BasicTurret<V>&, const V&, double, const V&); \
    template Written<BasicShot<V>> aim_all(const BasicAimRequest<V>&, std::span<BasicShot<V>>);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE
template Status aim_batch(const AimBatch<float>&);
template Status aim_batch(const AimBatch<double>&);

}  // namespace deadeye
