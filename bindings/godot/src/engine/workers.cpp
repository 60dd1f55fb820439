#include "engine/workers.hpp"

#include <atomic>

#include "engine/object.hpp"

namespace deadeye::godot {
namespace {

/// Each thread takes the next job that is left, so one that wakes late holds nobody up.
struct JobQueue {
    std::size_t count;
    const Callback<void(std::size_t)>& job;
    std::atomic<std::size_t> next{0};

    void work() {
        for (std::size_t i = next++; i < count; i = next++) job(i);
    }
};

}  // namespace

void run_on_workers(std::size_t count, const Callback<void(std::size_t)>& job) {
    static const auto cores = Object::singleton("OS"_name).call<std::size_t>("get_processor_count"_name);
    JobQueue queue{count, job};
    if (std::min(count, cores) < 2) {
        queue.work();
        return;
    }

    const auto helpers = static_cast<std::int32_t>(std::min(count, cores) - 1);
    const Object pool = Object::singleton("WorkerThreadPool"_name);
    const Variant description = "Deadeye";
    const bool is_urgent = true;
    const std::int64_t group = api.worker_thread_pool_add_native_group_task(
        pool.pointer(), [](void* shared, std::uint32_t) { static_cast<JobQueue*>(shared)->work(); }, &queue, helpers,
        helpers, is_urgent, description.contents(GDEXTENSION_VARIANT_TYPE_STRING));
    queue.work();
    pool.call("wait_for_group_task_completion"_name, group);
}

}  // namespace deadeye::godot
