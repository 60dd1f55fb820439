#pragma once

#include "track/timeline.hpp"

namespace deadeye::detail {

/// The entity at `time`, but no earlier than `earliest` or its last teleport, and no later than its newest snapshot.
inline View rewind(const Timeline& timeline, double time, double earliest) {
    return timeline.view(smaller(larger(time, larger(earliest, timeline.epoch_start())), timeline.newest().time), 0);
}

}  // namespace deadeye::detail
