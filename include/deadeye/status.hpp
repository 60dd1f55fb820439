#pragma once

#include <cstdint>

namespace deadeye {

/// How a call ended. A call that refuses its input changes nothing. Values are only ever appended.
enum class Status : std::int32_t {
    ok,
    unreachable,
    blocked,
    outside_pitch_limits,
    speed_capped,
    empty,
    time_not_later,
    too_long,
    out_of_memory,
    unsupported_simd,
    bad_length,
    bad_position,
    bad_velocity,
    bad_acceleration,
    bad_orientation,
    bad_direction,
    bad_speed,
    bad_time,
    bad_angle,
    bad_radius,
    bad_inherit,
    bad_gravity,
    bad_wind,
    bad_drag,
    bad_damping,
    bad_engine,
    bad_tick_rate,
    bad_substeps,
    bad_max_speed,
    bad_tolerance,
    bad_goal,
    bad_turret,
    bad_pattern,
    bad_pellet,
    bad_option,
    bad_capacity,
    not_created,
    full,
    unknown_id,
    bad_fire_mode,
    bad_ammunition,
    bad_shape,
    bad_bounce,
    bad_projectile_type,
    stale_handle,
    too_many_projectiles,
    too_many_colliders,
    truncated,
    malformed,
    wrong_version,
    out_of_bounds,
    null_pointer,
    flushes_denormals,
    wrong_rounding,
    results_differ,
};

/// The enumerator's own name, such as "bad_drag".
const char* to_string(Status status);

/// A sentence for people that gives the cause, such as "drag must be finite and not negative".
const char* describe(Status status);

/// A value, or the reason why there is none. It is true when the status is `ok`.
template <class T>
struct [[nodiscard]] Result {
    Status status = Status::ok;
    T value{};

    explicit operator bool() const { return status == Status::ok; }
    const T& operator*() const { return value; }
    T& operator*() { return value; }
    const T* operator->() const { return &value; }
    T* operator->() { return &value; }
};

}  // namespace deadeye
