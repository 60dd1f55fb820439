// Sliding, resting and being stuck.
//
// A projectile that lands on a flat wall too gently to bounce slides along its plane, under Coulomb's friction, and
// feels for the wall after each step. Anywhere else it hops, as high as its tolerance: that needs no special case for
// corners, round walls or steering, but it takes many more casts.

#include "world/contact_solver.hpp"
#include "world/look_ahead.hpp"

namespace deadeye::detail {
namespace {

bool is_same_plane(const Vec3& normal, const Vec3& other) { return dot(normal, other) > 1 - 1e-8; }

/// A body on a plane. Velocities and accelerations are along it.
struct Slide {
    Vec3 velocity;
    Vec3 drive;       ///< The acceleration, but for friction.
    double friction;  ///< What that can take from the speed in a second.

    /// Friction opposes this: the velocity, or else what is about to give it one.
    [[nodiscard]] Vec3 heading() const { return unit_or(velocity, unit_or(drive, {})); }
    [[nodiscard]] Vec3 acceleration() const { return drive - heading() * friction; }

    /// The seconds for which it neither stops, nor turns far, nor leaves a straight line by more than the tolerance.
    [[nodiscard]] double steady_time(double tolerance) const {
        constexpr double largest_turn = 0.125;
        const double speed = norm(velocity);
        const double aside = norm(project_on_plane(drive, heading()));
        const double braking = -dot(acceleration(), heading());
        double time = braking > 0 ? speed / braking : infinity;
        if (aside > 0 && speed > 0) time = min(time, min(sqrt(8 * tolerance / aside), largest_turn * speed / aside));
        return time;
    }
};

}  // namespace

Vec3 ContactSolver::acceleration_at(const Vec3& velocity) const {
    return prepared_.dynamics.force(velocity) - velocity * prepared_.dynamics.decay;
}

/// The first wall within a distance of the projectile, if it were at a place.
Impact ContactSolver::cast_for_wall(const Vec3& from, const Vec3& direction, double distance, double time) const {
    const double rounding = 4096 * relative_rounding * max_norm(from);
    return ChordQuery(*this, {time, 0, from, from + direction * (distance + rounding)}).of_walls_ahead().first();
}

/// After a contact that is too gentle for a bounce. False if it is to hop.
bool ContactSolver::try_to_settle(const Impact& impact, const Rebound& rebound) {
    const bool is_pressed = rebound.least > 0;
    const double speed = norm(rebound.along);
    const double stopped = rebound.grip(rebound.leaving) + 1e-9 * rebound.closing;
    const bool can_lie = is_pressed || (rebound.closing > 0 && impact.surface_velocity == Vec3{});
    std::optional<ObjectKey> leans_on;
    if (can_lie && speed <= stopped && friction_holds(acceleration_at({}), impact.normal, rebound.friction))
        leans_on = 0;
    else if (is_pressed && speed <= stopped + 2 * rebound.least)
        leans_on = wedge_with(impact, rebound);

    // In a groove, a slide on one wall would be stopped by the other at once. Hops get it somewhere.
    if (!leans_on && (!is_pressed || must_hop_ || !can_slide_on(impact) || wall_downhill(impact, rebound)))
        return false;
    state_.header.phase = Phase::sliding;
    state_.body.position = leaving_position(impact);
    const Vec3 jump = project_on_plane(jump_velocity_at(impact), impact.normal);
    state_.body.velocity = impact.surface_velocity + jump + rebound.slowed(0);
    ground_ = impact;
    if (leans_on) come_to_rest(impact, *leans_on);
    return true;
}

/// Hops keep it about this far from the bottom of a groove.
double ContactSolver::groove_reach(const Rebound& rebound) const {
    return 8 * max(type().tolerance, square(rebound.least) / (2 * prepared_.gravity));
}

/// A second wall that is right beside it, the way that it is pulled along the first.
Impact ContactSolver::wall_downhill(const Impact& impact, const Rebound& rebound) const {
    const Vec3 pull = acceleration_at(impact.surface_velocity + rebound.along);
    const Vec3 along = project_on_plane(pull, impact.normal);
    if (friction_holds(pull, impact.normal, 0)) return {};
    return cast_for_wall(state_.body.position + impact.normal * skin(impact), unit_or(along, {}), groove_reach(rebound),
                         time_);
}

/// The wall that keeps a slow projectile from sliding down another, if the two together hold it.
std::optional<ObjectKey> ContactSolver::wedge_with(const Impact& impact, const Rebound& rebound) const {
    const Vec3 pull = acceleration_at({});
    const Vec3 position = state_.body.position + impact.normal * skin(impact);
    const auto stops = [&](const Impact& wall, const Vec3& way_there) {
        return wall && (dot(project_on_plane(pull, wall.normal), way_there) <= 0 ||
                        friction_holds(pull, wall.normal, rebound.friction));
    };

    const Impact other = wall_downhill(impact, rebound);
    if (!stops(other, impact.normal)) return {};
    Vec3 groove = unit_or(cross(impact.normal, other.normal), {});
    if (dot(groove, pull) < 0) groove = -groove;
    if (abs(dot(rebound.along, groove)) > rebound.grip(rebound.leaving) + rebound.least / 2) return {};
    const bool is_held =
        friction_holds(pull, -unit_or(project_on_plane(pull, groove), {}), rebound.friction) ||
        stops(cast_for_wall(position + other.normal * skin(other), groove, groove_reach(rebound), time_), groove);
    return is_held ? std::optional(other.key()) : std::nullopt;
}

bool ContactSolver::can_slide_on(const Impact& impact) const {
    const bool has_plain_flight = prepared_.stepping != Stepping::ticks && prepared_.dynamics.thrust == 0 &&
                                  prepared_.dynamics.max_speed == infinity;
    return has_plain_flight && has_bounces_left(type(), state_.contacts) && impact.is_planar && impact.is_wall() &&
           impact.object && (time_ >= world_.now() || !impact.object->has_moved_lately());
}

/// The wall under the step at a time, if it is in the plane that the step follows.
Impact ContactSolver::ground_at(double time) const {
    const Impact found = cast_for_wall(step_.at(time).position, -ground_.normal, type().tolerance / 8, time);
    return found && is_same_plane(found.normal, ground_.normal) ? found : Impact{};
}

void ContactSolver::slide() {
    // Keeps a long preview's steps about as short as a tick's.
    constexpr double longest = 1. / 32;
    const double tolerance = type().tolerance;
    invalidate_clearance();
    if (!ground_)
        ground_ = cast_for_wall(state_.body.position, unit_or(prepared_.dynamics.gravity, {}), tolerance / 4, time_);

    const Impact ground = ground_;
    const Vec3& normal = ground.normal;
    const Reaction reaction = ground ? reaction_to(ground, EventKind::wall, time_, state_.body) : Reaction{};
    const auto slide_at = [&](const Vec3& velocity) {
        const Vec3 acceleration = acceleration_at(ground.surface_velocity + velocity);
        return Slide{velocity, project_on_plane(acceleration, normal), reaction.friction * -dot(acceleration, normal)};
    };
    const Vec3 relative = state_.body.velocity - ground.surface_velocity;
    const double pull = -dot(acceleration_at(state_.body.velocity), normal);
    const double least = least_rebound(ground);
    if (reaction.kind != ReactionKind::bounce || !can_slide_on(ground) || pull <= 0 ||
        abs(dot(relative, normal)) > least / 8 + 1e-3 * norm(relative)) {
        ground_ = {};
        must_hop_ = true;
        state_.header.phase = Phase::flying;
        return;
    }

    const Slide start = slide_at(project_on_plane(relative, normal));
    const double speed = norm(start.velocity);
    if (speed <= least / 1024 && friction_holds(acceleration_at(ground.surface_velocity), normal, reaction.friction))
        return come_to_rest(ground, 0);

    // It could not fall into a gap that is narrower than itself, or that it is over sooner than a hop.
    const double radius = type().radius;
    const double over_a_gap = max(2 * least / pull, radius / (speed + sqrt(pull * radius) + least));
    const double through_air = 0.1 / (prepared_.dynamics.decay + prepared_.dynamics.drag * speed + 0.1);
    const double steady = min(min(start.steady_time(tolerance), over_a_gap), min(through_air, longest));
    const double stop = min(time_ + max(steady, shortest_step), limit_);
    const double duration = stop - time_;
    const Slide middle = slide_at(start.velocity + start.acceleration() * (duration / 2));
    Vec3 velocity = start.velocity + middle.acceleration() * duration;
    if (dot(velocity, start.heading()) <= 0 || dot(middle.velocity, start.heading()) <= 0) velocity = {};

    const Vec3& carried = ground.surface_velocity;
    const Vec3 move = (carried + (start.velocity + velocity) / 2) * duration;
    state_.body.velocity = carried + start.velocity;
    step_ = {&prepared_,  FlightStep::Curve::cubic,
             time_,       stop,
             state_.body, {state_.body.position + move, carried + velocity}};
    if (check_in_range(step_.to) != Status::ok) return emit(EventKind::expire, {}, true);

    const Impact next_ground = ground_at(stop);
    double supported = time_;
    double unsupported = stop;
    // The edge that it goes over is found by halves.
    for (int halvings = 0;
         !next_ground && halvings < 20 && norm(move) * (unsupported - supported) > tolerance * duration; ++halvings) {
        const double between = (supported + unsupported) / 2;
        (ground_at(between) ? supported : unsupported) = between;
    }
    ground_ = {};
    if (!follow_chord(unsupported)) return;
    ground_ = next_ground;
    must_hop_ = !next_ground;
    if (must_hop_) state_.header.phase = Phase::flying;
}

void ContactSolver::come_to_rest(const Impact& impact, ObjectKey leans_on) {
    const bool is_pressed = least_rebound(impact) > 0;
    jump_velocity_ = jump_velocity_at(impact);
    set_velocity(prepared_, state_, is_pressed ? impact.surface_velocity + jump_velocity_ : Vec3{});
    state_.header.phase = Phase::resting;
    if (is_pressed) state_.contacts.supports = {impact.key(), leans_on == impact.key() ? 0 : leans_on};
    ground_ = {};
    emit(EventKind::rest, impact);
}

/// Where a collider, a mesh or a rig's bone is at a time. In the past it is turned as it is now.
Transform ContactSolver::frame_of(const SceneObject& support, std::uint32_t part, double time) const {
    const TimeSlice slice = scene().clock().slice(time, 0);
    const PosedObject posed(scene(), support, slice);
    if (support.kind != ObjectKind::rig) return {posed.position(), support.collider.rotation};
    part = std::min(part, support.parts.count - 1);
    const Vec3 since =
        scene().parts_at(support, scene().clock().tick()).centre(part) - PosedObject::part(posed.rows(), part).centre;
    const Transform& bone = scene().bone(support, part);
    return {posed.position() + bone.position - since, bone.rotation};
}

void ContactSolver::stick(const Impact& impact) {
    invalidate_clearance();
    emit(EventKind::stick, impact);
    state_.header.phase = Phase::stuck;
    state_.contacts.anchor = {};
    if (impact.is_wall() && !impact.starts_inside) state_.body.position = leaving_position(impact);
    set_velocity(prepared_, state_, impact.surface_velocity);
    state_.contacts.supports = {impact.key(), 0};
    if (!impact.object) return;
    const Transform frame = frame_of(*impact.object, impact.part, time_);
    const auto offset =
        vec_cast<Vec3f>(rotated_by_unit(state_.body.position - frame.position, inverse(frame.rotation)));
    state_.contacts.anchor = {{offset.x, offset.y, offset.z}, impact.part};
}

void ContactSolver::stay() {
    const ContactState& contacts = state_.contacts;
    const SceneObject* const support = scene().find(contacts.supports[0]);
    if (contacts.supports[0] != 0 && !support) {
        invalidate_clearance();
        return wake_up();
    }
    Body to{state_.body.position, {}};
    const bool is_moving = support && support->has_moved_lately();
    if (is_moving) {
        const TimeSlice slice = scene().clock().slice(time_, limit_ - time_);
        const PosedObject posed(scene(), *support, slice);
        to = {state_.body.position + posed.shift(), posed.velocity() + jump_velocity_};
    }
    if (is_moving && state_.header.phase == Phase::stuck) {
        const Vec3 offset{contacts.anchor.offset[0], contacts.anchor.offset[1], contacts.anchor.offset[2]};
        const auto position_at = [&](double time) {
            const Transform frame = frame_of(*support, contacts.anchor.part, time);
            return frame.position + rotated_by_unit(offset, frame.rotation);
        };
        state_.body.position = position_at(time_);
        to.position = position_at(limit_);
    }
    if (check_in_range(to) != Status::ok) return emit(EventKind::expire, {}, true);
    state_.body.velocity = to.velocity;
    step_ = {&prepared_, FlightStep::Curve::line, time_, limit_, state_.body, to};

    const bool was_armed = is_armed();
    const std::uint32_t events_before = sequence_;
    const bool is_undisturbed = follow_chord(limit_) && sequence_ == events_before && was_armed == is_armed();
    const SceneObject* const leans_on = scene().find(contacts.supports[1]);
    const bool is_still = is_undisturbed && !is_moving && !(leans_on && leans_on->has_moved_lately());
    clear_until_ = is_still && step_.start >= world_.now()
                       ? next_deadline(prepared_, state_.launched, state_.expiry, time_)
                       : among_walls;
    if (!support && world_.settings.level && state_.header.phase == Phase::resting)
        clear_until_ = min(clear_until_, next_level_probe(state_, time_) - time_slack);
}

}  // namespace deadeye::detail
