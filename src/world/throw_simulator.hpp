#pragma once

// Flies the throws of a bank shot with the world's own contact solver, so that what is found is what the game will do.

#include "world/bounce_planes.hpp"
#include "world/world_core.hpp"

namespace deadeye::detail {

/// A throw, and how near it came.
struct Throw {
    ThrowLaunch launch{};
    double time = 0;         ///< Seconds from the launch to its arrival, or to its nearest approach.
    Vec3 offset{};           ///< From the target then.
    double miss = infinity;  ///< The offset's length. It is infinite for a throw that is not allowed.
    std::uint32_t bounces = 0;
    bool has_hit = false;  ///< It met a collider around the target.
};

/// Flies a bank request's throws through a world, and counts them.
class ThrowSimulator {
public:
    ThrowSimulator(const WorldCore& world, const BankRequest& request);

    /// Flies a throw in long chords, which cut corners. Its bounces go to the sink.
    Throw fly_rough(const ThrowLaunch& launch, const EventSink* sink = nullptr);
    /// Flies a throw as the world would, to its nearest approach. `time` is about when a throw like it arrived.
    Throw fly_exact(const ThrowLaunch& launch, double time);
    /// Returns the throw as it is in a game's ticks, if it arrives there too. Its bounces go to the sink.
    std::optional<Throw> confirmed(const Throw& thrown, EventSink sink);

    [[nodiscard]] bool arrives(const Throw& thrown) const { return thrown.has_hit || thrown.miss <= within_; }
    /// Whether no throw could get as far as the target, whatever it bounced on.
    [[nodiscard]] bool is_out_of_range() const;
    /// Whether a wall is between a throw's nearest approach and the target.
    [[nodiscard]] bool is_occluded(const Throw& thrown) const;
    [[nodiscard]] Vec3 velocity_of(const ThrowLaunch& launch) const {
        return launch.direction * launch.speed + request_.shooter.velocity * request_.inherit;
    }
    [[nodiscard]] const PreparedType& type() const { return world_.types[request_.label.type]; }
    [[nodiscard]] double rough_tolerance() const { return rough_type_.type.tolerance; }
    /// The most seconds that a throw is followed for.
    [[nodiscard]] double duration() const { return duration_; }
    /// How far from the shooter any throw has been.
    [[nodiscard]] double farthest_seen() const { return sqrt(farthest_squared_); }
    [[nodiscard]] std::uint32_t throws() const { return throws_; }
    [[nodiscard]] std::uint32_t throws_left() const {
        assert(throws_ <= request_.max_throws);
        return request_.max_throws - throws_;
    }

private:
    class ThrowRun;

    [[nodiscard]] double farthest_in(double seconds, double speed) const;

    const WorldCore& world_;
    const BankRequest& request_;
    PreparedType rough_type_;  ///< The request's type, with a wider tolerance.
    double duration_;
    double rough_step_;  ///< Seconds between the points that a rough throw is compared with the target at.
    double within_;      ///< The largest miss that counts as arriving.
    double farthest_squared_ = 0;
    std::uint32_t throws_ = 0;
};

}  // namespace deadeye::detail
