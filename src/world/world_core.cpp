#include "world/world_core.hpp"

#include "scene/limits.hpp"
#include "world/walker.hpp"

namespace deadeye::detail {

Result<PreparedType> PreparedType::of(const ProjectileType& type) {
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

Status WorldCore::validate(const Projectile& projectile) const {
    DEADEYE_TRY(require(projectile.label.type < type_count, Status::bad_projectile_type));
    DEADEYE_TRY(check_in_range({projectile.position, projectile.velocity}));
    DEADEYE_TRY(require(!projectile.eye || is_in_range(*projectile.eye), Status::bad_position));
    const double time = projectile.time.value_or(now());
    DEADEYE_TRY(require(abs(time - now()) <= longest_tick, Status::bad_time));
    DEADEYE_TRY(scene.validate_time(time));
    return require(!projectile.homing_target || scene.find(projectile.homing_target), Status::stale_handle);
}

Vec3 WorldCore::clear_muzzle(const Projectile& projectile, double time) const {
    constexpr double short_by = 0x1p-10;
    const ProjectileType& type = types[projectile.label.type].type;
    const Chord barrel{time, 0, *projectile.eye, projectile.position};
    Query query = query_along(barrel, type, projectile.label.owner, true);
    query.filter.targets = type.arming_delay == 0;
    const Impact impact = Impacts(scene, query, ask_level(*this, barrel, type)).next();
    return impact ? barrel.at(larger(impact.fraction - short_by, 0.0)) : projectile.position;
}

ProjectileState WorldCore::launch(const Projectile& projectile) const {
    const double time = projectile.time.value_or(now());
    return {.body = {projectile.eye ? clear_muzzle(projectile, time) : projectile.position, projectile.velocity},
            .launched = time,
            .stage = {projectile.label.type, Stage::waiting, Stage::walks},
            .progress = {.homing_target = projectile.homing_target},
            .label = projectile.label};
}

Status WorldCore::preview(const Projectile& projectile, double duration, std::size_t count,
                          FunctionRef<void(std::size_t, const Vec3&)> take_point, EventSink sink) const {
    DEADEYE_TRY(validate(projectile));
    DEADEYE_TRY(require(within(duration, 0, longest_tick), Status::bad_time));
    const ProjectileType& type = types[projectile.label.type].type;
    ProjectileState state = launch(projectile);
    double time = state.launched;
    bool is_gone = false;
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0 && !is_gone) {
            const double next = state.launched + duration * (static_cast<double>(i) / static_cast<double>(count - 1));
            Walker walker(*this, state, std::exchange(time, next), next, nullptr);
            while (walker.next_chord(sink)) walker.judge(ask_level(*this, walker.chord(), type), sink);
            state = walker.state();
            is_gone = walker.is_gone();
        }
        take_point(i, state.body.position);
    }
    return Status::ok;
}

Status WorldCore::copy_from(const WorldCore& other) {
    DEADEYE_TRY(require(type_count == other.type_count && projectiles.capacity == other.projectiles.capacity &&
                            scene.is_like(other.scene),
                        Status::bad_capacity));
    if (&other == this) return Status::ok;
    std::copy_n(other.types, type_count, types);
    projectiles.copy_from(other.projectiles);
    scene.copy_from(other.scene);
    return Status::ok;
}

std::uint64_t WorldCore::hash() const {
    Hasher hasher;
    for (const PreparedType& prepared : std::span(types, type_count)) {
        const ProjectileType& t = prepared.type;
        const Flight& f = t.flight;
        hasher.add(f.gravity, f.damping, f.drag, f.wind, f.engine, f.tick_rate, f.substeps, f.max_speed);
        hasher.add(t.radius, t.lifetime, t.arming_delay, t.mask, t.pierce, t.bounces, t.restitution, t.friction,
                   t.turn_rate, t.hits_owner, t.hits_from_inside, t.tolerance);
    }
    projectiles.hash(hasher);
    scene.hash(hasher);
    return hasher.value();
}

}  // namespace deadeye::detail
