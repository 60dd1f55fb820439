// Meeting a wall, and bouncing off it.
//
// A chord finds the wall, and the contact is then moved onto the flight's true curve. A bounce is an impulse, with
// restitution along the normal and Coulomb friction across it. It leaves from a point just off the surface, so that the
// next chord starts on the right side.

#include "scene/box_edges.hpp"
#include "world/contact_solver.hpp"

namespace deadeye::detail {

/// Moves the projectile to a contact and reacts to it. This also serves for a target that it bounces off.
void ContactSolver::meet_wall(const Impact& impact) {
    invalidate_clearance();
    if (state_.header.phase == Phase::resting) wake_up();
    if (step_.curve != FlightStep::Curve::line && !impact.starts_inside) {
        if (!arrive_on_curve(impact)) return;
    } else {
        state_.body = {chord_.at(impact.fraction), start_velocity_};
        time_ = chord_.time_at(impact.fraction);
    }
    if (impact.is_wall())
        react_to_wall(impact);
    else
        meet_target(impact);
}

/// Moves the projectile to where its curve goes in through the contact's plane. The chord only stands in for the curve,
/// and bounces would compound its error and come to depend on the tick rate. Returns false if the projectile is not
/// there yet.
bool ContactSolver::arrive_on_curve(const Impact& impact) {
    const Vec3& normal = impact.normal;
    const double tolerance = type().tolerance;
    const double reached = chord_.duration * impact.fraction;
    const double speed = norm(start_velocity_);
    const Vec3 on_chord = chord_.at(impact.fraction);
    const Vec3 plane_start = on_chord - impact.surface_velocity * reached;
    const auto curve_at = [&](double elapsed) { return step_.at(chord_.start + elapsed); };

    // Its height above the plane is taken as a quadratic in the time since the chord's start.
    const double half_acceleration =
        dot(chord_.move() - start_velocity_ * chord_.duration, normal) / square(chord_.duration);
    const double rate = dot(start_velocity_ - impact.surface_velocity, normal);
    const double height = max(dot(chord_.from - plane_start, normal), 0.0);
    double elapsed = reached;
    // A round wall is close to its tangent plane only within a few tolerances of the chord's contact.
    constexpr double round_wall_tolerances = 8;
    for (const double root : quadratic_roots(half_acceleration, rate, height)) {
        const bool is_near =
            impact.is_planar || abs(root - elapsed) * speed < round_wall_tolerances * tolerance || impact.fraction == 0;
        if (within(root, time_ - chord_.start, chord_.duration) && rate + 2 * half_acceleration * root <= 0 && is_near)
            elapsed = root;
    }

    if ((elapsed - reached) * speed > tolerance &&
        is_way_clear(curve_at(reached).position, reached, Barriers::meshes_and_boxes)) {
        --contact_budget_;
        if (contact_budget_ > 0) {
            // The curve is still clear of this wall, and may meet something else first. So another step flies up to it.
            state_.body = {curve_at(reached).position, exact_velocity_at(chord_.start + reached)};
            time_ = chord_.start + reached;
            approach_end_ = chord_.start + elapsed - tolerance / speed / 2;
            return false;
        }
    }

    const Vec3 on_curve = curve_at(elapsed).position;
    const Vec3 on_plane = on_curve - normal * dot(on_curve - plane_start - impact.surface_velocity * elapsed, normal);
    // If another wall is in the way of the point on the curve, the chord's contact has to do.
    const bool can_get_there = max_norm(on_plane - on_chord) <= skin(impact) / 4 ||
                               is_way_clear(on_plane + normal * skin(impact), elapsed, Barriers::meshes_and_boxes);
    if (!can_get_there) elapsed = reached;
    state_.body = {can_get_there ? on_plane : on_chord, exact_velocity_at(chord_.start + elapsed)};
    time_ = chord_.start + elapsed;
    return true;
}

/// Returns the velocity to fly on with from within the step. A cubic step only interpolates between the velocities at
/// its ends, and that error would grow with the tick's length, so this integrates up to the time instead. A slide's
/// step is no flight, and its velocity does change evenly.
Vec3 ContactSolver::exact_velocity_at(double time) const {
    const bool is_within_step = time > step_.start && time < step_.stop;
    const bool is_cubic_flight = step_.curve == FlightStep::Curve::cubic && state_.header.phase != Phase::sliding;
    if (!is_cubic_flight || !is_within_step) return step_.at(time).velocity;
    ProjectileState flown = state_;
    flown.body = step_.from;
    return take_step(world_, flown, step_.start, time).to.velocity;
}

void ContactSolver::react_to_wall(Impact impact) {
    assert(impact.is_wall());
    Reaction reaction = reaction_to(impact, EventKind::wall, time_, state_.body);
    if (reaction.kind == ReactionKind::pass) {
        if (penetrate(impact)) return;
        // What kept it out may be another material, which is flush with this one.
        reaction = reaction_to(impact, EventKind::wall, time_, state_.body);
    }
    // A rule that ignores the wall here has just accepted it on the chord, a tiny distance away, and that answer
    // stands.
    if (reaction.kind == ReactionKind::pass || reaction.kind == ReactionKind::ignore)
        reaction.kind = reaction_when_blocked(reaction_input(impact, state_.body.velocity));

    if (reaction.kind == ReactionKind::stick) return stick(impact);
    if (reaction.kind == ReactionKind::bounce && !impact.starts_inside) return bounce(impact, reaction);
    // One that was launched or put inside a wall stops there. One that a wall has closed over is pushed out.
    const bool was_run_over = impact.starts_inside && state_.header.phase != Phase::waiting && !is_hitscan_ &&
                              (impact.object->has_moved_lately() || state_.body.velocity == Vec3{});
    if (reaction.kind == ReactionKind::bounce && was_run_over) return depenetrate(impact, reaction);
    emit_final(EventKind::wall, impact);
}

/// Returns the speed of the lowest bounce: one that is as high as the tolerance, or that lasts a few ticks of its own.
double ContactSolver::least_rebound(const Impact& impact) const {
    if (is_hitscan_) return 0;
    const double pull = max(-dot(prepared_.dynamics.gravity, impact.normal), 0.0);
    // At this speed a hop lasts three of its own ticks, so it does leave the wall between two of them.
    constexpr double ticks_of_falling = 1.5;
    const double for_ticks = prepared_.stepping == Stepping::ticks
                                 ? min(ticks_of_falling * pull / type().flight.tick_rate, largest_size)
                                 : 0;
    // A wall that moves by jumps is up to a tick behind, and must not shake it for ever.
    const double for_jumps = jump_velocity_at(impact) != Vec3{} ? pull * scene().clock().last_tick_length() : 0;
    return max(sqrt(2 * pull * type().tolerance), max(for_ticks, for_jumps));
}

void ContactSolver::bounce(const Impact& impact, const Reaction& reaction) {
    invalidate_clearance();
    if (state_.header.is_held()) wake_up();
    ContactState& contacts = state_.contacts;
    // A wall that has jumped is taken to be moving on at that speed, but it stands still until the next tick. So the
    // projectile must not follow it as it draws back, or it would go in.
    Vec3 jump = jump_velocity_at(impact);
    Rebound rebound = rebound_of(state_.body.velocity - impact.surface_velocity - jump, impact.normal, reaction,
                                 least_rebound(impact));
    if (rebound.leaving + dot(jump, impact.normal) < rebound.least) {
        rebound.leaving = rebound.least;
        jump = project_on_plane(jump, impact.normal);
    }
    // Friction or drag keeps bringing it back to a wall that pushes it, so those bounces need a least speed too.
    if (!is_hitscan_ && dot(impact.surface_velocity, impact.normal) > 0) {
        const double holding_back = norm(acceleration_at(impact.surface_velocity));
        rebound.leaving = max(rebound.leaving, sqrt(holding_back * type().tolerance / 2));
    }
    const bool is_ricochet = is_hitscan_ || (type().ricochet_angle > 0 && !has_bounces_left(type(), contacts));
    const bool may_settle = !is_ricochet;
    // A touch is no event if it is about as light as a hop, on this wall or on a floor beside it.
    const bool is_light = (rebound.is_low() && rebound.closing <= 2 * rebound.least) ||
                          square(rebound.closing) < 2 * prepared_.gravity * type().tolerance;
    if (!may_settle || !is_light || contacts.bounce_count == 0) {
        const bool is_spent =
            is_hitscan_ && (contact_budget_ < 1 || (rebound.leaving == 0 && rebound.slowed(0) == Vec3{}));
        if (is_spent) return emit_final(impact.is_wall() ? EventKind::wall : EventKind::hit, impact);
        emit(EventKind::bounce, impact);
        if (contacts.bounce_count < no_limit) ++contacts.bounce_count;
        contacts.pierced = {};
    }
    state_.header.phase = Phase::flying;
    --contact_budget_;
    if (contact_budget_ < 0 && !is_hitscan_) return stop_trapped(impact);
    if (may_settle && rebound.is_low() && try_to_settle(impact, rebound)) return;

    must_hop_ = false;
    state_.body.position = leaving_position(impact);
    const Vec3 unscaled = state_.body.velocity + widen(state_.own_clock.pending);
    set_velocity(prepared_, state_,
                 impact.surface_velocity + jump + impact.normal * rebound.leaving + rebound.slowed(rebound.leaving));
    if (prepared_.has_speed_curve()) reflect_pending_velocity(unscaled, impact, reaction);
}

/// Stops a projectile that has bounced too often. With no gravity to move it again, it rests there.
void ContactSolver::stop_trapped(const Impact& impact) {
    state_.body.position = leaving_position(impact);
    // A mesh that moved on without it would leave it on the wrong side of a face, so it is carried along.
    const bool is_on_moving_mesh = impact.object && impact.object->mesh && impact.surface_velocity != Vec3{};
    const Vec3 carried = state_.body.position + impact.surface_velocity * (limit_ - time_);
    if (is_on_moving_mesh && can_be_pushed(carried, *impact.object))
        state_.body.position = carried;
    else if (prepared_.gravity == 0)
        come_to_rest(impact, no_object);
    wait_pinned();
}

/// Bounces the velocity from before a speed curve's scaling separately, so that a knock during a pause in the curve is
/// not scaled up afterwards.
void ContactSolver::reflect_pending_velocity(const Vec3& before, const Impact& impact, const Reaction& reaction) {
    const Rebound rebound = rebound_of(before, impact.normal, reaction, least_rebound(impact));
    const Vec3 after = rebound.closing > 0 ? impact.normal * rebound.leaving + rebound.slowed(rebound.leaving) : before;
    state_.own_clock.pending = vec_cast<Vec3f>(after - state_.body.velocity);
}

/// Whether none of the barriers is between the chord's start and a point that is reached `elapsed` seconds later.
bool ContactSolver::is_way_clear(const Vec3& to, double elapsed, Barriers barriers) const {
    ChordQuery cast(*this, {chord_.start, elapsed, chord_.from, to});
    cast.query.filter.targets = false;
    cast.query.surface_depth = flight_surface_depth(type());
    Search search(scene(), cast.query);
    while (const Touch& touch = search.next()) {
        const bool is_box = touch.object->collider.shape == Shape::box;
        if (touch.object->mesh || (barriers == Barriers::meshes_and_boxes && is_box)) return false;
    }
    return true;
}

/// Returns a distance from a surface at which no rounding can confuse its two sides.
double ContactSolver::skin(const Impact& impact) const {
    return skin_between(chord_.from, is_hitscan_ ? state_.body.position : chord_.to, impact);
}

/// The same, for a surface that is met between two points.
double ContactSolver::skin_between(const Vec3& from, const Vec3& to, const Impact& impact) {
    const SceneObject* const wall = impact.object;
    const double magnitude = wall ? max_norm(wall->centre()) + max_norm(wall->offset) + wall->bounding_radius : 0;
    return surface_rounding * (max_norm(from) + max_norm(to) + magnitude);
}

/// Returns the point that a bounce leaves from. A mesh's face has no inside that would show which side a projectile
/// belongs on. So the point is just off the face, and can be reached without touching any other. In a corner, that
/// means going back along the chord.
Vec3 ContactSolver::leaving_position(const Impact& impact) const {
    // Each try goes this many times as far back, so that about ten span from the skin to the whole chord.
    constexpr double step_growth = 16;
    const Vec3& point = state_.body.position;
    const double elapsed = time_ - chord_.start;
    const SceneObject* const wall = impact.object;
    Vec3 lifted = point;
    if (!wall) {
        // The host's level is likely in float, so leave its surface by more than that rounds to.
        lifted += impact.normal * min(type().tolerance, float_margin * (max_norm(point) + type().tolerance));
    } else if (!wall->mesh && wall->collider.wall && wall->collider.shape == Shape::box &&
               type().radius < skin(impact)) {
        const TimeSlice slice = scene().clock().slice(time_, 0);
        lifted = clear_of_edges(PosedObject(scene(), *wall, slice), point, impact.normal, skin(impact));
    } else if (wall->mesh || !wall->collider.wall || state_.header.phase != Phase::flying) {
        lifted += impact.normal * skin(impact);
    }
    if (!scene().has_meshes() || is_way_clear(lifted, elapsed, Barriers::meshes)) return lifted;

    const Vec3 start = chord_.from + impact.surface_velocity * elapsed;
    const double length = norm(point - start);
    for (double back = skin(impact); back < length; back *= step_growth) {
        const Vec3 position = point + (start - point) * (back / length);
        if (is_way_clear(position, elapsed, Barriers::meshes)) return position;
    }
    return start == chord_.from || is_way_clear(start, elapsed, Barriers::meshes) ? start : chord_.from;
}

}  // namespace deadeye::detail
