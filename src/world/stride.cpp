#include "world/stride.hpp"

#include "scene/stance.hpp"
#include "world/stride_kernel.hpp"

namespace deadeye::detail {
namespace {

GoalLanes<double> goal_of(const WorldCore& world, const ProjectileState& state, double time) {
    const PreparedType& prepared = world.types[state.stage.type];
    const SceneObject* const target = prepared.homes() ? world.scene.find(state.homing_target) : nullptr;
    if (!target) return {.size = -1};
    const double size = homing_size(*target, prepared);
    if (time >= world.now())
        return {splat<double>(target->centre()), splat<double>(target->collider.velocity), world.now(), size};
    const Moment moment = world.scene.clock().moment(time, world.scene.clock().next_boundary(time) - time);
    const Stance then(world.scene, *target, moment);
    return {splat<double>(then.position() + target->offset), splat<double>(then.velocity()), time, size};
}

Stride tick_stride(const WorldCore& world, ProjectileState& state, double time, double limit) {
    const PreparedType& prepared = world.types[state.stage.type];
    FlyingLanes<double> lanes{lanes_of(state.body), splat<double>(state.cadence.pending), 1.0 * state.cadence.ticks,
                              state.launched};
    const double stop = Strider<double>(prepared).tick_stride(lanes, goal_of(world, state, time), time, limit);
    const Body to = body_of(lanes.body);
    state.cadence = {static_cast<std::uint32_t>(min(lanes.ticks, most_own_ticks)), vec_cast<Vec3f>(lanes.pending)};
    return {&prepared, Stride::Curve::line, time, stop, {state.body.position, to.velocity}, to};
}

Stride smooth_stride(const PreparedType& prepared, const Body& body, double time, double limit) {
    BodyLanes<double> lanes = lanes_of(body);
    const double stop = Strider<double>(prepared).smooth_stride(lanes, time, limit);
    const Body from{body.position, prepared.dynamics.capped(body.velocity)};
    return {&prepared, Stride::Curve::cubic, time, stop, from, body_of(lanes)};
}

Body in_closed_form(const PreparedType& prepared, const Body& body, double duration) {
    const Strider<double> strider(prepared);
    if (prepared.stepping == Stepping::parabola) return body_of(strider.along_parabola(lanes_of(body), duration));
    return body_of(strider.by_response(lanes_of(body), prepared.dynamics.linear_response(duration)));
}

}  // namespace

Body Stride::at(double time) const {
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

double Stride::bend() const {
    if (curve == Curve::line || duration() == 0) return 0;
    if (curve == Curve::parabola) return prepared->gravity;
    if (curve == Curve::damped) return norm(prepared->dynamics.gravity - from.velocity * prepared->dynamics.decay);
    // A cubic's acceleration changes evenly, so it is largest at an end.
    const Vec3 change = to.velocity - from.velocity;
    const Vec3 uneven = ((to.position - from.position) / duration() - (from.velocity + to.velocity) / 2) * 6;
    return sqrt(dot(change, change) + 2 * abs(dot(change, uneven)) + dot(uneven, uneven)) / duration();
}

double Stride::bend_across() const {
    const Vec3 move = to.position - from.position;
    const double whole = bend();
    const bool keeps_going = dot(from.velocity, move) > 0 && dot(to.velocity, move) > 0;
    if (whole == 0 || curve != Curve::cubic || !keeps_going) return whole;
    const Vec3 heading = unit_or(move, {});
    const Vec3 leaving = project_on_plane(from.velocity, heading);
    const Vec3 arriving = project_on_plane(to.velocity, heading);
    return 2 * max(norm(leaving * 2 + arriving), norm(leaving + arriving * 2)) / duration();
}

std::uint32_t Stride::chord_count(double bend) const {
    const double sag = bend * square(duration()) / 8;
    if (!(sag >= prepared->type.tolerance)) return 1;
    return static_cast<std::uint32_t>(min(sqrt(sag / prepared->type.tolerance), duration() / shortest_step)) + 1;
}

Stride take_stride(const WorldCore& world, ProjectileState& state, double time, double limit) {
    const PreparedType& prepared = world.types[state.stage.type];
    const auto stride_of_type = [&]() -> Stride {
        if (prepared.stepping == Stepping::ticks) return tick_stride(world, state, time, limit);
        if (prepared.stepping == Stepping::smooth) return smooth_stride(prepared, state.body, time, limit);
        const auto curve = prepared.stepping == Stepping::damped ? Stride::Curve::damped : Stride::Curve::parabola;
        return {&prepared, curve, time, limit, state.body, in_closed_form(prepared, state.body, limit - time)};
    };
    const Stride stride = stride_of_type();
    state.body = stride.to;
    return stride;
}

void set_velocity(const PreparedType& prepared, Changeable& state, const Vec3& velocity) {
    state.body.velocity = velocity;
    state.cadence.pending = {};
    if (!prepared.has_speed_curve() || state.cadence.ticks == 0) return;
    // The next tick starts from the velocity that the curve has scaled to this one.
    constexpr double least_factor = 1e-6;
    const double age = (state.cadence.ticks - 1) / prepared.type.flight.tick_rate;
    if (const double factor = Steering<double>(prepared).mean_factor(age); factor > least_factor)
        state.cadence.pending = vec_cast<Vec3f>(velocity * (1 / factor - 1));
}

void set_loose(const WorldCore& world, ProjectileState& state, double time) {
    const bool was_stuck = state.stage.phase == ProjectilePhase::stuck;
    if (was_stuck) state.progress.pierced = {};
    // It may still be in a target that it was stuck to. And if it is catching up, what has been removed is still there.
    if (const Tag tag = state.progress.supports[0]; tag != 0) {
        const SceneObject* const support = world.scene.find(tag);
        if (support ? was_stuck && !support->collider.wall : time < world.now())
            state.progress.pierced.remember(tag, infinity);
    }
    // Its own ticks went by unused while it was held.
    if (const PreparedType& prepared = world.types[state.stage.type];
        prepared.stepping == Stepping::ticks && state.stage.is_held()) {
        const double begun = round_up((time - (state.launched + time_slack)) * prepared.type.flight.tick_rate);
        state.cadence.ticks = static_cast<std::uint32_t>(std::clamp(begun, 0.0, most_own_ticks));
    }
    state.progress.supports = {};
    state.stage.phase = ProjectilePhase::flying;
}

}  // namespace deadeye::detail
