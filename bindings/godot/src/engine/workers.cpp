// Waking a sleeping thread can take as long as a job. So this thread works too, and waits only for jobs that another
// has begun, without going to sleep itself. A worker that comes too late finds nothing left, and is collected later.

#include "engine/workers.hpp"

#include <atomic>
#include <memory>
#include <thread>

#include "engine/object.hpp"

namespace deadeye::godot {
namespace {

struct JobQueue {
    std::size_t count = 0;
    const Callback<void(std::size_t)>* job = nullptr;  ///< It dangles once all are done.
    std::atomic<std::size_t> next{0};
    std::atomic<std::size_t> done{0};
    std::int64_t group = 0;

    void work() {
        for (std::size_t i = next++; i < count; i = next++) {
            (*job)(i);
            ++done;
        }
    }
};

std::vector<std::unique_ptr<JobQueue>> uncollected_queues;

void collect_queues(bool waits_for_all) {
    std::erase_if(uncollected_queues, [&](const std::unique_ptr<JobQueue>& queue) {
        const Object pool = Object::singleton("WorkerThreadPool"_name);
        if (!waits_for_all && !pool.call<bool>("is_group_task_completed"_name, queue->group)) return false;
        pool.call("wait_for_group_task_completion"_name, queue->group);
        return true;
    });
}

}  // namespace

void run_on_workers(std::size_t count, const Callback<void(std::size_t)>& job) {
    static const auto cores = Object::singleton("OS"_name).call<std::size_t>("get_processor_count"_name);
    collect_queues(false);
    // If the pool is busy with the game's own work, more requests would only pile up.
    constexpr std::size_t most_uncollected = 8;
    if (std::min(count, cores) < 2 || uncollected_queues.size() == most_uncollected) {
        for (std::size_t i = 0; i < count; ++i) job(i);
        return;
    }

    JobQueue& queue = *uncollected_queues.emplace_back(std::make_unique<JobQueue>());
    queue.count = count;
    queue.job = &job;
    const auto helpers = static_cast<std::int32_t>(std::min(count, cores) - 1);
    const auto help = [](void* shared, std::uint32_t) { static_cast<JobQueue*>(shared)->work(); };
    const Variant description = "Deadeye";
    const bool is_urgent = true;
    queue.group = api.worker_thread_pool_add_native_group_task(Object::singleton("WorkerThreadPool"_name).pointer(),
                                                               help, &queue, helpers, helpers, is_urgent,
                                                               description.contents(GDEXTENSION_VARIANT_TYPE_STRING));
    queue.work();
    while (queue.done < count) std::this_thread::yield();
}

void collect_workers() { collect_queues(true); }

}  // namespace deadeye::godot
