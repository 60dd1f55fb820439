#pragma once

#include <cstddef>
#include <deadeye/callback.hpp>

namespace deadeye::godot {

/// Calls `job(i)` once for each i below `count`, on this thread and those of the engine's WorkerThreadPool.
void run_on_workers(std::size_t count, const Callback<void(std::size_t)>& job);

/// Waits until no worker can still come to an earlier call, so that the library may be unloaded.
void collect_workers();

}  // namespace deadeye::godot
