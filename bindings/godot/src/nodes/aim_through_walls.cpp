#include "nodes/aim_through_walls.hpp"

namespace deadeye::godot {
namespace {

/// The events of a shot down the middle of the cone, if everything keeps its velocity.
template <Vector V>
Written<BasicEvent<V>> try_out(Stage<V>& stage, const Ballistics<V>& found, const BasicShot<V>& shot, double delay) {
    BasicProjectile<V> projectile = found.projectile();
    projectile.position = shot.muzzle;
    if (found.weapon.speed == instant) {
        projectile.velocity = shot.direction;
        return stage.hitscan(projectile, found.range);
    }
    projectile.velocity = shot.velocity;
    projectile.time = stage.world().time() + delay;
    constexpr double most_slowing = 10;  // That of a shot which has used up 99% of its penetration.
    constexpr double longest_preview = 60;
    const double duration = std::min(most_slowing * shot.time, longest_preview);
    return written_into(stage.event_room,
                        [&](auto room) { return stage.world().preview_events(projectile, duration, room); });
}

template <Vector V>
bool arrives_through_a_wall(std::span<const BasicEvent<V>> events, const BasicShot<V>& shot, const LineOfFire& line,
                            EntityId target) {
    const bool is_at_point = target == no_entity;
    const V way = normalized(shot.point - shot.muzzle);
    bool has_gone_through = false;
    for (const BasicEvent<V>& event : events) {
        const bool has_arrived = is_at_point ? dot(shot.point - event.point, way) <= line.reach : event.id == target;
        if (has_arrived) return has_gone_through;
        const bool is_in_wall = event.kind == EventKind::enter || event.kind == EventKind::exit;
        const bool may_pierce = event.kind == EventKind::hit && !line.filter.targets;
        if (event.is_final || !(is_in_wall || may_pierce)) return false;
        has_gone_through = has_gone_through || is_in_wall;
    }
    return is_at_point && has_gone_through;
}

}  // namespace

template <Vector V>
std::optional<BasicClearShot<V>> aim_through_walls(Stage<V>& stage, const Ballistics<V>& found,
                                                   const BasicAimRequest<V>& request, LineOfFire line, EntityId target,
                                                   double delay) {
    if (found.type.penetration == 0 || !line.filter.walls) return std::nullopt;
    line.filter.walls = false;
    const BasicClearShot<V> shot = aim_clear(stage.world().scene(), request, line);
    if (!shot) return std::nullopt;
    const Written<BasicEvent<V>> events = try_out<V>(stage, found, shot, delay);
    if (!events || !arrives_through_a_wall<V>(events.items, shot, line, target)) return std::nullopt;
    return shot;
}

template std::optional<ClearShot2> aim_through_walls(Stage<Vec2>&, const Ballistics<Vec2>&, const AimRequest2&,
                                                     LineOfFire, EntityId, double);
template std::optional<ClearShot> aim_through_walls(Stage<Vec3>&, const Ballistics<Vec3>&, const AimRequest&,
                                                    LineOfFire, EntityId, double);

}  // namespace deadeye::godot
