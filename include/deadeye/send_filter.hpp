#pragma once

#include <optional>

#include "deadeye/snapshot.hpp"
#include "deadeye/status.hpp"

namespace deadeye {

/// The sender's side of dead reckoning, for one entity: it lets a snapshot through only when the receiver would
/// otherwise be too far off. It reckons from the rates in the snapshot that it last let through, and does not
/// look at the game's values.
template <Vector V>
struct BasicSendFilter {
    double position_threshold = 0;                ///< How far off the receiver may be: a distance, 0 or more.
    double angle_threshold = 0;                   ///< How far off its rotation may be: radians, 0 or more.
    double heartbeat = 0.25;                      ///< The most seconds between two snapshots.
    Model model = Model::linear;                  ///< The receiver's. Not `learned`, which the sender cannot follow.
    std::optional<BasicSnapshot<V>> last_sent{};  ///< The snapshot that it last let through. `offer` keeps it.

    /// Whether to send this snapshot, which is then taken as sent. A new epoch always goes, as does coming to a stop.
    /// One of the same epoch that is no later than the last sent is `time_not_later`.
    Result<bool> offer(const BasicSnapshot<V>& snapshot);
};
using SendFilter = BasicSendFilter<Vec3>;
using SendFilter2 = BasicSendFilter<Vec2>;

}  // namespace deadeye
