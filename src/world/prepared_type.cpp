// Checks projectile types and materials, and works out once what each type's flight needs in every tick.

#include "world/prepared_type.hpp"

namespace deadeye::detail {
namespace {

Status validate_speed_curve(std::span<const SpeedKey> keys) {
    // This is far beyond any use, and keeps a scaled speed well within the range of a float.
    constexpr double largest_factor = 1e6;
    DEADEYE_TRY(require(keys.size() <= max_speed_keys, Status::bad_speed_curve));
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const bool is_in_order = within(keys[i].time, 0, latest_time) && (i == 0 || keys[i].time > keys[i - 1].time);
        DEADEYE_TRY(require(is_in_order && within(keys[i].factor, 0, largest_factor), Status::bad_speed_curve));
    }
    return Status::ok;
}

Status validate_type(const ProjectileType& type) {
    DEADEYE_TRY(check(type.flight));
    DEADEYE_TRY(require(is_in_range(type.flight.gravity), Status::bad_gravity));
    DEADEYE_TRY(require(type.flight.thrust < largest_size, Status::bad_thrust));
    DEADEYE_TRY(require(within(type.radius, 0, largest_size), Status::bad_radius));
    DEADEYE_TRY(require(within(type.fuse_radius, 0, largest_size), Status::bad_radius));
    DEADEYE_TRY(require(type.lifetime >= 0 && type.arming_delay >= 0 && type.homing_delay >= 0, Status::bad_time));
    DEADEYE_TRY(require(within(type.restitution, 0, 1) && is_non_negative(type.friction), Status::bad_bounce));
    DEADEYE_TRY(require(type.turn_rate >= 0 && within(type.ricochet_angle, 0, pi / 2) && within(type.lock_cone, 0, pi),
                        Status::bad_angle));
    DEADEYE_TRY(require(is_in_range(type.curve), Status::bad_angle));
    DEADEYE_TRY(require(is_positive(type.tolerance), Status::bad_tolerance));
    DEADEYE_TRY(require(is_non_negative(type.penetration), Status::bad_penetration));
    DEADEYE_TRY(require(is_up_to(type.guidance, Guidance::lead), Status::bad_guidance));
    return validate_speed_curve(type.speed_curve);
}

/// Returns the cheapest way of stepping that is exact enough for a type.
Stepping stepping_of(const PreparedType& prepared) {
    const Dynamics& dynamics = prepared.dynamics;
    if (prepared.homes() || prepared.curves() || prepared.has_speed_curve()) return Stepping::ticks;
    const bool is_free = dynamics.has_closed_form() && dynamics.decay == 0;
    if (dynamics.stepped) return is_free && dynamics.gravity == Vec3{} ? Stepping::parabola : Stepping::ticks;
    if (is_free) return Stepping::parabola;
    return dynamics.has_closed_form() ? Stepping::damped : Stepping::smooth;
}

FlightPlan::Turn turn_by(double angle) {
    const auto [sin, cos] = sincos(angle);
    return {sin, cos};
}

void prepare_ticks(PreparedType& prepared) {
    assert(prepared.stepping == Stepping::ticks);
    const ProjectileType& type = prepared.type;
    const double tick = 1 / type.flight.tick_rate;
    prepared.own_tick = tick;
    // A smooth flight takes more steps the longer it is, so a tick of hours is judged by its start.
    const bool is_smooth = !prepared.dynamics.stepped && !prepared.dynamics.has_closed_form();
    prepared.flown_tick = is_smooth ? min(tick, longest_tick) : tick;
    prepared.own_response = prepared.dynamics.linear_response(tick);
    prepared.most_turn = turn_by(min(type.turn_rate * tick, pi));
    prepared.lock_cosine = sincos(type.lock_cone).cos;
    prepared.total_turn_rate = min(type.turn_rate, pi / tick) + norm(type.curve);
    constexpr double largest_angle = 1e6;  // Radians. This is within the range in which `sincos` is accurate.
    if (const double angle = min(norm(type.curve) * tick, largest_angle); angle > 0) {
        prepared.curve_turn = turn_by(angle);
        prepared.mean_curve_turn = {2 * square(sincos(angle / 2).sin) / angle, prepared.curve_turn.sin / angle};
    }
    for (const SpeedKey& key : prepared.speed_keys)
        prepared.max_speed_factor = max(prepared.max_speed_factor, key.factor);
}

}  // namespace

// The order of these is part of the format of a saved world.

void fields(Archive& archive, Flight& f) {
    archive(f.gravity, f.damping, f.drag, f.wind, f.engine, f.tick_rate, f.substeps, f.max_speed, f.thrust);
}

void fields(Archive& archive, ProjectileType& t) {
    archive(t.flight, t.radius, t.lifetime, t.arming_delay, t.mask, t.pierce, t.bounces, t.restitution, t.friction,
            t.turn_rate, t.hits_owner, t.hits_from_inside, t.tolerance, t.penetration, t.ricochet_angle, t.ricochets,
            t.sticks_to_walls, t.sticks_to_targets, t.fuse_radius, t.guidance, t.lock_cone, t.homing_delay, t.curve,
            t.bounces_off_targets);
}

Result<PreparedType> PreparedType::of(const ProjectileType& type) {
    DEADEYE_TRY(validate_type(type));
    PreparedType prepared{{.type = type}, Dynamics(type.flight)};
    prepared.forces = static_cast<const Forces&>(prepared.dynamics);
    prepared.type.speed_curve = {};
    for (const SpeedKey& key : type.speed_curve) {
        prepared.speed_keys[prepared.speed_key_count] = key;
        ++prepared.speed_key_count;
    }
    // Casts reach for a few tolerances, and their lengths must stay in range.
    prepared.type.tolerance = min(type.tolerance, largest_size);
    prepared.gravity = norm(prepared.dynamics.gravity);
    prepared.contact_radius = max(type.radius, type.fuse_radius);
    if (norm(type.curve) > 0) prepared.curve_axis = unit_or(type.curve, {});
    prepared.stepping = stepping_of(prepared);
    if (prepared.stepping == Stepping::ticks) prepare_ticks(prepared);
    return {Status::ok, prepared};
}

Status validate(const Material& material) {
    DEADEYE_TRY(
        require(within(material.restitution.value_or(0), 0, 1) && is_non_negative(material.friction.value_or(0)),
                Status::bad_bounce));
    DEADEYE_TRY(
        require(material.resistance >= 0 && is_non_negative(material.sheet_thickness), Status::bad_penetration));
    return require(within(material.ricochet_angle, 0, pi / 2), Status::bad_angle);
}

}  // namespace deadeye::detail
