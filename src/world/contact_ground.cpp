// Landing and sliding.
//
// A projectile that lands on a flat wall too gently to bounce slides along its plane, under Coulomb friction and by the
// midpoint method, and casts for the wall after each step. Anywhere else it hops, as high as its tolerance. That needs
// no special case for corners, round walls or steering, but it takes many more casts.

#include "world/contact_solver.hpp"

namespace deadeye::detail {
namespace {

bool is_same_plane(const Vec3& normal, const Vec3& other) {
    // This is an angle of 0.008 degrees, which allows for a floor whose vertices were rounded to float.
    constexpr double least_cosine = 1 - 1e-8;
    return dot(normal, other) > least_cosine;
}

/// A body on a plane. Velocities and accelerations are along it.
struct Slide {
    Vec3 velocity;
    Vec3 drive;       ///< The acceleration without friction.
    double friction;  ///< The speed that friction can take away in a second.

    /// Friction opposes this: the velocity, or else what is about to give it one.
    [[nodiscard]] Vec3 heading() const { return unit_or(velocity, unit_or(drive, {})); }
    [[nodiscard]] Vec3 acceleration() const { return drive - heading() * friction; }

    /// Returns the seconds for which it neither stops, nor turns far, nor leaves a straight line by more than the
    /// tolerance.
    [[nodiscard]] double steady_time(double tolerance) const {
        constexpr double largest_turn =
            0.125;  // Radians. Friction turns with the heading, and one step must follow it.
        const double speed = norm(velocity);
        const double aside = norm(project_on_plane(drive, heading()));
        const double braking = -dot(acceleration(), heading());
        double time = braking > 0 ? speed / braking : infinity;
        if (aside > 0 && speed > 0) time = min(time, min(sqrt(8 * tolerance / aside), largest_turn * speed / aside));
        return time;
    }
};

}  // namespace

/// Returns the acceleration in free flight at a velocity.
Vec3 ContactSolver::acceleration_at(const Vec3& velocity) const {
    return prepared_.dynamics.force(velocity) - velocity * prepared_.dynamics.decay;
}

/// Returns the first wall that the projectile would meet within a distance of `from`, along a unit direction.
Impact ContactSolver::cast_for_wall(const Vec3& from, const Vec3& direction, double distance, double time) const {
    // The cast goes on well past any skin that the projectile was lifted off the wall by.
    const double rounding = 16 * surface_rounding * max_norm(from);
    ChordQuery cast(*this, Chord::instant(time, from, from + direction * (distance + rounding)));
    cast.keep_only_walls_ahead();
    return cast.first();
}

/// Starts a slide or a rest after a contact that is too gentle for a bounce. Returns false if it is to hop instead.
bool ContactSolver::try_to_settle(const Impact& impact, const Rebound& rebound) {
    assert(!is_hitscan_);
    const bool is_pressed = rebound.least > 0;  // Gravity holds it against this wall.
    const double speed = norm(rebound.along);
    // Even with no friction, a head-on contact leaves a little speed along the wall by rounding.
    constexpr double head_on_share = 1e-9;
    const double stopped = rebound.friction_loss(rebound.leaving) + head_on_share * rebound.closing;
    const bool can_lie = is_pressed || (rebound.closing > 0 && impact.surface_velocity == Vec3{});
    std::optional<ObjectKey> leans_on;  // It has a value if the projectile comes to rest.
    if (can_lie && speed <= stopped && friction_holds(acceleration_at({}), impact.normal, rebound.friction))
        leans_on = no_object;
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

/// Returns a distance that reaches across a groove. Hops keep the projectile within a few of their heights of the
/// bottom.
double ContactSolver::groove_reach(const Rebound& rebound) const {
    constexpr double hop_heights = 8;
    const double hop_height = min(square(rebound.least) / (2 * prepared_.gravity), largest_size);
    return hop_heights * max(type().tolerance, hop_height);
}

/// Returns a second wall that is right beside the projectile, the way that it is pulled along the first.
Impact ContactSolver::wall_downhill(const Impact& impact, const Rebound& rebound) const {
    const Vec3 pull = acceleration_at(impact.surface_velocity + rebound.along);
    const Vec3 along = project_on_plane(pull, impact.normal);
    if (friction_holds(pull, impact.normal, 0)) return {};
    return cast_for_wall(state_.body.position + impact.normal * skin(impact), unit_or(along, {}), groove_reach(rebound),
                         time_);
}

/// Returns the wall that keeps a slow projectile from sliding down another, if the two together hold it.
std::optional<ObjectKey> ContactSolver::wedge_with(const Impact& impact, const Rebound& rebound) const {
    const Vec3 pull = acceleration_at({});
    const Vec3 position = state_.body.position + impact.normal * skin(impact);
    const auto stops = [&](const Impact& wall, const Vec3& way_there) {
        return wall && (dot(project_on_plane(pull, wall.normal), way_there) <= 0 ||
                        friction_holds(pull, wall.normal, rebound.friction));
    };

    const Impact other = wall_downhill(impact, rebound);
    if (!stops(other, impact.normal)) return {};
    // The two walls make a groove. It is held along that by friction, or by a third wall.
    Vec3 groove = unit_or(cross(impact.normal, other.normal), {});
    if (dot(groove, pull) < 0) groove = -groove;
    if (abs(dot(rebound.along, groove)) > rebound.friction_loss(rebound.leaving) + rebound.least / 2) return {};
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

/// Returns the wall under the step at a time, if it is in the plane that the step follows.
Impact ContactSolver::ground_at(double time) const {
    assert(ground_);
    // A slide keeps to the plane, so the cast can be far shorter than a hop.
    constexpr double tolerance_share = 1. / 8;
    const Impact found =
        cast_for_wall(step_.at(time).position, -ground_.normal, type().tolerance * tolerance_share, time);
    return found && is_same_plane(found.normal, ground_.normal) ? found : Impact{};
}

/// Takes one step of a slide. It may end in a rest, a contact, or flight over an edge.
void ContactSolver::slide() {
    assert(state_.header.phase == Phase::sliding);
    constexpr double longest = 1. / 32;  // Seconds. It keeps a long preview's steps about as short as a tick's.
    // A slide that goes on from the last tick looks for its wall along gravity, which is further than along the normal.
    constexpr double search_share = 1. / 4;
    // These are shares of the speed of a hop. Under the first it is still on the wall, and under the second it has
    // stopped.
    constexpr double lifting_share = 1. / 8;
    constexpr double stopped_share = 1. / 1024;
    constexpr double largest_tilt = 1e-3;     // Radians between its velocity and the plane.
    constexpr double largest_air_loss = 0.1;  // The share of its speed that drag may take in one accurate step.
    constexpr int most_halvings = 20;         // This finds an edge to a millionth of the step.
    const double tolerance = type().tolerance;
    invalidate_clearance();
    if (!ground_)
        ground_ = cast_for_wall(state_.body.position, unit_or(prepared_.dynamics.gravity, {}), tolerance * search_share,
                                time_);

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
        abs(dot(relative, normal)) > least * lifting_share + largest_tilt * norm(relative)) {
        ground_ = {};
        must_hop_ = true;
        state_.header.phase = Phase::flying;
        return;
    }

    const Slide start = slide_at(project_on_plane(relative, normal));
    const double speed = norm(start.velocity);
    if (speed <= least * stopped_share &&
        friction_holds(acceleration_at(ground.surface_velocity), normal, reaction.friction))
        return come_to_rest(ground, no_object);

    // The wall is checked only at the step's end, so the step must not skip a gap that the projectile could fall into.
    // It cannot fall into one that is narrower than itself, or that it crosses sooner than a hop lasts.
    const double radius = type().radius;
    const double over_a_gap = max(2 * least / pull, radius / (speed + sqrt(pull * radius) + least));
    const double through_air =
        largest_air_loss / (prepared_.dynamics.decay + prepared_.dynamics.drag * speed + largest_air_loss);
    const double steady = min(min(start.steady_time(tolerance), over_a_gap), min(through_air, longest));
    const double stop = min(time_ + max(steady, shortest_step), limit_);
    const double duration = stop - time_;
    const Slide middle = slide_at(start.velocity + start.acceleration() * (duration / 2));
    Vec3 velocity = start.velocity + middle.acceleration() * duration;
    // Friction can stop it, but never turn it back.
    if (dot(velocity, start.heading()) <= 0 || dot(middle.velocity, start.heading()) <= 0) velocity = {};

    const Vec3& carried = ground.surface_velocity;
    const Vec3 move = (carried + (start.velocity + velocity) / 2) * duration;
    state_.body.velocity = carried + start.velocity;
    step_ = {.prepared = &prepared_,
             .curve = FlightStep::Curve::cubic,
             .start = time_,
             .stop = stop,
             .from = state_.body,
             .to = {state_.body.position + move, carried + velocity}};
    if (check_in_range(step_.to) != Status::ok) return expire();

    const Impact next_ground = ground_at(stop);
    double supported = time_;
    double unsupported = stop;
    // If it goes over an edge, bisection finds when, to within the tolerance.
    for (int halvings = 0; !next_ground && halvings < most_halvings; ++halvings) {
        if (!(norm(move) * (unsupported - supported) > tolerance * duration)) break;
        const double between = (supported + unsupported) / 2;
        if (ground_at(between))
            supported = between;
        else
            unsupported = between;
    }
    ground_ = {};
    if (!follow_chord(unsupported)) return;
    ground_ = next_ground;
    must_hop_ = !next_ground;
    if (must_hop_) state_.header.phase = Phase::flying;
}

}  // namespace deadeye::detail
