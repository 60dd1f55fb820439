#pragma once

#include "scene/casts.hpp"
#include "world/contact_solver.hpp"

namespace deadeye::detail {

/// Checks an instant shot, and hands its events to the sink in order. It is inline so that each event is built right in
/// the caller's array.
template <class Sink>
DEADEYE_INLINE Status run_hitscan(const WorldCore& world, const Projectile& shot, double range,
                                  std::span<const LayerTime> layer_times, const Sink& sink) {
    DEADEYE_TRY(world.validate(shot));
    if (!layer_times.empty()) DEADEYE_TRY(validate_times(world.scene, layer_times));
    const double speed = norm(shot.velocity);
    constexpr double least_exact_speed = 1e-100;  // The square of a much lower speed would underflow.
    const Vec3 direction = speed > least_exact_speed ? shot.velocity / speed : unit_or(shot.velocity, {});
    DEADEYE_TRY(require(direction != Vec3{}, Status::bad_direction));
    DEADEYE_TRY(require(range >= 0, Status::bad_radius));
    // No two points that are in range are further apart.
    range = min(range, 2 * largest_size);

    const WorldSettings& settings = world.settings;
    const ProjectileType& type = world.types[shot.label.type].type;
    const double time = shot.time.value_or(world.now());
    if (type.penetration > 0 || type.ricochet_angle > 0 || settings.has_rule()) {
        ContactSolver(world, world.launch(shot), time, sink, {}).hitscan(range, layer_times);
        return Status::ok;
    }

    // Most hitscans are one straight line, which does not need the contact solver.
    const std::uint32_t mask = shot.mask.value_or(type.mask);
    const Vec3 muzzle = shot.eye ? world.launch(shot).body.position : shot.position;
    const Chord beam = Chord::instant(time, muzzle, muzzle + direction * range);
    Query query = query_along(beam, type, mask, shot.label.owner, /*is_first=*/true);
    query.layer_times = layer_times;
    const Impact on_level = settings.level ? cast_against_level(settings.level, beam, type, mask, nullptr) : Impact{};
    Impacts impacts(world.scene, query, on_level);
    for (std::uint32_t count = 0; const Impact impact = impacts.next(); ++count) {
        const Body body{muzzle + direction * (range * impact.fraction), shot.velocity};
        const EventKind kind = impact.is_wall() ? EventKind::wall : EventKind::hit;
        Event event = event_at(kind, time, body, impact, shot.label, type.radius);
        event.sequence = count;
        event.is_final =
            impact.is_wall() || count >= type.pierce || world.material(impact.material).sticks.value_or(false);
        sink(event);
        if (event.is_final) break;
    }
    return Status::ok;
}

}  // namespace deadeye::detail
