#include "world/walker.hpp"

#include "motion/flyer.hpp"
#include "scene/box_edges.hpp"
#include "scene/limits.hpp"

namespace deadeye::detail {
namespace {

// These two bound a tick's work, whatever the tolerance is and however a projectile is trapped.
constexpr double shortest_chord = 0x1p-14, most_contacts_per_second = 4096;
constexpr std::uint16_t no_limit = 0xFFFF;

}  // namespace

Walker::Walker(const WorldCore& world, const ProjectileState& state, double start, double end, const Grid* grid)
    : world_(&world),
      prepared_(world.types + state.stage.type),
      grid_(grid),
      state_(state),
      time_(state.stage.value == Stage::waiting ? state.launched : start),
      end_(end),
      contacts_left_(32 + most_contacts_per_second * (end - time_)) {}

Body Walker::flown(const Body& body, double duration) const {
    const Dynamics& dynamics = prepared_->dynamics;
    if (prepared_->glides)
        return {body.position + (body.velocity + dynamics.gravity * (duration / 2)) * duration,
                body.velocity + dynamics.gravity * duration};
    if (dynamics.drag > 0 || dynamics.max_speed < infinity)
        return smooth_step(dynamics, {body.position, dynamics.capped(body.velocity)}, duration);
    const Body moved = dynamics.body(dynamics.linear_response(duration), body.velocity, duration);
    return {body.position + moved.position, moved.velocity};
}

// A chord of duration T strays a T^2 / 8 from a curve with acceleration a. Under drag it is also one integration step.
double Walker::longest_chord() const {
    const Dynamics& dynamics = prepared_->dynamics;
    const Vec3& velocity = state_.body.velocity;
    if (prepared_->glides) return sqrt(8 * prepared_->type.tolerance / prepared_->gravity);
    const double pace =
        dynamics.drag * norm(velocity - dynamics.wind) + sqrt(dynamics.drag * prepared_->gravity) + dynamics.decay;
    const double pull = prepared_->gravity + dynamics.drag * dot(velocity - dynamics.wind, velocity - dynamics.wind) +
                        dynamics.decay * norm(velocity);
    return smaller(sqrt(8 * prepared_->type.tolerance / pull), 0.04 / pace);
}

void Walker::begin_tick() {
    Progress& progress = state_.progress;
    const double tick = 1 / prepared_->type.flight.tick_rate;
    Vec3 velocity = state_.body.velocity + lift(progress.pending);
    if (const SceneObject* target =
            prepared_->type.turn_rate > 0 ? world_->scene.find(progress.homing_target) : nullptr) {
        const Moment moment = world_->scene.clock().moment(time_, 0);
        const Vec3 goal = Stance(world_->scene, *target, moment).position() + target->offset;
        const Vec3 heading = unit_or(velocity, {1});
        const Vec3 wanted = unit_or(goal - state_.body.position, heading);
        velocity = turn_unit_towards(heading, wanted, prepared_->type.turn_rate * tick) * norm(velocity);
    }
    const Dynamics& dynamics = prepared_->dynamics;
    const Body next = dynamics.stepped ? dynamics.after_tick({{}, velocity}) : flown({{}, velocity}, tick);
    state_.body.velocity = dynamics.stepped && dynamics.substeps == 1 ? next.velocity : next.position / tick;
    progress.pending = vec_cast<Vec3f>(next.velocity - state_.body.velocity);
    ++progress.ticks;
}

bool Walker::next_chord(EventSink sink) {
    if (is_gone_ || time_ >= end_) return false;
    const ProjectileType& type = prepared_->type;
    const double expiry = state_.launched + type.lifetime, armed = state_.launched + type.arming_delay;
    if (time_ >= expiry - time_slack) {
        emit(EventKind::expire, {}, true, sink);
        return false;
    }

    double limit = expiry < end_ - time_slack ? expiry : end_;
    if (time_ < armed - time_slack) limit = smaller(limit, armed);
    // While catching up, each chord lies within one of the ticks that the past was kept at.
    if (time_ < world_->now()) limit = smaller(limit, world_->scene.clock().next_boundary(time_));
    if (time_ < approach_end_) limit = smaller(limit, approach_end_);

    Body end = state_.body;
    if (state_.stage.value == Stage::resting) {
        chord_end_ = limit;
    } else if (prepared_->has_ticks) {
        if (time_ >= tick_end() - time_slack) begin_tick();
        chord_end_ = tick_end() < limit - time_slack ? larger(tick_end(), time_) : limit;
        end = {state_.body.position + state_.body.velocity * (chord_end_ - time_), state_.body.velocity};
    } else {
        const double pieces = whole_below((limit - time_) / larger(longest_chord(), shortest_chord)) + 1;
        chord_end_ = pieces > 1 ? time_ + (limit - time_) / pieces : limit;
        end = flown(state_.body, chord_end_ - time_);
    }
    if (check_in_range(end) != Status::ok) {
        emit(EventKind::expire, {}, true, sink);
        return false;
    }
    chord_ = {time_, chord_end_ - time_, state_.body.position, end.position};
    end_velocity_ = end.velocity;
    return true;
}

void Walker::pass() {
    state_.body = {chord_.to, end_velocity_};
    time_ = chord_end_;
    if (state_.stage.value == Stage::waiting) state_.stage.value = Stage::flying;
}

void Walker::emit(EventKind kind, const Impact& impact, bool is_final, EventSink sink) {
    Event event = event_at(kind, time_, state_.body, impact, state_.label, prepared_->type.radius);
    event.projectile = state_.handle;
    event.is_final = is_gone_ = is_final;
    event.sequence = sequence_++;
    met_something_ = true;
    sink(event);
}

void Walker::judge(const Impact& on_level, EventSink sink) {
    const ProjectileType& type = prepared_->type;
    Query query = query_along(chord_, type, state_.label.owner, state_.stage.value == Stage::waiting);
    query.filter.walls = state_.stage.value != Stage::resting;
    query.filter.targets = time_ >= state_.launched + type.arming_delay - time_slack;
    // It may be inside a target that it pierced too long ago to remember.
    query.hits_targets_from_inside = type.hits_from_inside && state_.progress.pierced == 0;
    const Pierced pierced_before = state_.pierced;
    query.passed = pierced_before.all();
    query.grid = grid_;

    Impacts impacts(world_->scene, query, on_level);
    const Body start = state_.body;
    while (const Impact impact = impacts.next()) {
        if (impact.is_wall()) {
            state_.body = start;
            return meet_wall(impact, sink);
        }
        time_ = chord_.start + chord_.duration * impact.fraction;
        state_.body = {chord_.at(impact.fraction), start.velocity + (end_velocity_ - start.velocity) * impact.fraction};
        emit(EventKind::hit, impact, state_.progress.pierced >= type.pierce && type.pierce != no_limit, sink);
        if (is_gone_) return;
        if (state_.progress.pierced < no_limit) ++state_.progress.pierced;
        state_.pierced.remember(tag_of(impact.object->handle));
    }
    pass();
}

/// Whether no such wall is between the chord's start and a place that is reached `elapsed` seconds later.
bool Walker::is_way_clear(const Vec3& to, double elapsed, Barriers barriers) const {
    Query query = query_along({chord_.start, elapsed, chord_.from, to}, prepared_->type, no_entity, false);
    query.filter.targets = false;
    Search search(world_->scene, query);
    while (const Touch& touch = search.next()) {
        if (touch.object->mesh ||
            (barriers == Barriers::meshes_and_boxes && touch.object->collider.shape == Shape::box))
            return false;
    }
    return true;
}

/// A distance from a surface at which no rounding can confuse its two sides.
double Walker::skin(const Impact& impact) const {
    const SceneObject* const wall = impact.object;
    const double frame = wall ? largest_part(wall->centre()) + largest_part(wall->offset) + wall->bound : 0;
    return 256 * relative_rounding * (largest_part(chord_.from) + largest_part(chord_.to) + frame);
}

// A face has no inside that would show a projectile which side it belongs on. So a bounce leaves from a place that is
// just off the face, and that was reached without touching any other: back along the chord, if it is in a corner.
Vec3 Walker::leaving_place(const Impact& impact) const {
    constexpr double step_growth = 16;
    const Vec3& point = state_.body.position;
    const double elapsed = time_ - chord_.start;
    const SceneObject* const wall = impact.object;
    Vec3 lifted = point;
    if (wall && wall->mesh) {
        lifted += impact.normal * skin(impact);
    } else if (wall && wall->collider.shape == Shape::box && type().radius < skin(impact)) {
        const Moment moment = world_->scene.clock().moment(time_, 0);
        lifted = clear_of_edges(Stance(world_->scene, *wall, moment), point, impact.normal, skin(impact));
    }
    if (!world_->scene.has_meshes() || is_way_clear(lifted, elapsed, Barriers::meshes)) return lifted;

    const Vec3 start = chord_.from + impact.surface_velocity * elapsed;
    const double length = norm(point - start);
    for (double back = skin(impact); back < length; back *= step_growth) {
        const Vec3 place = point + (start - point) * (back / length);
        if (is_way_clear(place, elapsed, Barriers::meshes)) return place;
    }
    return start;
}

void Walker::meet_wall(const Impact& impact, EventSink sink) {
    const Body start = state_.body;
    const double tolerance = prepared_->type.tolerance;
    const double duration = chord_.duration;
    const double reached = duration * impact.fraction;
    double elapsed = reached;
    Vec3 point = chord_.at(impact.fraction);
    if (!prepared_->has_ticks && !impact.is_buried) {
        // The chord only stands in for the curve. Bounces would compound its error and come to depend on the tick rate,
        // so find where the curve itself goes down through the contact's plane.
        const Vec3& normal = impact.normal;
        const Vec3 plane_start = point - impact.surface_velocity * reached;
        const double bend = dot(chord_.move() - start.velocity * duration, normal) / square(duration);
        const double rate = dot(start.velocity - impact.surface_velocity, normal);
        const double speed = norm(start.velocity);
        for (const double root : quadratic_roots(bend, rate, larger(dot(start.position - plane_start, normal), 0.0))) {
            const bool is_near = impact.is_flat || abs(root - elapsed) * speed < 8 * tolerance || impact.fraction == 0;
            if (within(root, chord_.start < time_ ? time_ - chord_.start : 0, duration) &&
                rate + 2 * bend * root <= 0 && is_near)
                elapsed = root;
        }
        const double margin = tolerance / speed;
        if (elapsed > reached + margin &&
            is_way_clear(flown(start, reached).position, reached, Barriers::meshes_and_boxes) && --contacts_left_ > 0) {
            // The curve is still clear of this wall, and may meet something else first. Fly up to it in another chord.
            state_.body = flown(start, reached);
            time_ = chord_.start + reached;
            approach_end_ = chord_.start + elapsed - margin / 2;
            met_something_ = true;
            return;
        }
        const Vec3 on_curve = flown(start, elapsed).position;
        const Vec3 on_plane =
            on_curve - normal * dot(on_curve - plane_start - impact.surface_velocity * elapsed, normal);
        if (largest_part(on_plane - point) <= skin(impact) / 4 ||
            is_way_clear(on_plane + normal * skin(impact), elapsed, Barriers::meshes_and_boxes))
            point = on_plane;
        else
            elapsed = reached;
        state_.body = flown(start, elapsed);
    }
    state_.body.position = point;
    time_ = chord_.start + elapsed;
    const std::uint16_t allowed = prepared_->type.bounces;
    if (impact.is_buried || (state_.progress.bounced >= allowed && allowed != no_limit))
        emit(EventKind::wall, impact, true, sink);
    else
        bounce(impact, sink);
}

void Walker::bounce(const Impact& impact, EventSink sink) {
    const ProjectileType& type = prepared_->type;
    const Vec3 &normal = impact.normal, relative = state_.body.velocity - impact.surface_velocity,
               sliding = without_part_along(relative, normal);
    const double closing = larger(-dot(relative, normal), 0.0),
                 pull = larger(-dot(prepared_->dynamics.gravity, normal), 0.0);

    // Ever lower bounces would never end. One below the tolerance becomes a silent hop of that height, and a run of
    // those is a slide, with just the friction of one.
    const double least =
        larger(sqrt(2 * pull * type.tolerance), prepared_->has_ticks ? 1.5 * pull / type.flight.tick_rate : 0);
    const bool slides = type.restitution * closing <= least;
    const double rebound = slides ? least : type.restitution * closing, speed = norm(sliding),
                 grip = type.friction * (closing + rebound);
    const bool is_silent = slides && closing <= 2 * least && state_.progress.bounced > 0;
    if (!is_silent) {
        emit(EventKind::bounce, impact, false, sink);
        if (state_.progress.bounced < no_limit) ++state_.progress.bounced;
        state_.pierced = {};
    }
    met_something_ = true;
    state_.progress.pending = {};
    state_.stage.value = Stage::flying;
    if (--contacts_left_ < 0 ||
        (slides && speed <= grip + 1e-9 * closing && (pull > 0 || closing > 0) && impact.surface_velocity == Vec3{})) {
        state_.body.velocity = {};
        state_.stage.value = Stage::resting;
        emit(EventKind::rest, impact, false, sink);
        state_.body.position = leaving_place(impact);
        return;
    }
    state_.body.velocity =
        impact.surface_velocity + normal * rebound + (speed > grip ? sliding * (1 - grip / speed) : Vec3{});
    // The host's level is likely in float, so leave its surface by more than that rounds to.
    if (!impact.object)
        state_.body.position +=
            normal * smaller(type.tolerance, 0x1p-20 * (largest_part(state_.body.position) + type.tolerance));
    state_.body.position = leaving_place(impact);
}

}  // namespace deadeye::detail
