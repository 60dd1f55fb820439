#include "lab/gunnery.hpp"

#include <array>
#include <cmath>
#include <utility>

namespace deadeye::lab {
namespace {

/// Seconds between the shots at one entity.
constexpr double shot_interval = 0.2;
/// Enough triggers to show a pattern, in a report that stays small.
constexpr double most_sampled_triggers = 1200;
/// Each life numbers its shots from its epoch shifted by this, so that no two lives get the same spread.
constexpr unsigned shot_number_bits = 20;

/// When a shot is so far past its meeting that it could only hit by luck.
double deadline_of(const Shot& shot, double now) {
    constexpr double grace = 0.25;
    return now + 2 * shot.time + grace;
}

/// A bullet's offset from its target as it draws level, as (right, up) in radii.
Vec2 pass_of(const Projectile& bullet, const Life& target, double fired, const ReplayOptions& options) {
    // Each round cuts the error by the ratio of the two speeds, so these leave less than a plot can show.
    constexpr int rounds = 6;
    constexpr double nearly_vertical = 0.999;

    const Vec3 forward = bullet.velocity / options.speed;
    const Vec3 side = cross(forward, std::abs(forward.z) < nearly_vertical ? Vec3{0, 0, 1} : Vec3{0, 1, 0});
    const Vec3 right = side / length(side);
    double time = 0;
    for (int i = 0; i < rounds; ++i)
        time = dot(target.position(fired + time) - bullet.position, forward) / options.speed;
    const Vec3 offset = (bullet.position + bullet.velocity * time - target.position(fired + time)) / options.radius;
    return {dot(offset, right), dot(offset, cross(right, forward))};
}

}  // namespace

Gunnery::Gunnery(const ReplayOptions& options)
    : options_(options),
      gun_{.interval = shot_interval,
           .speed = options.speed,
           .spread = {.half_angle = options.half_angle},
           .seed = options.link.seed},
      results_(empty_results(options)) {}

Status Gunnery::start(const Recording& recording) {
    double seconds_alive = 0;
    for (const Life& life : recording.lives) seconds_alive += life.end() - life.start();
    triggers_per_sample_ = static_cast<std::size_t>(seconds_alive / shot_interval / most_sampled_triggers + 1);

    const std::size_t volleys_in_flight = static_cast<std::size_t>(longest_flight / shot_interval) + 2;
    const std::size_t muzzles = options_.level ? 2 : 1;
    flights_.resize(recording.ids.size() * muzzles * volleys_in_flight * results_.size());

    // A shot counts only against the entity that it was meant for, so it passes through the rest.
    const ProjectileType bullet{.lifetime = longest_flight, .pierce = UINT16_MAX};
    const std::uint32_t history = options_.rewinds ? static_cast<std::uint32_t>(longest_rewind / tick_length) + 2 : 0;
    Result<World> world = World::create({.types = {&bullet, 1},
                                         .max_projectiles = static_cast<std::uint32_t>(flights_.size()),
                                         .max_colliders = static_cast<std::uint32_t>(recording.ids.size()) + 1,
                                         .history = history,
                                         .max_rewind = longest_rewind});
    if (!world) return world.status;
    world_ = std::move(*world);
    return options_.level ? world_.add_mesh(options_.level).status : Status::ok;
}

void Gunnery::enter(const Life& life) {
    leave(life.entity);
    const Collider collider = collider_of(life, life.position(world_.time()), {});
    Target target{.life = &life, .collider = *world_.add(collider), .gun = initial_state(gun_)};
    target.gun.held = true;
    target.gun.next_shot = life.epoch() << shot_number_bits;
    targets_.emplace(life.entity, target);
}

void Gunnery::leave(EntityId entity) {
    const auto found = targets_.find(entity);
    if (found == targets_.end()) return;
    world_.remove(found->second.collider);
    targets_.erase(found);
}

void Gunnery::place(EntityId entity, const Tick& tick) {
    const Target& target = targets_.at(entity);
    const Vec3 position = target.life->position(tick.start);
    const Vec3 velocity = (target.life->position(tick.end) - position) / tick_length;
    world_.update(target.collider, collider_of(*target.life, position, velocity));
}

Collider Gunnery::collider_of(const Life& life, const Vec3& position, const Vec3& velocity) const {
    return {.position = position, .velocity = velocity, .radius = options_.radius, .id = life.entity};
}

Status Gunnery::fire_at(EntityId entity, const Tick& tick, const Trackers& trackers) {
    Target& target = targets_.at(entity);
    std::array<WeaponEvent, 1> room;
    const Written<WeaponEvent> fired = operate(gun_, target.gun, {.start = tick.start, .end = tick.end}, room);
    if (fired.empty()) return fired.status;

    ++triggers_;
    const Volley volley{.trigger = room[0],
                        .target = target.life,
                        .now = tick.start,
                        .is_sampled = triggers_ % triggers_per_sample_ == 0};
    if (options_.has_turret) fire_from(options_.turret, volley, trackers);
    if (!options_.level) return Status::ok;
    if (const std::optional<Vec3> watcher = watcher_of(target, tick.start)) fire_from(*watcher, volley, trackers);
    return Status::ok;
}

/// The position of another entity that can see this one. Those that can take turns.
std::optional<Vec3> Gunnery::watcher_of(const Target& target, double now) const {
    const Vec3 seen = target.life->position(now);
    std::vector<Vec3> watchers;
    for (const auto& [entity, other] : targets_) {
        const Vec3 eye = other.life->position(now);
        const bool is_apart = length(eye - seen) > options_.radius;
        if (is_apart && scene().line_of_sight(eye, seen) == Status::ok) watchers.push_back(eye);
    }
    if (watchers.empty()) return std::nullopt;
    return watchers[target.gun.next_shot % watchers.size()];
}

void Gunnery::fire_from(const Vec3& muzzle, Volley volley, const Trackers& trackers) {
    volley.trigger.muzzle.position = muzzle;
    volley.trigger.user = volley.target->entity;
    Engagement engagement{.muzzle = muzzle, .target = volley.target, .now = volley.now};
    for (std::size_t i = 0; i < results_.size(); ++i) {
        const auto strategy = static_cast<Strategy>(i);
        const std::optional<Aimed> aimed = aim_by(strategy, engagement, trackers, options_);
        if (!aimed) continue;
        fire(strategy, *aimed, volley);
        // Each shot's flight time is the estimate for the next.
        engagement.flight_time = aimed->shot.time;
    }
}

void Gunnery::fire(Strategy strategy, const Aimed& aimed, const Volley& volley) {
    WeaponEvent trigger = volley.trigger;
    trigger.time = aimed.shown_time.value_or(trigger.time);
    trigger.muzzle.facing = {aimed.shot.direction};
    Projectile bullet = *pellet_of(gun_, trigger, 0);
    bullet.label.slot = static_cast<std::uint8_t>(strategy);

    StrategyResult& result = results_[bullet.label.slot];
    const double fired = aimed.shown_time.value_or(volley.now);
    const Vec3 error = aimed.believed - volley.target->position(fired);
    ++result.shots;
    result.tracking_error.add(error);

    Flight flight{.strategy = strategy, .meeting = trigger.time + aimed.shot.time, .line = std::nullopt};
    if (volley.is_sampled) {
        const Vec3& muzzle = trigger.muzzle.position;
        flight.line = result.lines.size();
        result.lines.push_back({muzzle, muzzle + bullet.velocity * aimed.shot.time});
        result.passes.push_back(pass_of(bullet, *volley.target, fired, options_));
    }
    if (const Result<ProjectileHandle> handle = world_.spawn(bullet)) {
        flights_[handle->index] = flight;
        deadlines_.insert({deadline_of(aimed.shot, volley.now), *handle});
    }
}

/// Only a shot's first outcome counts: it may hit, and go on into a wall in the same tick.
void Gunnery::settle(const Event& event, ShotLine::Outcome outcome) {
    Flight& flight = flights_[event.projectile.index];
    if (flight.is_settled) return;
    flight.is_settled = true;
    world_.remove(event.projectile);

    StrategyResult& result = results_[event.label.slot];
    if (outcome == ShotLine::Outcome::hit) ++result.hits;
    if (outcome == ShotLine::Outcome::blocked) ++result.blocked;
    if (!flight.line) return;
    result.lines[*flight.line].to = event.point;
    result.lines[*flight.line].outcome = outcome;
}

void Gunnery::count_miss(ProjectileHandle shot) {
    const Flight& flight = flights_[shot.index];
    if (!flight.is_settled) ++results_[static_cast<std::size_t>(flight.strategy)].missed;
}

Status Gunnery::judge(const Tick& tick) {
    Written<Event> happened = world_.advance(tick.end, events_);
    while (happened.status == Status::full) {
        events_.resize(2 * happened.needed);
        happened = world_.advance(tick.end, events_);
    }
    for (const Event& event : happened) {
        const bool is_short = event.time < flights_[event.projectile.index].meeting;
        if (event.kind == EventKind::hit && event.id == event.label.user) settle(event, ShotLine::Outcome::hit);
        if (event.kind == EventKind::wall && is_short) settle(event, ShotLine::Outcome::blocked);
        if (event.kind == EventKind::wall || event.kind == EventKind::expire) count_miss(event.projectile);
    }
    while (!deadlines_.empty() && deadlines_.begin()->first <= tick.end) {
        const ProjectileHandle shot = deadlines_.begin()->second;
        if (world_.remove(shot) == Status::ok) count_miss(shot);
        deadlines_.erase(deadlines_.begin());
    }
    return happened.status;
}

}  // namespace deadeye::lab
