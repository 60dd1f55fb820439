#include "world/walker.hpp"

#include "motion/flyer.hpp"
#include "world/limits.hpp"

namespace deadeye::detail {
namespace {

// These two bound a tick's work, whatever the tolerance is and however a projectile is trapped.
constexpr double shortest_chord = 0x1p-14, most_contacts_per_second = 4096;
constexpr std::uint16_t no_limit = 0xFFFF;

}  // namespace

Walker::Walker(const WorldCore& world, const ProjectileState& state, double start, double end, bool uses_grid)
    : world_(&world),
      breed_(world.breeds + state.stage.type),
      state_(state),
      time_(state.stage.value == Stage::waiting ? state.launched : start),
      end_(end),
      contacts_left_(32 + most_contacts_per_second * (end - time_)),
      uses_grid_(uses_grid) {}

Body Walker::flown(const Body& body, double duration) const {
    const Dynamics& dynamics = breed_->dynamics;
    if (breed_->glides)
        return {body.position + (body.velocity + dynamics.gravity * (duration / 2)) * duration,
                body.velocity + dynamics.gravity * duration};
    if (dynamics.drag > 0 || dynamics.max_speed < infinity)
        return smooth_step(dynamics, {body.position, dynamics.capped(body.velocity)}, duration);
    const Body moved = dynamics.body(dynamics.linear_response(duration), body.velocity, duration);
    return {body.position + moved.position, moved.velocity};
}

// A chord of duration T strays a T^2 / 8 from a curve with acceleration a. Under drag it is also one integration step.
double Walker::longest_chord() const {
    const Dynamics& dynamics = breed_->dynamics;
    const Vec3& velocity = state_.body.velocity;
    if (breed_->glides) return sqrt(8 * breed_->type.tolerance / breed_->gravity);
    const double pace =
        dynamics.drag * norm(velocity - dynamics.wind) + sqrt(dynamics.drag * breed_->gravity) + dynamics.decay;
    const double pull = breed_->gravity + dynamics.drag * dot(velocity - dynamics.wind, velocity - dynamics.wind) +
                        dynamics.decay * norm(velocity);
    return smaller(sqrt(8 * breed_->type.tolerance / pull), 0.04 / pace);
}

void Walker::begin_tick() {
    Progress& progress = state_.progress;
    const double tick = 1 / breed_->type.flight.tick_rate;
    Vec3 velocity = state_.body.velocity + lift(progress.pending);
    if (const Placed* target = breed_->type.turn_rate > 0 ? world_->colliders.find(progress.homing_target) : nullptr) {
        const Vec3 heading = unit_or(velocity, {1}),
                   wanted = unit_or(world_->pose_at(*target, time_).position - state_.body.position, heading);
        velocity = turn_unit_towards(heading, wanted, breed_->type.turn_rate * tick) * norm(velocity);
    }
    const Dynamics& dynamics = breed_->dynamics;
    const Body next = dynamics.stepped ? dynamics.after_tick({{}, velocity}) : flown({{}, velocity}, tick);
    state_.body.velocity = dynamics.stepped && dynamics.substeps == 1 ? next.velocity : next.position / tick;
    progress.pending = vec_cast<Vec3f>(next.velocity - state_.body.velocity);
    ++progress.ticks;
}

bool Walker::next_chord(EventSink sink) {
    if (is_gone_ || time_ >= end_) return false;
    const ProjectileType& type = breed_->type;
    const double expiry = state_.launched + type.lifetime, armed = state_.launched + type.arming_delay;
    if (time_ >= expiry - time_slack) {
        emit(EventKind::expire, {.id = no_entity}, true, sink);
        return false;
    }

    double limit = expiry < end_ - time_slack ? expiry : end_;
    if (time_ < armed - time_slack) limit = smaller(limit, armed);
    // While catching up, chords are no longer than the ticks that the targets' past was kept at.
    if (time_ < world_->now)
        limit = smaller(limit, smaller(world_->now, larger(time_ + larger(world_->last_tick, shortest_chord),
                                                           world_->now - world_->max_rewind)));

    if (time_ < approach_end_) limit = smaller(limit, approach_end_);

    Body end = state_.body;
    if (state_.stage.value == Stage::resting) {
        chord_end_ = limit;
    } else if (breed_->has_ticks) {
        if (time_ >= tick_end() - time_slack) begin_tick();
        chord_end_ = tick_end() < limit - time_slack ? larger(tick_end(), time_) : limit;
        end = {state_.body.position + state_.body.velocity * (chord_end_ - time_), state_.body.velocity};
    } else {
        const double pieces = whole_below((limit - time_) / larger(longest_chord(), shortest_chord)) + 1;
        chord_end_ = pieces > 1 ? time_ + (limit - time_) / pieces : limit;
        end = flown(state_.body, chord_end_ - time_);
    }
    if (check_in_range(end) != Status::ok) {
        emit(EventKind::expire, {.id = no_entity}, true, sink);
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

void Walker::emit(EventKind kind, const Contact& contact, bool is_final, EventSink sink) {
    Event event = event_at(kind, time_, state_.body, contact, state_, breed_->type.radius);
    event.is_final = is_gone_ = is_final;
    event.sequence = sequence_++;
    met_something_ = true;
    sink(event);
}

void Walker::judge(const LevelRay* answer, EventSink sink) {
    const ProjectileType& type = breed_->type;
    const bool is_armed = time_ >= state_.launched + type.arming_delay - time_slack,
               is_resting = state_.stage.value == Stage::resting;
    Sweep sweep(*world_, type, state_.label.owner, chord_,
                {state_.stage.value == Stage::waiting, is_armed, state_.progress.pierced > 0, uses_grid_}, answer);
    const Body start = state_.body;
    while (const std::optional<Contact> contact = sweep.next()) {
        if (contact->is_wall()) {
            if (is_resting) continue;
            state_.body = start;
            return meet_wall(*contact, sink);
        }
        time_ = chord_.start + chord_.duration * contact->fraction;
        state_.body = {chord_.from + (chord_.to - chord_.from) * contact->fraction,
                       start.velocity + (end_velocity_ - start.velocity) * contact->fraction};
        emit(EventKind::hit, *contact, state_.progress.pierced >= type.pierce && type.pierce != no_limit, sink);
        if (is_gone_) return;
        if (state_.progress.pierced < no_limit) ++state_.progress.pierced;
    }
    pass();
}

void Walker::meet_wall(const Contact& contact, EventSink sink) {
    const Body start = state_.body;
    const double duration = chord_.duration;
    double elapsed = duration * contact.fraction;
    Vec3 point = chord_.from + (chord_.to - chord_.from) * contact.fraction;
    if (!breed_->has_ticks && !contact.is_buried) {
        // The chord only stands in for the curve. Bounces would compound its error and come to depend on the tick rate,
        // so find where the curve itself goes down through the contact's plane.
        const Vec3 &normal = contact.normal, plane_start = point - contact.surface_velocity * elapsed;
        const double bend = dot(chord_.to - chord_.from - start.velocity * duration, normal) / square(duration),
                     rate = dot(start.velocity - contact.surface_velocity, normal);
        const bool is_flat = !contact.placed || contact.placed->collider.shape >= Shape::box;
        for (const double root : quadratic_roots(bend, rate, larger(dot(start.position - plane_start, normal), 0.0))) {
            const bool is_near = is_flat || abs(root - elapsed) * norm(start.velocity) < 8 * breed_->type.tolerance ||
                                 contact.fraction == 0;
            if (within(root, chord_.start < time_ ? time_ - chord_.start : 0, duration) &&
                rate + 2 * bend * root <= 0 && is_near)
                elapsed = root;
        }
        if (const double near = breed_->type.tolerance / norm(start.velocity), reached = duration * contact.fraction;
            elapsed > reached + near && --contacts_left_ > 0) {
            // The curve is still clear of this wall, and may meet something else first. Fly up to it in another chord.
            state_.body = flown(start, reached);
            time_ = chord_.start + reached;
            approach_end_ = chord_.start + elapsed - near / 2;
            met_something_ = true;
            return;
        }
        state_.body = flown(start, elapsed);
        point = state_.body.position -
                normal * dot(state_.body.position - plane_start - contact.surface_velocity * elapsed, normal);
    }
    state_.body.position = point;
    time_ = chord_.start + elapsed;
    const std::uint16_t allowed = breed_->type.bounces;
    if (contact.is_buried || (state_.progress.bounced >= allowed && allowed != no_limit))
        emit(EventKind::wall, contact, true, sink);
    else
        bounce(contact, sink);
}

void Walker::bounce(const Contact& contact, EventSink sink) {
    const ProjectileType& type = breed_->type;
    const Vec3 &normal = contact.normal, relative = state_.body.velocity - contact.surface_velocity,
               sliding = without_part_along(relative, normal);
    const double impact = larger(-dot(relative, normal), 0.0),
                 pull = larger(-dot(breed_->dynamics.gravity, normal), 0.0);

    // Ever lower bounces would never end. One below the tolerance becomes a silent hop of that height, and a run of
    // those is a slide, with just the friction of one.
    const double least =
        larger(sqrt(2 * pull * type.tolerance), breed_->has_ticks ? 1.5 * pull / type.flight.tick_rate : 0);
    const bool slides = type.restitution * impact <= least;
    const double rebound = slides ? least : type.restitution * impact, speed = norm(sliding),
                 grip = type.friction * (impact + rebound);
    const bool is_silent = slides && impact <= 2 * least && state_.progress.bounced > 0;
    if (!is_silent) {
        emit(EventKind::bounce, contact, false, sink);
        if (state_.progress.bounced < no_limit) ++state_.progress.bounced;
    }
    met_something_ = true;
    state_.progress.pending = {};
    state_.stage.value = Stage::flying;
    if (--contacts_left_ < 0 ||
        (slides && speed <= grip + 1e-9 * impact && (pull > 0 || impact > 0) && contact.surface_velocity == Vec3{})) {
        state_.body.velocity = {};
        state_.stage.value = Stage::resting;
        emit(EventKind::rest, contact, false, sink);
        return;
    }
    state_.body.velocity =
        contact.surface_velocity + normal * rebound + (speed > grip ? sliding * (1 - grip / speed) : Vec3{});
    // The host's level is likely in float, so leave its surface by more than that rounds to.
    if (!contact.placed)
        state_.body.position +=
            normal * smaller(type.tolerance, 0x1p-20 * (largest_part(state_.body.position) + type.tolerance));
}

}  // namespace deadeye::detail
