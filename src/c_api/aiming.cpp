#include "aim/problem.hpp"
#include "c_api/mirror.hpp"

namespace deadeye::c {
namespace {

/// A C request as the C++ one, which refers to this object.
class Request {
public:
    explicit Request(const deadeye_aim_request* c)
        : request(in(c)), general{request, c->flat != 0, false}, turret_(in(&c->turret)) {
        if (c->has_turret) request.turret = &turret_;
        if (c->path) {
            request.target.path = [c](double ahead) {
                deadeye_vec3 position{};
                c->path(ahead, &position, c->user);
                return in(&position);
            };
        }
        if (c->line_of_fire) {
            request.line_of_fire = [c](const Shot& shot) {
                deadeye_shot offered;
                put(&offered, shot);
                return c->line_of_fire(&offered, c->user) != 0;
            };
        }
    }
    Request(const Request&) = delete;
    Request& operator=(const Request&) = delete;

    AimRequest request;
    detail::GeneralRequest general;

private:
    Turret turret_;
};

Spread with_points(const deadeye_spread* given, const deadeye_vec2* points, std::size_t count) {
    Spread spread = in(given);
    spread.points = same_layout<const Vec2>(points, count);
    return spread;
}

}  // namespace

deadeye_status aim_at(const deadeye_aim_request* request, const Callback<Vec3(double)>& path, deadeye_shot* out_shot) {
    Request converted(request);
    if (path) converted.request.target.path = path;
    // Only a turret tells 2D from 3D with z = 0.
    const Shot shot = request->has_turret ? detail::aim_in_general(converted.general) : aim(converted.request);
    put(out_shot, shot);
    return code(shot.status);
}

extern "C" {

DEADEYE_API double deadeye_intercept_time(const deadeye_vec3* shooter, double speed, const deadeye_vec3* target,
                                          const deadeye_vec3* target_velocity) {
    return all_given(shooter, target, target_velocity)
               ? intercept_time(in(shooter), speed, in(target), in(target_velocity))
               : detail::not_a_number;
}

DEADEYE_API deadeye_status deadeye_intercept_point(const deadeye_vec3* shooter, double speed,
                                                   const deadeye_vec3* target, const deadeye_vec3* target_velocity,
                                                   deadeye_vec3* out_point) {
    DEADEYE_NEED(shooter, target, target_velocity, out_point);
    const std::optional<Vec3> point = intercept_point(in(shooter), speed, in(target), in(target_velocity));
    return give(out_point, Result<Vec3>{point ? Status::ok : Status::unreachable, point.value_or(Vec3{})});
}

DEADEYE_API deadeye_status deadeye_position_after(const deadeye_motion* motion, double time,
                                                  deadeye_vec3* out_position) {
    DEADEYE_NEED(motion, out_position);
    return give(out_position, position_after(in(motion), time));
}

DEADEYE_API deadeye_status deadeye_apex_of(const deadeye_motion* motion, deadeye_apex* out_apex) {
    DEADEYE_NEED(motion, out_apex);
    return give(out_apex, apex(in(motion)));
}

DEADEYE_API deadeye_status deadeye_time_to_plane(const deadeye_motion* motion, const deadeye_vec3* point,
                                                 const deadeye_vec3* normal, double* out_time) {
    DEADEYE_NEED(motion, point, normal, out_time);
    return give(out_time, time_to_plane(in(motion), in(point), in(normal)));
}

DEADEYE_API deadeye_status deadeye_fly(const deadeye_flight* flight, const deadeye_body* launch, double time,
                                       deadeye_body* out_body) {
    DEADEYE_NEED(flight, launch, out_body);
    return give(out_body, fly(in(flight), in(launch), time));
}

DEADEYE_API deadeye_status deadeye_sample_flight(const deadeye_flight* flight, const deadeye_body* launch,
                                                 double duration, deadeye_vec3* points, size_t points_length) {
    DEADEYE_NEED(flight, launch, Array{points, points_length});
    return code(sample_flight(in(flight), in(launch), duration, same_layout<Vec3>(points, points_length)));
}

DEADEYE_API deadeye_status deadeye_aim(const deadeye_aim_request* request, deadeye_shot* out_shot) {
    DEADEYE_NEED(request, out_shot);
    return aim_at(request, {}, out_shot);
}

DEADEYE_API deadeye_status deadeye_aim_along_route(const deadeye_aim_request* request, const deadeye_vec3* route,
                                                   size_t route_count, double speed, double travelled,
                                                   deadeye_shot* out_shot) {
    DEADEYE_NEED(request, Array{route, route_count}, out_shot);
    return aim_at(request, Route{same_layout<const Vec3>(route, route_count), speed, travelled}, out_shot);
}

DEADEYE_API deadeye_status deadeye_aim_all(const deadeye_aim_request* request, deadeye_shot* shots,
                                           size_t shots_capacity, size_t* out_count) {
    DEADEYE_NEED(request, Array{shots, shots_capacity}, out_count);
    if (shots_capacity == 0) return DEADEYE_STATUS_BAD_LENGTH;
    std::size_t count = 0;
    return give_count(out_count, detail::aim_all_in_general(Request(request).general, [&](const Shot& shot) {
                          put(shots + count++, shot);
                          return count < shots_capacity;
                      }));
}

DEADEYE_API deadeye_status deadeye_max_range(const deadeye_range_request* request, deadeye_range* out_range) {
    DEADEYE_NEED(request, out_range);
    return give(out_range, max_range(in(request)));
}

DEADEYE_API deadeye_status deadeye_hit_chance(const deadeye_aim_request* request, const deadeye_shot* shot,
                                              const deadeye_spread* spread, double radius, uint32_t pellets,
                                              const deadeye_vec2* points, size_t points_count, double* out_chance) {
    DEADEYE_NEED(request, shot, spread, Array{points, points_count}, out_chance);
    return give(out_chance, detail::chance_in_general(Request(request).general, in(shot),
                                                      with_points(spread, points, points_count), radius, pellets));
}

DEADEYE_API double deadeye_half_angle_at(double radius, double range) { return half_angle_at(radius, range); }

DEADEYE_API deadeye_status deadeye_unit_axes(const deadeye_facing* facing, deadeye_facing* out_axes) {
    DEADEYE_NEED(facing, out_axes);
    return give(out_axes, unit_axes(in(facing)));
}

DEADEYE_API deadeye_status deadeye_spread_direction(const deadeye_spread* spread, const deadeye_facing* facing,
                                                    const deadeye_pellet* pellet, deadeye_bool flat,
                                                    const deadeye_vec2* points, size_t points_count,
                                                    deadeye_vec3* out_direction) {
    DEADEYE_NEED(spread, facing, pellet, Array{points, points_count}, out_direction);
    const Spread cone = with_points(spread, points, points_count);
    if (!flat) return give(out_direction, spread_direction(cone, in(facing), in(pellet)));
    const Result<Vec2> direction =
        spread_direction<Vec2>(cone, {vec_cast<Vec2>(facing->forward), {}, vec_cast<Vec2>(facing->right)}, in(pellet));
    return give(out_direction, Result<Vec3>{direction.status, vec_cast<Vec3>(*direction)});
}

DEADEYE_API deadeye_status deadeye_launch(const deadeye_body* muzzle, const deadeye_vec3* direction, double speed,
                                          double inherit, deadeye_body* out_body) {
    DEADEYE_NEED(muzzle, direction, out_body);
    return give(out_body, launch(in(muzzle), in(direction), speed, inherit));
}

}  // extern "C"
}  // namespace deadeye::c
