// A flight is a series of steps. For testing, each step is cut into chords that keep within the tolerance of its curve,
// and one wide sweep first rules out as many of them as it can. Chords never feed back into the flight, so one that
// meets nothing ends exactly where it would have without the solver.

#include "world/contact_solver.hpp"

#include "scene/clearance.hpp"
#include "world/look_ahead.hpp"

namespace deadeye::detail {
namespace {

// A budget of contacts bounds a tick's work, however a projectile is trapped. It starts at the first of these and grows
// at the second, which together allow about 100 in a tick at 60 Hz.
constexpr double contacts_at_once = 32;
constexpr double most_contacts_per_second = 4096;
/// Nor may a projectile change its phase to and fro for ever while no time passes.
constexpr std::uint32_t most_stalls = 1024;
/// A sweep over more chords than this is too wide to be clear of much.
constexpr std::uint32_t most_chords_in_a_look = 16;
/// After failed looks, at most this many chords are followed before the next.
constexpr std::uint32_t longest_look_interval = 64;

}  // namespace

ContactSolver::ContactSolver(const WorldCore& world, const ProjectileState& state, double time, EventSink sink,
                             const Hints& hints)
    : world_(world),
      prepared_(hints.type ? *hints.type : world.types[state.header.type]),
      sink_(sink),
      hints_(hints),
      state_(state),
      time_(state.body_time(time)),
      clear_until_(hints.clear_until == among_walls ? not_cleared : hints.clear_until),
      contact_budget_(contacts_at_once) {
    assert(state.header.type < world.settings.type_count);
}

void ContactSolver::tick(double end) {
    assert(!is_hitscan_ && end > world_.now());
    end_ = end;
    is_in_tick_ = true;
    const bool is_resuming = state_.header.phase == Phase::resuming;
    if (is_resuming) {
        // Its lifetime may end while it waits.
        time_ = min(time_, max(state_.expiry, world_.now()));
        if (time_ >= end) return;
        wake_up();
    }
    limit_ = min(end, max(state_.expiry, time_));
    if (state_.header.phase != Phase::waiting && !is_resuming) {
        const Vec3 stood_at = state_.body.position;
        if (state_.header.is_held()) follow_support(end);
        if (scene().has_jumps() && time_ < state_.expiry - time_slack) meet_jumped_walls(stood_at);
    } else if (time_ < end && time_ != world_.now() && !hints_.takes_no_shortcuts) {
        // It starts at another time than the tick does, so the broad phase could not look ahead for it.
        const double length = end - world_.now();
        const LookAheadInput input{state_.body, state_.own_clock.pending, state_.contacts.mask};
        const double horizon = horizon_of(state_.handle.index, length);
        nothing_still_until_ = end_of_clearance(time_, look_ahead(scene(), prepared_, input, horizon, length).seconds);
        clear_until_ = min(nothing_still_until_, next_deadline(prepared_, state_.launched, state_.expiry, end));
    }
    advance_to(end);
}

void ContactSolver::advance_to(double end) {
    end_ = end;
    contact_budget_ = max(contact_budget_, 0.0) + most_contacts_per_second * max(end - time_, 0.0);
    for (std::uint32_t stalls = 0; !is_gone_ && time_ < end_;) {
        const double start = time_;
        if (time_ >= state_.expiry - time_slack) return expire();
        limit_ = next_limit();
        if (stalls > most_stalls)
            wait_pinned();
        else if (state_.header.is_held())
            stay();
        else if (state_.header.phase == Phase::sliding)
            slide();
        else
            fly();
        stalls = time_ > start ? 0 : stalls + 1;
    }
}

/// Returns when the next step must end: at the end, or sooner if the projectile expires, arms or nears a wall.
double ContactSolver::next_limit() const {
    double limit = state_.expiry < end_ - time_slack ? state_.expiry : end_;
    if (!is_armed()) limit = min(limit, state_.launched + type().arming_delay);
    // While catching up, each step lies within one of the ticks that the past was kept at.
    if (time_ < world_.now()) limit = min(limit, scene().clock().next_boundary(time_));
    return time_ < approach_end_ ? min(limit, approach_end_) : limit;
}

void ContactSolver::fly() {
    assert(state_.header.is_airborne());
    const Body before = state_.body;
    step_ = take_step(world_, state_, time_, limit_);
    step_.prepared = &prepared_;
    // A step that overflows may not even start with a finite velocity.
    const bool stays_in_range = check_in_range(step_.to) == Status::ok;
    state_.body = stays_in_range ? step_.from : before;
    if (!stays_in_range) return expire();
    if (follow_step()) state_.header.phase = Phase::flying;
}

/// Follows the step chord by chord, and skips those that a look ahead shows to be clear. Returns false if a contact has
/// cut it short.
bool ContactSolver::follow_step() {
    const std::uint32_t count = step_.chord_count(step_.max_acceleration());
    const bool may_skip = !hints_.takes_no_shortcuts && (!world_.settings.level || hints_.is_clear_of_level);
    std::uint32_t next_look = 0;
    std::uint32_t interval = 1;
    for (std::uint32_t i = 0; i < count;) {
        if (may_skip && i >= next_look && count - i > 1) {
            const std::uint32_t skipped = clear_chords(i, count);
            if (skipped > 0) {
                i += skipped;
                time_ = step_.time_after(i, count);
                state_.body = step_.at(time_);
                state_.header.phase = Phase::flying;
            }
            // Close along a wall, looks keep failing, so they get rarer.
            interval = skipped > 0 ? 1 : std::min(2 * interval, longest_look_interval);
            next_look = skipped == most_chords_in_a_look ? i : i + interval;
            continue;
        }
        ++i;
        if (!follow_chord(step_.time_after(i, count))) return false;
    }
    return true;
}

/// Returns how many of a step's chords from `first` on are sure to meet nothing.
std::uint32_t ContactSolver::clear_chords(std::uint32_t first, std::uint32_t count) const {
    assert(first < count);
    const std::uint32_t covered = std::min(count - first, most_chords_in_a_look);
    const double stop = step_.time_after(first + covered, count);
    const double duration = stop - time_;
    ChordQuery cast(*this, {time_, duration, state_.body.position, step_.at(stop).position});
    cast.query.sweep.radius = prepared_.contact_radius + step_.max_acceleration() * square(duration) / 8;
    const double fraction = first_near(scene(), cast.query);
    constexpr double just_under_1 = 1 - 0x1p-10;  // A chord that ends right at the touch is not clear.
    return fraction > 1 ? covered : static_cast<std::uint32_t>(fraction * covered * just_under_1);
}

Body ContactSolver::body_on_chord(double fraction) const {
    return {chord_.at(fraction), start_velocity_ + (end_velocity_ - start_velocity_) * fraction};
}

/// Follows the step in a straight line up to a time. Returns false if a contact has cut that short.
bool ContactSolver::follow_chord(double stop) {
    const Body end = is_hitscan_ ? step_.to : step_.at(stop);
    chord_ = {time_, stop - time_, state_.body.position, end.position};
    start_velocity_ = state_.body.velocity;
    end_velocity_ = end.velocity;

    const Impact fuse = first_in_fuse_range();
    ChordQuery cast(*this, chord_);
    if (state_.header.phase == Phase::resting) cast.pass_through(state_.contacts.supports.base);
    const bool is_solid = state_.header.phase != Phase::stuck;
    const Impact on_level = is_solid ? cast.on_level() : Impact{};
    Impacts impacts(scene(), cast.query, on_level);
    while (is_solid) {
        const Impact impact = impacts.next();
        if (!impact || !(impact.fraction <= fuse.fraction)) break;
        if (impact.is_wall() || bounces_off(impact)) {
            meet_wall(impact);
            return false;
        }
        time_ = chord_.time_at(impact.fraction);
        state_.body = body_on_chord(impact.fraction);
        if (!meet_target(impact)) return false;
    }
    if (fuse) {
        detonate(fuse);
        return false;
    }
    state_.body = end;
    time_ = stop;
    if (state_.header.phase == Phase::waiting) state_.header.phase = Phase::flying;
    return true;
}

void ContactSolver::emit(Event event, bool is_final) {
    event.projectile = state_.handle;
    event.is_final = is_final;
    event.sequence = sequence_;
    ++sequence_;
    is_gone_ = is_final;
    sink_(event);
}

void ContactSolver::emit(EventKind kind, const Impact& impact, bool is_final) {
    emit(event_at(kind, time_, state_.body, impact, state_.label, type().radius), is_final);
}

/// Forgets all that was known to be clear. Call it when the projectile leaves the path that it was on.
void ContactSolver::invalidate_clearance() {
    clear_until_ = among_walls;
    nothing_still_until_ = -infinity;
    hints_.is_clear_of_level = false;
}

void ContactSolver::hitscan(double range, std::span<const LayerTime> layer_times) {
    layer_times_ = layer_times;
    is_hitscan_ = true;
    // Each pass is one straight line, up to a ricochet or the far side of a wall.
    for (range_left_ = range; !is_gone_ && range_left_ >= 0 && state_.body.velocity != Vec3{};) {
        const Body from = state_.body;
        const Body to{from.position + unit_or(from.velocity, {}) * range_left_, from.velocity};
        step_ = {&prepared_, FlightStep::Curve::line, time_, time_, from, to};
        if (follow_chord(time_)) return;
        range_left_ -= norm(state_.body.position - from.position);
    }
}

Vec3 ContactSolver::clear_muzzle(const Vec3& eye) {
    // A share of the way from the eye. It leaves the launch outside the obstacle, which it then hits at once.
    constexpr double short_by = 0x1p-10;
    ChordQuery barrel(*this, Chord::instant(time_, eye, state_.body.position));
    barrel.query.filter.targets = type().arming_delay == 0;
    const Impact impact = barrel.first();
    return impact ? barrel.chord.at(max(impact.fraction - short_by, 0.0)) : state_.body.position;
}

}  // namespace deadeye::detail
