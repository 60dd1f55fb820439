#pragma once

#include <atomic>

#include "world/projectiles.hpp"

namespace deadeye::detail {

/// The state that the contact solver has left a projectile in.
struct SolverOutcome {
    MutableState state;
    std::uint32_t index;  ///< Of the projectile, in the world's arrays.
    double clear_until;
};

/// Keeps the solver's outcomes until the tick is known to succeed. There is not room for one for every projectile, so
/// in a tick with a great many contacts the rest are solved a second time.
class SolverOutcomes {
public:
    explicit SolverOutcomes(std::uint32_t projectiles) {
        // A small world has room for all. A large one spends on this what is left of each projectile's 192 bytes.
        constexpr std::uint32_t first = 1000;
        constexpr std::uint32_t projectiles_for_each_more = 56;
        capacity_ = std::min(projectiles, first) + projectiles / projectiles_for_each_more;
    }
    void allocate(Arena& arena) {
        items_ = arena.take<SolverOutcome>(capacity_);
        count_ = arena.take<std::atomic<std::uint32_t>>(1);
    }

    void clear() const { count_->store(0, std::memory_order_relaxed); }
    /// Returns false if there is no room. It may be called from any thread.
    [[nodiscard]] bool keep(const SolverOutcome& outcome) const {
        const std::uint32_t i = count_->fetch_add(1, std::memory_order_relaxed);
        if (i < capacity_) items_[i] = outcome;
        return i < capacity_;
    }
    [[nodiscard]] bool has_overflowed() const { return count_->load(std::memory_order_relaxed) > capacity_; }
    [[nodiscard]] std::span<const SolverOutcome> all() const {
        return {items_, std::min(count_->load(std::memory_order_relaxed), capacity_)};
    }

private:
    std::uint32_t capacity_ = 0;
    SolverOutcome* items_ = nullptr;
    std::atomic<std::uint32_t>* count_ = nullptr;
};

}  // namespace deadeye::detail
