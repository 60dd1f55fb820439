#pragma once

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "deadeye/world.hpp"

namespace deadeye::cli {

/// The least job system that serves World::advance. The calling thread works too.
class ThreadPool {
public:
    explicit ThreadPool(std::size_t threads) {
        for (std::size_t i = 1; i < threads; ++i) {
            workers_.emplace_back([this] {
                for (unsigned round = 0; await_change(round_, round++), job_ != nullptr;) {
                    work();
                    if (--busy_ == 0) announce(finished_);
                }
            });
        }
    }
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool() {
        job_ = nullptr;
        announce(round_);
    }

    ParallelFor jobs() {
        return [this](std::size_t count, const Callback<void(std::size_t)>& job) {
            const unsigned finished = finished_;
            job_ = &job, count_ = count, next_ = 0, busy_ = workers_.size();
            announce(round_);
            work();
            if (!workers_.empty()) await_change(finished_, finished);
        };
    }

private:
    static void announce(std::atomic<unsigned>& counter) {
        ++counter;
        counter.notify_all();
    }

    /// Spins a little first, as engines' job systems do, because waking a thread takes longer than a phase of a tick.
    static void await_change(const std::atomic<unsigned>& counter, unsigned old) {
        const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
        while (counter == old && std::chrono::steady_clock::now() < until) std::this_thread::yield();
        counter.wait(old);
    }

    void work() {
        for (std::size_t i = next_++; i < count_; i = next_++) (*job_)(i);
    }

    const Callback<void(std::size_t)>* job_ = nullptr;
    std::size_t count_ = 0;
    std::atomic<std::size_t> next_ = 0, busy_ = 0;
    std::atomic<unsigned> round_ = 0, finished_ = 0;
    std::vector<std::jthread> workers_;
};

}  // namespace deadeye::cli
