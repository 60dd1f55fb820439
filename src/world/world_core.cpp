#include "world/world_core.hpp"

#include "world/limits.hpp"
#include "world/walker.hpp"

namespace deadeye::detail {
namespace {

std::optional<LevelRay> ask_level(const WorldCore& world, LevelRay ray) {
    if (!world.level) return std::nullopt;
    world.level({&ray, 1});
    return ray;
}

}  // namespace

Result<Breed> Breed::of(const ProjectileType& type) {
    DEADEYE_TRY(check(type.flight));
    DEADEYE_TRY(require(is_in_range(type.flight.gravity), Status::bad_gravity));
    DEADEYE_TRY(require(within(type.radius, 0, largest_size), Status::bad_radius));
    DEADEYE_TRY(require(type.lifetime >= 0 && type.arming_delay >= 0, Status::bad_time));
    DEADEYE_TRY(require(within(type.restitution, 0, 1) && is_size(type.friction), Status::bad_bounce));
    DEADEYE_TRY(require(type.turn_rate >= 0, Status::bad_angle));
    DEADEYE_TRY(require(is_positive(type.tolerance), Status::bad_tolerance));
    const Dynamics dynamics(type.flight);
    const bool is_free =
        dynamics.decay == 0 && dynamics.drag == 0 && dynamics.max_speed == infinity && type.turn_rate == 0;
    const bool glides = is_free && (!dynamics.stepped || dynamics.gravity == Vec3{});
    return {Status::ok,
            {type, dynamics, !glides && (dynamics.stepped || type.turn_rate > 0), glides, norm(dynamics.gravity)}};
}

Result<ProjectileState> WorldCore::prepare(const Projectile& projectile) const {
    DEADEYE_TRY(require(projectile.label.type < breed_count, Status::bad_projectile_type));
    DEADEYE_TRY(check_in_range({projectile.position, projectile.velocity}));
    DEADEYE_TRY(require(!projectile.eye || is_in_range(*projectile.eye), Status::bad_position));
    const double time = projectile.time.value_or(now);
    DEADEYE_TRY(require(abs(time - now) <= longest_tick, Status::bad_time));
    DEADEYE_TRY(require(!projectile.homing_target || colliders.find(projectile.homing_target), Status::stale_handle));

    Vec3 position = projectile.position;
    if (projectile.eye) {
        const ProjectileType& type = breeds[projectile.label.type].type;
        const Chord barrel{time, 0, *projectile.eye, position};
        const std::optional<LevelRay> answer = ask_level(*this, ray_along(barrel, type));
        if (const auto contact = Sweep(*this, type, projectile.label.owner, barrel,
                                       {true, type.arming_delay == 0, false, false}, answer ? &*answer : nullptr)
                                     .next()) {
            position = barrel.from + (barrel.to - barrel.from) * larger(contact->fraction - 0x1p-10, 0.0);
        }
    }
    return {Status::ok,
            {{position, projectile.velocity},
             time,
             {projectile.label.type, Stage::waiting, Stage::walks},
             {0, {}, projectile.homing_target, 0, 0},
             projectile.label,
             {}}};
}

Status WorldCore::hitscan(const Projectile& shot, double range, EventSink sink) const {
    const Result<ProjectileState> state = prepare(shot);
    DEADEYE_TRY(state.status);
    const Vec3 direction = unit_or(shot.velocity, {});
    DEADEYE_TRY(require(direction != Vec3{}, Status::bad_direction));
    DEADEYE_TRY(require(within(range, 0, largest_size), Status::bad_radius));

    const ProjectileType& type = breeds[shot.label.type].type;
    const Chord beam{state->launched, 0, state->body.position, state->body.position + direction * range};
    const std::optional<LevelRay> answer = ask_level(*this, ray_along(beam, type));
    Sweep sweep(*this, type, shot.label.owner, beam, {true, true, false, false}, answer ? &*answer : nullptr);
    for (std::uint32_t count = 0; const std::optional<Contact> contact = sweep.next(); ++count) {
        const Body body{beam.from + direction * (range * contact->fraction), shot.velocity};
        Event event = event_at(contact->is_wall() ? EventKind::wall : EventKind::hit, beam.start, body, *contact,
                               *state, type.radius);
        event.sequence = count;
        event.is_final = contact->is_wall() || count >= type.pierce;
        sink(event);
        if (event.is_final) break;
    }
    return Status::ok;
}

Status WorldCore::preview(const Projectile& projectile, double duration, std::size_t count,
                          FunctionRef<void(std::size_t, const Vec3&)> take_point, EventSink sink) const {
    Result<ProjectileState> state = prepare(projectile);
    DEADEYE_TRY(state.status);
    DEADEYE_TRY(require(within(duration, 0, longest_tick), Status::bad_time));
    double time = state->launched;
    bool is_gone = false;
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0 && !is_gone) {
            const double next = state->launched + duration * (static_cast<double>(i) / static_cast<double>(count - 1));
            Walker walker(*this, *state, std::exchange(time, next), next, false);
            while (walker.next_chord(sink)) {
                const std::optional<LevelRay> answer = ask_level(*this, walker.ray());
                walker.judge(answer ? &*answer : nullptr, sink);
            }
            *state = walker.state();
            is_gone = walker.is_gone();
        }
        take_point(i, state->body.position);
    }
    return Status::ok;
}

Status WorldCore::copy_from(const WorldCore& other) {
    DEADEYE_TRY(require(breed_count == other.breed_count && projectiles.capacity == other.projectiles.capacity &&
                            colliders.is_like(other.colliders),
                        Status::bad_capacity));
    if (&other == this) return Status::ok;
    std::copy_n(other.breeds, breed_count, breeds);
    projectiles.copy_from(other.projectiles);
    colliders.copy_from(other.colliders);
    now = other.now, last_tick = other.last_tick, max_rewind = other.max_rewind;
    return Status::ok;
}

std::uint64_t WorldCore::hash() const {
    Hasher hasher;
    hasher.add(now, last_tick, max_rewind);
    for (const Breed& breed : std::span(breeds, breed_count)) {
        const ProjectileType& t = breed.type;
        const Flight& f = t.flight;
        hasher.add(f.gravity, f.damping, f.drag, f.wind, f.engine, f.tick_rate, f.substeps, f.max_speed);
        hasher.add(t.radius, t.lifetime, t.arming_delay, t.mask, t.pierce, t.bounces, t.restitution, t.friction,
                   t.turn_rate, t.hits_owner, t.hits_from_inside, t.tolerance);
    }
    projectiles.hash(hasher);
    colliders.hash(hasher);
    return hasher.value();
}

}  // namespace deadeye::detail
