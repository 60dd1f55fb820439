#include "c_api/mirror.hpp"

namespace deadeye::c {
namespace {

/// Splits arrays of all x, all y and all z, and notes any whose length is not a multiple of three.
struct Planes {
    bool is_sound = true;

    template <class T>
    Columns<T> operator()(std::span<T> all) {
        const std::size_t count = all.size() / 3;
        is_sound = is_sound && all.size() % 3 == 0;
        return {all.first(count), all.subspan(count, count), all.last(count)};
    }
};

template <class T>
Status lead_many(std::span<const T> shooter, std::span<const T> speed, std::span<const T> target,
                 std::span<const T> velocity, std::span<T> times, deadeye_simd simd) {
    Planes planes;
    const InterceptBatch<T> batch{planes(shooter),  speed, planes(target),
                                  planes(velocity), times, static_cast<Simd>(simd)};
    return planes.is_sound ? intercept_times(batch) : Status::bad_length;
}

template <class T>
Status spread_many(const deadeye_spread_batch* given, std::span<T> directions, std::span<const T> forward,
                   std::span<const T> half_angle, std::span<const Vec2> points) {
    using V = BasicVec3<T>;
    const SpreadBatch<double> wide = in(given);
    Planes planes;
    SpreadBatch<T> batch{
        wide.spread,  {vec_cast<V>(wide.facing.forward), vec_cast<V>(wide.facing.up), vec_cast<V>(wide.facing.right)},
        wide.seed,    wide.first_shot,
        wide.pellets, planes(forward),
        half_angle,   planes(directions),
        wide.simd};
    batch.spread.points = points;
    const std::span<T> depth = given->flat ? std::exchange(batch.direction.z, {}) : std::span<T>();
    DEADEYE_TRY(planes.is_sound ? spread_directions(batch) : Status::bad_length);
    std::ranges::fill(depth, T{0});
    return Status::ok;
}

template <class T>
Status aim_many(const deadeye_aim_batch* given, const std::array<std::span<const T>, 5>& vectors,
                std::span<const T> speed, std::span<Status> statuses, std::span<T> times, std::span<T> directions) {
    using V = BasicVec3<T>;
    const AimBatch<double> wide = in(given);
    const Flight& f = wide.flight;
    Planes planes;
    const AimBatch<T> batch{planes(vectors[0]),
                            planes(vectors[1]),
                            planes(vectors[2]),
                            planes(vectors[3]),
                            planes(vectors[4]),
                            speed,
                            {vec_cast<V>(f.gravity), f.damping, f.drag, vec_cast<V>(f.wind), f.engine, f.tick_rate,
                             f.substeps, f.max_speed},
                            static_cast<T>(wide.inherit),
                            wide.arc,
                            wide.max_time,
                            statuses,
                            times,
                            {},
                            planes(directions),
                            {},
                            wide.simd};
    return planes.is_sound ? aim_batch(batch) : Status::bad_length;
}

template <class T>
Status segment_many(const std::array<std::span<const double>, 3>& times,
                    const std::array<std::span<const T>, 4>& vectors, std::span<T> positions, deadeye_simd simd) {
    Planes planes;
    const SegmentBatch<T> batch{times[0],           times[1],           planes(vectors[0]),
                                planes(vectors[1]), planes(vectors[2]), planes(vectors[3]),
                                times[2],           planes(positions),  static_cast<Simd>(simd)};
    return planes.is_sound ? segment_positions(batch) : Status::bad_length;
}

}  // namespace

extern "C" {

DEADEYE_API deadeye_status deadeye_intercept_times(const double* shooter, size_t shooter_count, const double* speed,
                                                   size_t speed_count, const double* target, size_t target_count,
                                                   const double* target_velocity, size_t target_velocity_count,
                                                   double* times, size_t times_length, deadeye_simd simd) {
    DEADEYE_NEED(Array{shooter, shooter_count}, Array{speed, speed_count}, Array{target, target_count},
                 Array{target_velocity, target_velocity_count}, Array{times, times_length});
    return code(lead_many(std::span(shooter, shooter_count), std::span(speed, speed_count),
                          std::span(target, target_count), std::span(target_velocity, target_velocity_count),
                          std::span(times, times_length), simd));
}

DEADEYE_API deadeye_status deadeye_spread_directions(const deadeye_spread_batch* batch, double* directions,
                                                     size_t directions_length, const double* forward,
                                                     size_t forward_count, const double* half_angle,
                                                     size_t half_angle_count, const deadeye_vec2* points,
                                                     size_t points_count) {
    DEADEYE_NEED(batch, Array{directions, directions_length}, Array{forward, forward_count},
                 Array{half_angle, half_angle_count}, Array{points, points_count});
    return code(spread_many(batch, std::span(directions, directions_length), std::span(forward, forward_count),
                            std::span(half_angle, half_angle_count), same_layout<const Vec2>(points, points_count)));
}

DEADEYE_API deadeye_status deadeye_aim_many(const deadeye_aim_batch* batch, const double* shooter, size_t shooter_count,
                                            const double* shooter_velocity, size_t shooter_velocity_count,
                                            const double* target, size_t target_count, const double* target_velocity,
                                            size_t target_velocity_count, const double* target_acceleration,
                                            size_t target_acceleration_count, const double* speed, size_t speed_count,
                                            deadeye_status* statuses, size_t statuses_length, double* times,
                                            size_t times_length, double* directions, size_t directions_length) {
    DEADEYE_NEED(batch, Array{shooter, shooter_count}, Array{shooter_velocity, shooter_velocity_count},
                 Array{target, target_count}, Array{target_velocity, target_velocity_count},
                 Array{target_acceleration, target_acceleration_count}, Array{speed, speed_count},
                 Array{statuses, statuses_length}, Array{times, times_length}, Array{directions, directions_length});
    return code(
        aim_many(batch,
                 std::array{std::span(shooter, shooter_count), std::span(shooter_velocity, shooter_velocity_count),
                            std::span(target, target_count), std::span(target_velocity, target_velocity_count),
                            std::span(target_acceleration, target_acceleration_count)},
                 std::span(speed, speed_count), same_layout<Status>(statuses, statuses_length),
                 std::span(times, times_length), std::span(directions, directions_length)));
}

DEADEYE_API deadeye_status deadeye_segment_positions(const double* start_time, size_t start_time_count,
                                                     const double* end_time, size_t end_time_count,
                                                     const double* start_position, size_t start_position_count,
                                                     const double* start_velocity, size_t start_velocity_count,
                                                     const double* end_position, size_t end_position_count,
                                                     const double* end_velocity, size_t end_velocity_count,
                                                     const double* time, size_t time_count, double* positions,
                                                     size_t positions_length, deadeye_simd simd) {
    DEADEYE_NEED(Array{start_time, start_time_count}, Array{end_time, end_time_count},
                 Array{start_position, start_position_count}, Array{start_velocity, start_velocity_count},
                 Array{end_position, end_position_count}, Array{end_velocity, end_velocity_count},
                 Array{time, time_count}, Array{positions, positions_length});
    return code(segment_many(
        {std::span(start_time, start_time_count), std::span(end_time, end_time_count), std::span(time, time_count)},
        std::array{std::span(start_position, start_position_count), std::span(start_velocity, start_velocity_count),
                   std::span(end_position, end_position_count), std::span(end_velocity, end_velocity_count)},
        std::span(positions, positions_length), simd));
}

DEADEYE_API deadeye_status deadeye_intercept_times_f(const float* shooter, size_t shooter_count, const float* speed,
                                                     size_t speed_count, const float* target, size_t target_count,
                                                     const float* target_velocity, size_t target_velocity_count,
                                                     float* times, size_t times_length, deadeye_simd simd) {
    DEADEYE_NEED(Array{shooter, shooter_count}, Array{speed, speed_count}, Array{target, target_count},
                 Array{target_velocity, target_velocity_count}, Array{times, times_length});
    return code(lead_many(std::span(shooter, shooter_count), std::span(speed, speed_count),
                          std::span(target, target_count), std::span(target_velocity, target_velocity_count),
                          std::span(times, times_length), simd));
}

DEADEYE_API deadeye_status deadeye_spread_directions_f(const deadeye_spread_batch* batch, float* directions,
                                                       size_t directions_length, const float* forward,
                                                       size_t forward_count, const float* half_angle,
                                                       size_t half_angle_count, const deadeye_vec2* points,
                                                       size_t points_count) {
    DEADEYE_NEED(batch, Array{directions, directions_length}, Array{forward, forward_count},
                 Array{half_angle, half_angle_count}, Array{points, points_count});
    return code(spread_many(batch, std::span(directions, directions_length), std::span(forward, forward_count),
                            std::span(half_angle, half_angle_count), same_layout<const Vec2>(points, points_count)));
}

DEADEYE_API deadeye_status deadeye_aim_many_f(const deadeye_aim_batch* batch, const float* shooter,
                                              size_t shooter_count, const float* shooter_velocity,
                                              size_t shooter_velocity_count, const float* target, size_t target_count,
                                              const float* target_velocity, size_t target_velocity_count,
                                              const float* target_acceleration, size_t target_acceleration_count,
                                              const float* speed, size_t speed_count, deadeye_status* statuses,
                                              size_t statuses_length, float* times, size_t times_length,
                                              float* directions, size_t directions_length) {
    DEADEYE_NEED(batch, Array{shooter, shooter_count}, Array{shooter_velocity, shooter_velocity_count},
                 Array{target, target_count}, Array{target_velocity, target_velocity_count},
                 Array{target_acceleration, target_acceleration_count}, Array{speed, speed_count},
                 Array{statuses, statuses_length}, Array{times, times_length}, Array{directions, directions_length});
    return code(
        aim_many(batch,
                 std::array{std::span(shooter, shooter_count), std::span(shooter_velocity, shooter_velocity_count),
                            std::span(target, target_count), std::span(target_velocity, target_velocity_count),
                            std::span(target_acceleration, target_acceleration_count)},
                 std::span(speed, speed_count), same_layout<Status>(statuses, statuses_length),
                 std::span(times, times_length), std::span(directions, directions_length)));
}

DEADEYE_API deadeye_status deadeye_segment_positions_f(
    const double* start_time, size_t start_time_count, const double* end_time, size_t end_time_count,
    const float* start_position, size_t start_position_count, const float* start_velocity, size_t start_velocity_count,
    const float* end_position, size_t end_position_count, const float* end_velocity, size_t end_velocity_count,
    const double* time, size_t time_count, float* positions, size_t positions_length, deadeye_simd simd) {
    DEADEYE_NEED(Array{start_time, start_time_count}, Array{end_time, end_time_count},
                 Array{start_position, start_position_count}, Array{start_velocity, start_velocity_count},
                 Array{end_position, end_position_count}, Array{end_velocity, end_velocity_count},
                 Array{time, time_count}, Array{positions, positions_length});
    return code(segment_many(
        {std::span(start_time, start_time_count), std::span(end_time, end_time_count), std::span(time, time_count)},
        std::array{std::span(start_position, start_position_count), std::span(start_velocity, start_velocity_count),
                   std::span(end_position, end_position_count), std::span(end_velocity, end_velocity_count)},
        std::span(positions, positions_length), simd));
}

}  // extern "C"
}  // namespace deadeye::c
