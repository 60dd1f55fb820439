// Resting on a wall, and being stuck to a wall or a target.
//
// Such a projectile is not integrated. One that rests moves with its support's position, and one that is stuck keeps
// its offset in its support's own axes, so it turns with it too. Either can still set off its fuse or be run into.

#include "world/contact_solver.hpp"
#include "world/look_ahead.hpp"

namespace deadeye::detail {

/// `leans_on` is a second wall that wedges it, or `no_object`.
void ContactSolver::come_to_rest(const Impact& impact, ObjectKey leans_on) {
    const bool is_pressed = least_rebound(impact) > 0;
    jump_velocity_ = jump_velocity_at(impact);
    set_velocity(prepared_, state_, is_pressed ? impact.surface_velocity + jump_velocity_ : Vec3{});
    state_.header.phase = Phase::resting;
    if (is_pressed)
        state_.contacts.supports = {.base = impact.key(), .side = leans_on == impact.key() ? no_object : leans_on};
    ground_ = {};
    emit(EventKind::rest, impact);
}

/// Returns where a collider, a mesh or a rig's bone is at a time. In the past, it has the rotation that it has now.
Transform ContactSolver::frame_of(const SceneObject& support, std::uint32_t part, double time) const {
    const TimeSlice slice = scene().clock().slice(time, 0);
    const PosedObject posed(scene(), support, slice);
    if (support.kind != ObjectKind::rig) return {posed.position(), support.collider.rotation};
    part = std::min(part, support.parts.count - 1);
    // The history keeps parts and not bones, so the bone is moved back by as much as its part has moved since.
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
    state_.contacts.supports = {.base = impact.key()};
    if (!impact.object) return;
    const Transform frame = frame_of(*impact.object, impact.part, time_);
    const auto offset =
        vec_cast<Vec3f>(rotated_by_unit(state_.body.position - frame.position, inverse(frame.rotation)));
    state_.contacts.anchor = {{offset.x, offset.y, offset.z}, impact.part};
}

/// Takes one step of a projectile that is resting or stuck, and says for how long the broad phase may skip it.
void ContactSolver::stay() {
    assert(state_.header.is_held());
    const ContactState& contacts = state_.contacts;
    const SceneObject* const support = scene().find(contacts.supports.base);
    if (contacts.supports.base != no_object && !support) {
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
    if (check_in_range(to) != Status::ok) return expire();
    state_.body.velocity = to.velocity;
    step_ = {&prepared_, FlightStep::Curve::line, time_, limit_, state_.body, to};

    const bool was_armed = is_armed();
    const std::uint32_t events_before = sequence_;
    const bool is_undisturbed = follow_chord(limit_) && sequence_ == events_before && was_armed == is_armed();
    const SceneObject* const leans_on = scene().find(contacts.supports.side);
    const bool is_still = is_undisturbed && !is_moving && !(leans_on && leans_on->has_moved_lately());
    clear_until_ = is_still && step_.start >= world_.now()
                       ? next_deadline(prepared_, state_.launched, state_.expiry, time_)
                       : among_walls;
    if (!support && world_.settings.level && state_.header.phase == Phase::resting)
        clear_until_ = min(clear_until_, next_level_probe(state_, time_) - time_slack);
}

}  // namespace deadeye::detail
