#pragma once

// The batches. C gives the vectors of one as a single array, of all the x, then all the y, then all the z.

#include "c_api/arguments.hpp"

namespace deadeye::c {

/// Splits such arrays, and notes any whose length is not a multiple of three.
struct Planes {
    bool is_sound = true;

    template <class T>
    DEADEYE_NOINLINE Columns<T> operator()(std::span<T> all) {
        const std::size_t count = all.size() / 3;
        is_sound = is_sound && all.size() % 3 == 0;
        return {all.first(count), all.subspan(count, count), all.last(count)};
    }
};

template <class T>
using Input = std::span<const T>;

template <class T>
Status lead_many(Input<T> shooter, Input<T> speed, Input<T> target, Input<T> target_velocity, std::span<T> times,
                 Simd simd) {
    Planes planes;
    const InterceptBatch<T> batch{.shooter = planes(shooter),
                                  .speed = speed,
                                  .target = planes(target),
                                  .target_velocity = planes(target_velocity),
                                  .time = times,
                                  .simd = simd};
    return planes.is_sound ? intercept_times(batch) : Status::bad_length;
}

template <class T>
Status spread_many(const deadeye_spread_batch* given, std::span<T> directions, Input<T> forward, Input<T> half_angle,
                   Input<Vec2> points) {
    DEADEYE_MASK_TRAPS(spread_many<T>(given, directions, forward, half_angle, points));
    using V = BasicVec3<T>;
    const SpreadBatch<double> wide = in(given);
    Planes planes;
    SpreadBatch<T> batch{
        .spread = wide.spread,
        .facing = {vec_cast<V>(wide.facing.forward), vec_cast<V>(wide.facing.up), vec_cast<V>(wide.facing.right)},
        .seed = wide.seed,
        .first_shot = wide.first_shot,
        .pellets = wide.pellets,
        .forward = planes(forward),
        .half_angle = half_angle,
        .direction = planes(directions),
        .simd = wide.simd};
    batch.spread.points = points;
    const std::span<T> depth = given->flat ? std::exchange(batch.direction.z, {}) : std::span<T>();
    DEADEYE_TRY(planes.is_sound ? spread_directions(batch) : Status::bad_length);
    detail::fill_with(depth, T{0});
    return Status::ok;
}

template <class T>
Status aim_many(const deadeye_aim_batch* given, Input<T> shooter, Input<T> shooter_velocity, Input<T> target,
                Input<T> target_velocity, Input<T> target_acceleration, Input<T> speed, std::span<Status> statuses,
                std::span<T> times, std::span<T> directions, std::span<T> points, std::span<T> velocities) {
    DEADEYE_MASK_TRAPS(aim_many<T>(given, shooter, shooter_velocity, target, target_velocity, target_acceleration,
                                   speed, statuses, times, directions, points, velocities));
    const AimBatch<double> wide = in(given);
    const Flight& flight = wide.flight;
    Planes planes;
    const AimBatch<T> batch{.shooter = planes(shooter),
                            .shooter_velocity = planes(shooter_velocity),
                            .target = planes(target),
                            .target_velocity = planes(target_velocity),
                            .target_acceleration = planes(target_acceleration),
                            .speed = speed,
                            .flight = {.gravity = vec_cast<BasicVec3<T>>(flight.gravity),
                                       .damping = flight.damping,
                                       .drag = flight.drag,
                                       .wind = vec_cast<BasicVec3<T>>(flight.wind),
                                       .engine = flight.engine,
                                       .tick_rate = flight.tick_rate,
                                       .substeps = flight.substeps,
                                       .max_speed = flight.max_speed,
                                       .thrust = flight.thrust},
                            .inherit = static_cast<T>(wide.inherit),
                            .arc = wide.arc,
                            .max_time = wide.max_time,
                            .status = statuses,
                            .time = times,
                            .point = planes(points),
                            .direction = planes(directions),
                            .velocity = planes(velocities),
                            .simd = wide.simd};
    return planes.is_sound ? aim_batch(batch) : Status::bad_length;
}

template <class T>
Status segment_many(Input<double> start_time, Input<double> end_time, Input<T> start_position, Input<T> start_velocity,
                    Input<T> end_position, Input<T> end_velocity, Input<double> time, std::span<T> positions,
                    Simd simd) {
    Planes planes;
    const SegmentBatch<T> batch{.start_time = start_time,
                                .end_time = end_time,
                                .start_position = planes(start_position),
                                .start_velocity = planes(start_velocity),
                                .end_position = planes(end_position),
                                .end_velocity = planes(end_velocity),
                                .time = time,
                                .position = planes(positions),
                                .simd = simd};
    return planes.is_sound ? segment_positions(batch) : Status::bad_length;
}

}  // namespace deadeye::c
