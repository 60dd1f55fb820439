#include "world/flight_step.hpp"

#include "scene/posed_object.hpp"
#include "world/step_kernel.hpp"

namespace deadeye::detail {
namespace {

/// Returns the homing target as it is at a time, which may be in the past for a projectile that is catching up.
GoalLanes<double> goal_of(const WorldCore& world, const ProjectileState& state, double time) {
    const PreparedType& prepared = world.types[state.header.type];
    const SceneObject* const target = prepared.homes() ? world.scene.find(state.homing_target) : nullptr;
    if (!target) return {.size = jobs::no_goal};
    const double size = homing_size(*target, prepared);
    if (time >= world.now())
        return {splat<double>(target->centre()), splat<double>(target->collider.velocity), world.now(), size};
    const TimeSlice slice = world.scene.clock().slice(time, world.scene.clock().next_boundary(time) - time);
    const PosedObject then(world.scene, *target, slice);
    return {splat<double>(then.position() + target->offset), splat<double>(then.velocity()), time, size};
}

FlightStep own_tick_step(const WorldCore& world, ProjectileState& state, double time, double limit) {
    const PreparedType& prepared = world.types[state.header.type];
    FlyingLanes<double> lanes{lanes_of(state.body), splat<double>(state.own_clock.pending), 1.0 * state.own_clock.ticks,
                              state.launched};
    const double stop = StepIntegrator<double>(prepared).own_tick_step(lanes, goal_of(world, state, time), time, limit);
    const Body to = body_of(lanes.body);
    state.own_clock = {static_cast<std::uint32_t>(min(lanes.ticks, most_own_ticks)), vec_cast<Vec3f>(lanes.pending)};
    return {&prepared, FlightStep::Curve::line, time, stop, {state.body.position, to.velocity}, to};
}

FlightStep smooth_step(const PreparedType& prepared, const Body& body, double time, double limit) {
    BodyLanes<double> lanes = lanes_of(body);
    const double stop = StepIntegrator<double>(prepared).smooth_step(lanes, time, limit);
    const Body from{body.position, prepared.dynamics.capped(body.velocity)};
    return {&prepared, FlightStep::Curve::cubic, time, stop, from, body_of(lanes)};
}

Body in_closed_form(const PreparedType& prepared, const Body& body, double duration) {
    assert(prepared.stepping == Stepping::parabola || prepared.stepping == Stepping::damped);
    const StepIntegrator<double> integrator(prepared);
    if (prepared.stepping == Stepping::parabola) return body_of(integrator.along_parabola(lanes_of(body), duration));
    return body_of(integrator.by_response(lanes_of(body), prepared.dynamics.linear_response(duration)));
}

}  // namespace

Body FlightStep::at(double time) const {
    if (time <= start) return from;
    if (time >= stop) return to;
    if (curve == Curve::parabola || curve == Curve::damped) return in_closed_form(*prepared, from, time - start);
    const double share = (time - start) / duration();
    const Vec3 move = to.position - from.position;
    if (curve == Curve::line) return {from.position + move * share, from.velocity};

    const Vec3 leaving = from.velocity * duration() - move;
    const Vec3 arriving = to.velocity * duration() - move;
    const double left = 1 - share;
    // The velocity leaves out the cubic's own term, which far from the origin is mostly rounding.
    return {from.position + (move * share + (leaving * left - arriving * share) * (share * left)),
            from.velocity + (to.velocity - from.velocity) * share};
}

double FlightStep::max_acceleration() const {
    if (curve == Curve::line || duration() == 0) return 0;
    if (curve == Curve::parabola) return prepared->gravity;
    if (curve == Curve::damped) return norm(prepared->dynamics.gravity - from.velocity * prepared->dynamics.decay);
    // A cubic's acceleration changes evenly, so it is largest at an end.
    const Vec3 change = to.velocity - from.velocity;
    const Vec3 uneven = ((to.position - from.position) / duration() - (from.velocity + to.velocity) / 2) * 6;
    return sqrt(dot(change, change) + 2 * abs(dot(change, uneven)) + dot(uneven, uneven)) / duration();
}

double FlightStep::max_lateral_acceleration() const {
    const Vec3 move = to.position - from.position;
    const double whole = max_acceleration();
    const bool keeps_going = dot(from.velocity, move) > 0 && dot(to.velocity, move) > 0;
    if (whole == 0 || curve != Curve::cubic || !keeps_going) return whole;
    const Vec3 heading = unit_or(move, {});
    const Vec3 leaving = project_on_plane(from.velocity, heading);
    const Vec3 arriving = project_on_plane(to.velocity, heading);
    return 2 * max(norm(leaving * 2 + arriving), norm(leaving + arriving * 2)) / duration();
}

std::uint32_t FlightStep::chord_count(double acceleration) const {
    const double sag = acceleration * square(duration()) / 8;
    if (!(sag >= prepared->type.tolerance)) return 1;
    return static_cast<std::uint32_t>(min(sqrt(sag / prepared->type.tolerance), duration() / shortest_step)) + 1;
}

FlightStep take_step(const WorldCore& world, ProjectileState& state, double time, double limit) {
    const PreparedType& prepared = world.types[state.header.type];
    const auto step_of_type = [&]() -> FlightStep {
        if (prepared.stepping == Stepping::ticks) return own_tick_step(world, state, time, limit);
        if (prepared.stepping == Stepping::smooth) return smooth_step(prepared, state.body, time, limit);
        const auto curve =
            prepared.stepping == Stepping::damped ? FlightStep::Curve::damped : FlightStep::Curve::parabola;
        return {&prepared, curve, time, limit, state.body, in_closed_form(prepared, state.body, limit - time)};
    };
    const FlightStep step = step_of_type();
    state.body = step.to;
    return step;
}

void set_velocity(const PreparedType& prepared, MutableState& state, const Vec3& velocity) {
    state.body.velocity = velocity;
    state.own_clock.pending = {};
    if (!prepared.has_speed_curve() || state.own_clock.ticks == 0) return;
    // The next tick starts from the velocity that the curve has scaled to this one. During a pause in the curve there
    // is no such velocity, and dividing by the factor would make a huge one.
    constexpr double least_factor = 1e-6;
    const double age = (state.own_clock.ticks - 1) / prepared.type.flight.tick_rate;
    if (const double factor = Steering<double>(prepared).mean_factor(age); factor > least_factor)
        state.own_clock.pending = vec_cast<Vec3f>(velocity * (1 / factor - 1));
}

void set_own_clock(const PreparedType& prepared, ProjectileState& state, double time) {
    if (prepared.stepping != Stepping::ticks) return;
    const double begun = round_up((time - (state.launched + time_slack)) * prepared.type.flight.tick_rate);
    state.own_clock.ticks = static_cast<std::uint32_t>(std::clamp(begun, 0.0, most_own_ticks));
}

void resume_flight(const WorldCore& world, ProjectileState& state, double time) {
    if (state.header.phase == ProjectilePhase::resuming) state.contacts.supports = {};
    const bool was_stuck = state.header.phase == ProjectilePhase::stuck;
    if (was_stuck) state.contacts.pierced = {};
    // It may still be in a target that it was stuck to. And if it is catching up, what has been removed is still there.
    if (const ObjectKey key = state.contacts.supports.base; key != no_object) {
        const SceneObject* const support = world.scene.find(key);
        const bool may_be_inside = support ? was_stuck && !support->collider.wall : time < world.now();
        if (may_be_inside) state.contacts.pierced.remember(key, infinity);
    }
    // Its own ticks went by unused while it was held.
    if (state.header.is_held()) set_own_clock(world.types[state.header.type], state, time);
    state.contacts.supports = {};
    state.header.phase = ProjectilePhase::flying;
}

}  // namespace deadeye::detail
