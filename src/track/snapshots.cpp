#include "track/snapshots.hpp"

namespace deadeye::detail {

Status check(const Snapshot& snapshot) {
    // These are far beyond any game. Much larger numbers would overflow when they are squared or extrapolated, and so
    // spoil later views. The second is in radians a second.
    constexpr double max_squared_length = 1e60;
    constexpr double max_angular_speed = 1e6;
    const auto is_in_range = [](const Vec3& v) { return dot(v, v) < max_squared_length; };
    DEADEYE_TRY(require(is_clock_time(snapshot.time), Status::bad_time));
    DEADEYE_TRY(require(is_in_range(snapshot.position), Status::bad_position));
    DEADEYE_TRY(require(!snapshot.velocity || is_in_range(*snapshot.velocity), Status::bad_velocity));
    DEADEYE_TRY(require(!snapshot.acceleration || is_in_range(*snapshot.acceleration), Status::bad_acceleration));
    DEADEYE_TRY(require(!snapshot.rotation || is_rotation(*snapshot.rotation), Status::bad_orientation));
    return require(!snapshot.angular_velocity || norm(*snapshot.angular_velocity) < max_angular_speed,
                   Status::bad_orientation);
}

Snapshot widen(const Snapshot2& flat) {
    Snapshot snapshot{.time = flat.time,
                      .position = widen(flat.position),
                      .epoch = flat.epoch,
                      .group = flat.group,
                      .values = flat.values};
    if (flat.velocity) snapshot.velocity = widen(*flat.velocity);
    if (flat.acceleration) snapshot.acceleration = widen(*flat.acceleration);
    if (flat.rotation) snapshot.rotation = rotation_by({0, 0, *flat.rotation});
    if (flat.angular_velocity) snapshot.angular_velocity = Vec3{0, 0, *flat.angular_velocity};
    return snapshot;
}

}  // namespace deadeye::detail
