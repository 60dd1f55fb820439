#pragma once

#include "deadeye/referee.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

/// The most that a shooter's states near one time say in favour of a claim.
struct Alibi {
    bool is_known = false;
    bool can_fire = false;
    Vec3 eye{};  ///< The nearest to the claimed one.
    double eye_error = infinity, velocity_error = infinity;
    double stance = infinity;
};

/// One shooter's recent states, in a ring that the referee owns.
class ShooterTrail {
public:
    ShooterTrail() = default;
    explicit ShooterTrail(std::span<ShooterState> ring) : ring_(ring) {}

    Status record(const ShooterState& state);
    [[nodiscard]] double newest_time() const { return count_ > 0 ? at(count_ - 1).time : -infinity; }
    /// From the states within `slack` of `time`. Each holds, and moves by its velocity, until the next.
    [[nodiscard]] Alibi alibi(double time, double slack, const Body& claimed) const;
    [[nodiscard]] double greatest_haste_since(double time) const;

private:
    [[nodiscard]] std::uint64_t oldest() const { return count_ - std::min<std::uint64_t>(count_, ring_.size()); }
    [[nodiscard]] const ShooterState& at(std::uint64_t i) const {
        return ring_[static_cast<std::size_t>(i % ring_.size())];
    }

    std::span<ShooterState> ring_;
    std::uint64_t count_ = 0;  ///< Of all that were ever recorded.
};

}  // namespace deadeye::detail
