// Walls that the game moves or rotates between two ticks.
//
// Within a tick a wall has only its velocity, which the chords allow for. Any other change is a jump. To see whether a
// wall jumped into a projectile, the projectile is swept, against the wall as it stands now, from where the jump would
// have carried it to where it is. So a thin door cannot skip over it.
//
// A wall never pushes a projectile through another. One with no room to go stays put, and the wall passes over it.

#include "world/contact_solver.hpp"

namespace deadeye::detail {
namespace {

/// How far below a resting projectile its support may be, in tolerances. The cast is along gravity, so on a steep slope
/// it must be many times as long as the gap to the surface.
constexpr double ground_tolerances = 16;

}  // namespace

/// Carries a resting projectile along with a support that has jumped, or wakes it if its support no longer holds it.
void ContactSolver::follow_support(double end) {
    const ContactState& contacts = state_.contacts;
    assert(state_.header.is_held());
    if (state_.header.phase == Phase::stuck) return;
    const auto find_ground = [&] {
        return cast_for_wall(state_.body.position, unit_or(prepared_.dynamics.gravity, {}),
                             ground_tolerances * type().tolerance, time_);
    };
    const auto wake = [&] {
        invalidate_clearance();
        wake_up();
    };

    // The host's level does not say when it changes, so it is probed now and then.
    if (contacts.supports.base == no_object) {
        const bool is_due = world_.settings.level && prepared_.gravity > 0 && next_level_probe(state_, time_) <= end;
        if (is_due && !find_ground()) wake();
        return;
    }
    const SceneObject* const support = scene().find(contacts.supports.base);
    const auto still_counts = [&](const SceneObject* wall) {
        return wall && (wall->collider.layers & contacts.mask) != 0;
    };
    if (!still_counts(support)) return wake();
    if (contacts.supports.side != no_object) {
        const SceneObject* const other = scene().find(contacts.supports.side);
        if (!still_counts(other)) return wake();
        // Two walls wedge it only while they keep together.
        const bool have_parted = other->edit.has_jumped || other->edit.is_replaced || support->edit.has_jumped ||
                                 other->collider.velocity != support->collider.velocity;
        if (have_parted) return wake();
    }

    // A rig has no one jump, since each of its parts goes its own way.
    const bool is_posed_rig = support->kind == ObjectKind::rig && support->last_change == scene().clock().tick();
    if (is_posed_rig && !lies_on(*support)) return wake();

    const Edit& edit = support->edit;
    const Vec3 carried = edit.has_jumped ? support->carried(state_.body.position) : state_.body.position;
    const Vec3 jump_velocity = (carried - state_.body.position) / scene().clock().last_tick_length();
    if (drops_away(support->collider.velocity + jump_velocity)) return wake();
    if (edit.has_jumped) {
        if (!can_be_pushed(carried, *support)) return wake();
        state_.body.position = carried;
        jump_velocity_ = jump_velocity;
    }
    // A support that has been replaced or tilted may no longer be under it, or may be too steep.
    const bool has_rotated = edit.has_jumped && edit.from.rotation != support->collider.rotation;
    if (!edit.is_replaced && !has_rotated) return;
    const Impact ground = find_ground();
    const double friction = ground ? reaction_to(ground, EventKind::wall, time_, state_.body).friction : 0;
    if (!ground || ground.object != support || !friction_holds(acceleration_at({}), ground.normal, friction)) wake();
}

/// Whether a part of a rig is right under the projectile, and is level enough to hold it.
bool ContactSolver::lies_on(const SceneObject& rig) const {
    const Vec3& position = state_.body.position;
    const Vec3 reach = unit_or(prepared_.dynamics.gravity, {}) * (ground_tolerances * type().tolerance);
    ChordQuery cast(*this, Chord::instant(time_, position, position + reach));
    cast.query.hits_targets_from_inside = true;
    const Impact part = Impact::of(Search(scene(), cast.query).first_on(rig));
    if (!part || part.depth > flight_surface_depth(type())) return false;
    return friction_holds(acceleration_at({}), part.normal,
                          reaction_to(part, EventKind::hit, time_, state_.body).friction);
}

/// Whether a support that has this velocity now has set off downwards too suddenly to take the projectile along.
bool ContactSolver::drops_away(const Vec3& velocity) const {
    // Games start their lifts at full speed, and a grenade should not rattle on those. This is 2.5 m/s on Earth.
    constexpr double seconds_of_falling = 0.25;
    const Vec3& gravity = prepared_.dynamics.gravity;
    const double gained = dot(velocity, gravity) - max(dot(state_.body.velocity, gravity), 0.0);
    return gained > seconds_of_falling * dot(gravity, gravity);
}

/// Lets each wall that has jumped into the projectile push it. `stood_at` is where the last tick left it.
void ContactSolver::meet_jumped_walls(const Vec3& stood_at) {
    // Three walls make a corner, so no more are tried.
    FixedVector<const SceneObject*, 3> met;
    while (!is_gone_ && state_.header.phase != Phase::stuck && met.count < met.items.size()) {
        Impact first;
        const auto consider = [&](Slot slot) {
            const SceneObject& wall = scene().object(slot);
            if (!wall.edit.has_jumped || std::find(met.begin(), met.end(), &wall) != met.end()) return;
            const Impact impact = touch_of_jump(wall, stood_at);
            if (!impact) return;
            const bool wins_tie = impact.fraction == first.fraction && wall.handle.index < first.object->handle.index;
            if (impact.fraction < first.fraction || wins_tie) first = impact;
        };
        for (const Slot slot : scene().index().planes()) consider(slot);
        if (!hints_.grid || !hints_.grid->for_each_near({stood_at, {}, type().radius}, consider)) {
            for (const Slot slot : scene().index().movers().all()) consider(slot);
        }
        if (!first) return;
        met.push(first.object);
        push_by_jump(first, stood_at);
    }
}

/// Returns where a wall's jump met the projectile, if it did.
Impact ContactSolver::touch_of_jump(const SceneObject& wall, const Vec3& stood_at) const {
    assert(wall.edit.has_jumped);
    // The straight sweep stands in for an arc, and from far away it might cut through a wall that has rotated right
    // round. So a projectile outside all that the wall can have swept is left alone.
    const Vec3 beyond = abs_per_axis(stood_at - wall.centre()) - wall.half_size - wall.jump_margin;
    const double distance =
        norm(stood_at - wall.centre()) - wall.bounding_radius - norm(wall.carried(wall.centre()) - wall.centre());
    if (!wall.is_plane() && max(max(beyond.x, beyond.y), max(beyond.z, distance)) > type().radius) return {};

    ChordQuery cast(*this, Chord::instant(time_, wall.carried(stood_at), state_.body.position));
    cast.keep_only_walls_ahead();
    cast.pass_through(state_.contacts.supports.base);
    return Impact::of(Search(scene(), cast.query).first_on(wall));
}

/// Returns how fast a wall's surface moved by its jump, where the projectile is.
Vec3 ContactSolver::jump_velocity_at(const Impact& impact) const {
    if (!is_in_tick_ || !impact.object || !impact.object->edit.has_jumped || time_ < world_.now()) return {};
    const Vec3& position = state_.body.position;
    const Vec3 velocity = (impact.object->carried(position) - position) / scene().clock().last_tick_length();
    return is_in_range(velocity) ? velocity : Vec3{};
}

/// Moves the projectile out in front of a wall that has jumped into it, and reacts to that contact.
void ContactSolver::push_by_jump(const Impact& impact, const Vec3& stood_at) {
    assert(impact.object);
    // It is put back along the sweep by several skins, so that it is clear of the wall even at a glancing angle.
    constexpr double skins_back = 16;
    const SceneObject& wall = *impact.object;
    const Vec3 position = state_.body.position;
    chord_ = Chord::instant(time_, wall.carried(stood_at), position);
    const double length = norm(chord_.move());
    const Vec3 caught = chord_.at(max(impact.fraction - skins_back * skin(impact) / length, 0.0));
    // The wall slides past it, and so pushes it straight out, unless the wall is concave and that is in the way.
    const Vec3 pushed = position + impact.normal * (dot(caught - position, impact.normal) + skin(impact));
    const std::optional<Vec3> freed =
        position_after_push(crosses(wall, caught, pushed, type().radius) ? caught : pushed, impact);
    if (!freed) return;

    invalidate_clearance();
    wake_up();
    state_.body.position = *freed;
    chord_ = Chord::instant(time_, *freed, *freed);
    const Vec3 relative = state_.body.velocity - impact.surface_velocity - jump_velocity_at(impact);
    if (dot(relative, impact.normal) < 0) react_to_wall(impact);
}

/// Pushes out a projectile that is inside a wall, because the wall has grown or teleported, or has pinned it.
void ContactSolver::depenetrate(Impact impact, const Reaction& reaction) {
    assert(impact.object && impact.starts_inside);
    const Vec3 position = state_.body.position;
    const std::optional<Vec3> freed =
        position_after_push(position + impact.normal * (impact.depth + skin(impact)), impact);
    const bool is_own_face_in_the_way = freed && impact.object->mesh && crosses(*impact.object, position, *freed, 0);
    --contact_budget_;
    if (contact_budget_ < 0 || is_own_face_in_the_way || !freed) return wait_pinned();

    state_.header.phase = Phase::flying;
    state_.body.position = *freed;
    chord_ = Chord::instant(time_, *freed, *freed);
    impact.starts_inside = false;
    if (dot(state_.body.velocity - impact.surface_velocity, impact.normal) < 0) bounce(impact, reaction);
}

/// Makes a projectile that has no room to move wait where it is, until the end of its step.
void ContactSolver::wait_pinned() {
    time_ = max(time_, limit_);
    set_velocity(prepared_, state_, {});
    if (state_.header.phase == Phase::resting) return;
    // Waking from a rest makes its own clock skip the ticks that went by.
    state_.header.phase = Phase::resting;
    wake_up();
}

/// Returns the first other wall that is in the way of a push.
Impact ContactSolver::obstacle_to_push(const Vec3& to, const SceneObject& pusher) const {
    ChordQuery cast(*this, Chord::instant(time_, state_.body.position, to));
    cast.keep_only_walls_ahead();
    cast.pass_through(object_key(pusher.handle));
    return cast.first();
}

bool ContactSolver::can_be_pushed(const Vec3& to, const SceneObject& pusher) const {
    return is_in_range(to) && !obstacle_to_push(to, pusher);
}

/// Returns where a push takes the projectile. That is `wanted`, or else a point as far out of the pusher along the wall
/// that is in the way, such as a floor that rises. There is none if the two walls pinch it.
std::optional<Vec3> ContactSolver::position_after_push(const Vec3& wanted, const Impact& push) const {
    // The square of the cosine of 45 degrees. A steeper obstacle would squirt it out faster than it is pushed.
    constexpr double least_share = 0.5;
    if (!is_in_range(wanted)) return std::nullopt;
    const Impact obstacle = obstacle_to_push(wanted, *push.object);
    if (!obstacle) return wanted;

    const Vec3 along = push.normal - obstacle.normal * dot(push.normal, obstacle.normal);
    const double share = dot(along, push.normal);
    if (share < least_share) return std::nullopt;
    const Vec3& position = state_.body.position;
    const Vec3 aside =
        position + along * (dot(wanted - position, push.normal) / share) + obstacle.normal * skin(obstacle);
    return can_be_pushed(aside, *push.object) ? std::optional(aside) : std::nullopt;
}

/// Whether a sphere that goes from one point to another meets this one wall.
bool ContactSolver::crosses(const SceneObject& wall, const Vec3& from, const Vec3& to, double radius) const {
    ChordQuery cast(*this, Chord::instant(time_, from, to));
    cast.keep_only_walls_ahead();
    cast.query.sweep.radius = radius;
    return static_cast<bool>(Search(scene(), cast.query).first_on(wall));
}

}  // namespace deadeye::detail
