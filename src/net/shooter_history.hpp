#pragma once

#include "deadeye/referee.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

/// Seconds either side of 0. Beyond this a double cannot tell apart two steps of the time on the wire.
inline constexpr double latest_recorded_time = 1e12;

/// How well a claim fits a shooter's states near its time. Each field is the most favourable of any of them.
struct StateMatch {
    bool is_known = false;  ///< Whether there was any state near that time.
    bool can_fire = false;
    Vec3 eye{};                        ///< The nearest to the claimed one.
    double eye_error = infinity;       ///< The distance from that to the claimed one.
    double velocity_error = infinity;  ///< Lengths a second.
    double stance = infinity;
};

/// One shooter's recent states, in a ring that the referee owns.
class ShooterHistory {
public:
    ShooterHistory() = default;
    explicit ShooterHistory(std::span<ShooterState> ring) : ring_(ring) {}

    Status record(const ShooterState& state);
    [[nodiscard]] double newest_time() const { return count_ > 0 ? at(count_ - 1).time : -infinity; }
    /// From the states within `slack` of `time`. Each holds, and moves by its velocity, until the next.
    [[nodiscard]] StateMatch match(double time, double slack, const Body& claimed) const;
    [[nodiscard]] double greatest_haste_since(double time) const;

private:
    [[nodiscard]] std::uint64_t oldest() const { return count_ - std::min<std::uint64_t>(count_, ring_.size()); }
    [[nodiscard]] const ShooterState& at(std::uint64_t i) const {
        assert(i >= oldest() && i < count_);
        return ring_[static_cast<std::size_t>(i % ring_.size())];
    }

    std::span<ShooterState> ring_;
    std::uint64_t count_ = 0;  ///< Of all that were ever recorded.
};

}  // namespace deadeye::detail
