#pragma once

// Checks on snapshots, and their conversions between 2D and the 3D in which all the work is done.

#include "deadeye/snapshot.hpp"
#include "math/quat.hpp"

namespace deadeye::detail {

/// Whether a time is within 30,000 years of 0, where a double still tells apart a tenth of a millisecond.
inline bool is_clock_time(double seconds) {
    constexpr double limit = 1e12;
    return abs(seconds) < limit;
}

/// Epochs are counters that may wrap round, so they are compared by their difference.
inline bool is_newer_epoch(std::uint32_t epoch, std::uint32_t other) {
    return static_cast<std::int32_t>(epoch - other) > 0;
}

/// Checks all but its group and the game's values, whose limits are its receiver's.
Status check(const Snapshot& snapshot);

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is never given a temporary, and a copy is slow.
inline const Snapshot& widen(const Snapshot& snapshot) { return snapshot; }
Snapshot widen(const Snapshot2& flat);

template <Vector V>
BasicSnapshot<V> narrow(const Snapshot& snapshot) {
    if constexpr (V::dimensions == 3) {
        return snapshot;
    } else {
        Snapshot2 flat{.time = snapshot.time,
                       .position = vec_cast<V>(snapshot.position),
                       .epoch = snapshot.epoch,
                       .group = snapshot.group,
                       .values = snapshot.values};
        if (snapshot.velocity) flat.velocity = vec_cast<V>(*snapshot.velocity);
        if (snapshot.acceleration) flat.acceleration = vec_cast<V>(*snapshot.acceleration);
        if (snapshot.rotation) flat.rotation = turn_of(*snapshot.rotation).z;
        if (snapshot.angular_velocity) flat.angular_velocity = snapshot.angular_velocity->z;
        return flat;
    }
}

template <Vector V>
BasicView<V> narrow(const View& view) {
    if constexpr (V::dimensions == 3) {
        return view;
    } else {
        return {.time = view.time,
                .position = vec_cast<V>(view.position),
                .velocity = vec_cast<V>(view.velocity),
                .rotation = turn_of(view.rotation).z,
                .epoch = view.epoch,
                .stale = view.stale,
                .absent = view.absent};
    }
}

}  // namespace deadeye::detail
