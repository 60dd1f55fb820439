#pragma once

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "deadeye/world.hpp"

namespace deadeye::cli {

/// The least job system that serves World::advance. The calling thread works too.
///
/// Each thread starts on a share of its own, and only then helps with the others. It thus meets the same projectiles in
/// every phase and tick, while they are still in its cache.
class ThreadPool {
public:
    explicit ThreadPool(std::size_t threads) : shares_(threads) {
        for (std::size_t i = 1; i < threads; ++i) workers_.emplace_back([this, i] { serve(i); });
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
            job_ = &job;
            busy_ = workers_.size();
            for (std::size_t i = 0; i < shares_.size(); ++i) {
                shares_[i].next = count * i / shares_.size();
                shares_[i].end = count * (i + 1) / shares_.size();
            }
            announce(round_);
            work(0);
            if (!workers_.empty()) await_change(finished_, finished);
        };
    }

private:
    /// Each has a cache line to itself.
    struct alignas(64) Share {
        std::atomic<std::size_t> next = 0;
        std::size_t end = 0;
    };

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

    /// A worker's life: one share of each round, until a round comes with no job.
    void serve(std::size_t own) {
        for (unsigned round = 0;; ++round) {
            await_change(round_, round);
            if (job_ == nullptr) return;
            work(own);
            if (--busy_ == 0) announce(finished_);
        }
    }

    void work(std::size_t own) {
        for (std::size_t k = 0; k < shares_.size(); ++k) {
            Share& share = shares_[(own + k) % shares_.size()];
            for (std::size_t i = share.next++; i < share.end; i = share.next++) (*job_)(i);
        }
    }

    const Callback<void(std::size_t)>* job_ = nullptr;
    std::vector<Share> shares_;
    std::atomic<std::size_t> busy_ = 0;
    std::atomic<unsigned> round_ = 0;
    std::atomic<unsigned> finished_ = 0;
    std::vector<std::jthread> workers_;
};

}  // namespace deadeye::cli
