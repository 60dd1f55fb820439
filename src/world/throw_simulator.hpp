#pragma once

#include "world/bounce_planes.hpp"
#include "world/world_core.hpp"

namespace deadeye::detail {

/// A throw, and how near it came.
struct Throw {
    ThrowLaunch launch{};
    double time = 0;         ///< Of its arrival, or of its nearest approach.
    Vec3 offset{};           ///< From the target then.
    double miss = infinity;  ///< The offset's length. It is infinite for a throw that is not allowed.
    std::uint32_t bounces = 0;
    bool has_hit = false;  ///< It met a collider around the target.
};

/// Flies a bank request's throws through a world, and counts them.
class ThrowSimulator {
public:
    ThrowSimulator(const WorldCore& world, const BankRequest& request);

    /// In long chords, which cut corners. Its bounces go to the sink.
    Throw fly_rough(const ThrowLaunch& launch, const EventSink* sink = nullptr);
    /// As the world would, to about where a throw like it arrived.
    Throw fly_exact(const ThrowLaunch& launch, double time);
    /// The throw as it is in a game's ticks, if it arrives there too. Its bounces go to the sink.
    std::optional<Throw> confirmed(const Throw& thrown, EventSink sink);

    [[nodiscard]] bool arrives(const Throw& thrown) const { return thrown.has_hit || thrown.miss <= within_; }
    [[nodiscard]] bool is_out_of_range() const;
    /// Whether a wall is between a throw's nearest approach and the target.
    [[nodiscard]] bool is_walled_off(const Throw& thrown) const;
    [[nodiscard]] Vec3 velocity_of(const ThrowLaunch& launch) const {
        return launch.direction * launch.speed + request_.shooter.velocity * request_.inherit;
    }
    [[nodiscard]] const PreparedType& type() const { return world_.types[request_.label.type]; }
    [[nodiscard]] double rough_tolerance() const { return rough_type_.type.tolerance; }
    [[nodiscard]] double duration() const { return duration_; }
    /// How far from the shooter any throw has been.
    [[nodiscard]] double farthest_seen() const { return sqrt(farthest_squared_); }
    [[nodiscard]] std::uint32_t throws() const { return throws_; }
    [[nodiscard]] std::uint32_t throws_left() const { return request_.max_throws - throws_; }

private:
    class ThrowRun;

    [[nodiscard]] double farthest_in(double seconds, double speed) const;

    const WorldCore& world_;
    const BankRequest& request_;
    PreparedType rough_type_;
    double duration_, rough_step_, within_;
    double farthest_squared_ = 0;
    std::uint32_t throws_ = 0;
};

}  // namespace deadeye::detail
