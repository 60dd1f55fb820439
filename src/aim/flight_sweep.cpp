// A curved flight is swept through the scene as adaptive chords. A chord is first given a radius that holds its curve.
// If that meets nothing it is done with, and the next is twice as long, so open air costs few queries. Any other is
// shortened until it is straight to within the tolerance, and is then tested exactly.

#include "aim/flight_sweep.hpp"

#include "motion/flight_integrator.hpp"
#include "scene/casts.hpp"
#include "scene/clearance.hpp"

namespace deadeye::detail {

bool is_around(const SceneCore& scene, const SceneObject& object, const Vec3& point, double time) {
    if (object.collider.wall) return false;
    const Vec3 local = point - object.collider.position - object.collider.velocity * time;
    if (object.kind != ObjectKind::rig) return object.solid.nearest(local - object.offset).distance <= 0;
    // A point within this share of a rig's size from its first bone counts as at that bone.
    constexpr double bone_share = 1. / 64;
    if (norm(local) <= bone_share * object.bounding_radius) return true;
    const TimeSlice now = scene.clock().slice(scene.clock().now(), 0);
    const PosedObject::Rows rows = PosedObject(scene, object, now).rows();
    for (std::uint32_t i = 0; i < object.parts.count; ++i) {
        const PosedPart part = PosedObject::part(rows, i);
        if (part.solid.nearest(local - part.centre).distance <= 0) return true;
    }
    return false;
}

FlightSweep::FlightSweep(const SceneCore& scene, const AimRequest& request, const LineOfFire& line,
                         ColliderHandle passed)
    : scene_(scene),
      request_(request),
      line_(line),
      dynamics_(request.flight),
      target_(scene.find(line.target)),
      passed_(passed ? object_key(passed) : 0) {}

Vec3 FlightSweep::anchor() const { return line_.shown_at.value_or(position_of(request_.target, 0)); }

double FlightSweep::launch_time(const Shot& shot) const {
    return shot.fire_time + (request_.turret ? request_.turret->delay : 0);
}

Query FlightSweep::query_along(const Shot& shot, const Chord& chord, double radius) const {
    // The scene does not look further ahead than this.
    const double start = min(launch_time(shot) + chord.start, longest_tick);
    const double stop = min(launch_time(shot) + chord.stop, longest_tick);
    const Sweep sweep{chord.from, chord.to - chord.from, radius};
    return {.sweep = sweep,
            .time = scene_.clock().now() + start,
            .duration = stop - start,
            .filter = line_.filter,
            .hits_targets_from_inside = false,
            .surface_depth = on_surface(sweep) + min(radius, 2 * line_.tolerance),
            .passed = {&passed_, 1}};
}

/// The target stands as it is now, and the chord is moved against the request's prediction of it.
Touch FlightSweep::on_target(const Shot& shot, const Chord& chord, double radius) const {
    if (!target_) return {};
    const Vec3 now = anchor();
    const Vec3 from = chord.from - (position_of(request_.target, launch_time(shot) + chord.start) - now);
    const Vec3 to = chord.to - (position_of(request_.target, launch_time(shot) + chord.stop) - now);
    const Query query{
        .sweep = {from, to - from, radius}, .time = scene_.clock().now(), .filter = {.mask = line_.filter.mask}};
    return Search(scene_, query).first_on(*target_);
}

double FlightSweep::first_near(const Shot& shot, const Chord& chord, double sag) const {
    const double radius = line_.radius + sag + 2 * line_.tolerance;
    return min(detail::first_near(scene_, query_along(shot, chord, radius)), on_target(shot, chord, radius).fraction);
}

std::optional<FlightSweep::End> FlightSweep::end_within(const Shot& shot, const Chord& chord, double margin) const {
    // Whoever is at the point that was aimed at is the target, even if it was not named.
    const auto is_in_the_way = [&](const Touch& touch) {
        return target_ || !is_around(scene_, *touch.object, shot.point, launch_time(shot) + shot.time);
    };
    const TouchFilter accepts(is_in_the_way);
    Query query = query_along(shot, chord, line_.radius + margin);
    query.accepts = &accepts;
    const Touch blocker = Search(scene_, query).next();
    const Touch hit = on_target(shot, chord, line_.radius);
    const bool meets_target = hit.fraction < blocker.fraction;
    const Touch& touch = meets_target ? hit : blocker;
    if (!touch) return {};

    const Vec3 centre = query.sweep.at(touch.fraction);
    const double time = chord.start + (chord.stop - chord.start) * touch.fraction;
    const double whole = norm(shot.point - shot.muzzle);
    const double share = shot.time > 0 ? time / shot.time : min(norm(centre - shot.muzzle) / max(whole, DBL_MIN), 1.0);
    // This share of the way allows for a shot that was solved in float.
    constexpr double rounding = 0x1p-20;
    const bool has_arrived =
        meets_target || norm(centre - shot.point) <= line_.radius + line_.reach + line_.tolerance + rounding * whole;
    if (has_arrived && !meets_target) return End{};
    const double radius = meets_target ? line_.radius : query.sweep.radius;
    return End{.is_blocked = !has_arrived,
               .contact = {.entry = share,
                           .exit = share,
                           .point = touch.starts_inside ? centre : centre - touch.normal * radius,
                           .normal = touch.normal,
                           .collider = touch.object->handle,
                           .id = touch.object->collider.id,
                           .part = touch.part,
                           .material = touch.material,
                           .wall = touch.object->collider.wall,
                           .started_inside = touch.starts_inside}};
}

FlightSweep::End FlightSweep::follow_curve(const Shot& shot) const {
    // This bounds the work, whatever the tolerance is.
    constexpr double most_chords_in_a_flight = 4096;
    // The margin fades out towards both ends, which may be on a surface, by a length for each so many.
    constexpr double margin_fade = 64;
    // A chord that comes near something is cut to a little short of that, but by neither too much nor too little.
    constexpr double least_cut = 0.25;
    constexpr double most_cut = 0.75;
    constexpr double short_of_it = 0.9;
    assert(shot.time > 0);
    const double shortest = shot.time / most_chords_in_a_flight;
    // A curve strays from its chord by this share of how far its tangents do: a quarter for a parabola, and at most
    // half at a tick's corner.
    const double sag_share = dynamics_.stepped ? 0.5 : 0.3;
    Body from{shot.muzzle, shot.velocity};
    std::optional<FlightIntegrator> reached(std::in_place, dynamics_, from, shot.time);
    for (double start = 0, length = shot.time; start < shot.time;) {
        const double stop = min(start + length, shot.time);
        FlightIntegrator integrator = *reached;
        const Body to = integrator.at(stop);
        const Chord chord{start, stop, from.position, to.position};
        const Vec3 move = to.position - from.position;
        const double sag =
            sag_share * max(norm(from.velocity * (stop - start) - move), norm(to.velocity * (stop - start) - move));
        if (!is_finite(sag) || !is_in_range(to.position)) break;

        if (sag <= line_.tolerance || length <= shortest) {
            const double from_ends = min(norm(from.position - shot.muzzle), norm(to.position - shot.point));
            const double margin = min(2 * line_.tolerance, from_ends / margin_fade);
            if (const std::optional<End> end = end_within(shot, chord, margin)) return *end;
        } else if (const double fraction = first_near(shot, chord, sag); fraction <= 1) {
            const double straight_share = sqrt(line_.tolerance / sag);
            const double share = max(std::clamp(fraction, least_cut, most_cut), straight_share);
            length = max((stop - start) * short_of_it * share, shortest);
            continue;
        }
        length = max(2 * (stop - start), shortest);
        start = stop;
        from = to;
        reached.emplace(integrator);
    }
    return {};
}

FlightSweep::End FlightSweep::follow(const Shot& shot, std::optional<std::uint32_t> part) const {
    if (!is_in_range(shot.muzzle) || !is_in_range(shot.point)) return {};
    if (request_.turret) {
        // A barrel may poke through a wall.
        const Vec3 pivot = request_.shooter.position + request_.shooter.velocity * launch_time(shot);
        const double clock_time = scene_.clock().now() + min(launch_time(shot), longest_tick);
        if (is_hidden(scene_, pivot, shot.muzzle, clock_time, line_.filter.walls ? line_.filter.mask : 0)) {
            const Chord barrel{.from = pivot, .to = shot.muzzle};
            if (const std::optional<End> end = end_within(shot, barrel, -line_.radius)) return *end;
        }
    }
    End end = shot.time > 0 ? follow_curve(shot)
                            : end_within(shot, {.from = shot.muzzle, .to = shot.point}, 0).value_or(End{});
    if (part && end.contact.collider == line_.target && end.contact.part != *part) end.is_blocked = true;
    return end;
}

}  // namespace deadeye::detail
