#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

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
    no_contact,
    wrong_kind,
    no_pellets,
    bad_index,
    no_faces,
    too_many_faces,
    bad_part_count,
    bad_pose_count,
    too_many_parts,
    history_too_short,
    bad_thrust,
    bad_penetration,
    bad_guidance,
    bad_speed_curve,
    damaged,
    missing_mesh,
    does_not_fit,
    bad_game_value,
    bad_group,
    bad_step,
    duplicate_id,
    wrong_format,
    missing_baseline,
    outside_yaw_limits,
    undecided,
    cancelled,
    wrong_dimensions,
    busy,
};

/// The enumerator's own name, such as "bad_drag".
const char* to_string(Status status);

/// A sentence for people that gives the cause, such as "drag must be finite and not negative".
const char* describe(Status status);

/// A value, or the reason why there is none. It is true when the status is `ok`.
template <class T>
struct Result {
    Status status = Status::ok;
    T value{};

    explicit operator bool() const { return status == Status::ok; }
    const T& operator*() const& { return value; }
    T& operator*() & { return value; }
    T operator*() && { return std::move(value); }
    const T* operator->() const { return &value; }
    T* operator->() { return &value; }
};

/// The front of the caller's array, as far as a call filled it. Loop over it, or pass it on as a span.
/// It is true when the status is `ok`, and empty when it is not.
template <class T>
struct Written {
    Status status = Status::ok;
    std::span<T> items{};
    std::size_t needed = 0;  ///< With `full`, the size of array to try again with.

    explicit operator bool() const { return status == Status::ok; }
    [[nodiscard]] T* begin() const { return items.data(); }
    [[nodiscard]] T* end() const { return items.data() + items.size(); }
    [[nodiscard]] T* data() const { return items.data(); }
    [[nodiscard]] std::size_t size() const { return items.size(); }
    [[nodiscard]] bool empty() const { return items.empty(); }
    T& operator[](std::size_t i) const { return items[i]; }
};

}  // namespace deadeye
