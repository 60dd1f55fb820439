#pragma once

#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

#include "deadeye/world.hpp"

namespace deadeye::cli {

/// The least job system that serves World::advance. The calling thread works too.
class ThreadPool {
public:
    explicit ThreadPool(std::size_t threads) : gate_(static_cast<std::ptrdiff_t>(threads)) {
        for (std::size_t i = 1; i < threads; ++i) {
            workers_.emplace_back([this] {
                for (gate_.arrive_and_wait(); job_; gate_.arrive_and_wait()) work();
            });
        }
    }
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool() {
        job_ = nullptr;
        gate_.arrive_and_wait();
    }

    ParallelFor jobs() {
        return [this](std::size_t count, const Callback<void(std::size_t)>& job) {
            job_ = &job, count_ = count, next_ = 0;
            gate_.arrive_and_wait();
            work();
        };
    }

private:
    void work() {
        for (std::size_t i = next_++; i < count_; i = next_++) (*job_)(i);
        gate_.arrive_and_wait();
    }

    std::barrier<> gate_;
    const Callback<void(std::size_t)>* job_ = nullptr;
    std::size_t count_ = 0;
    std::atomic<std::size_t> next_ = 0;
    std::vector<std::jthread> workers_;
};

}  // namespace deadeye::cli
