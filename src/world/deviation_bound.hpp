#pragma once

#include "world/prepared_type.hpp"

namespace deadeye::detail {

/// Bounds how far a projectile gets, within a span of time, from where its velocity alone would take it. That needs no
/// step of its flight, so a tick can first find which projectiles are near anything, and then fly each just once.
class DeviationBound {
public:
    DeviationBound(const PreparedType& prepared, double duration);

    /// Whether the bound is the same at any speed.
    [[nodiscard]] bool is_constant() const { return linear_ == 0 && squared_ == 0 && cap_ == infinity; }

    /// `speed` is as `speed_of` gives it. The bound is infinite where the flight's steps may be unstable.
    template <class N>
    [[nodiscard]] DEADEYE_INLINE N at(const N& speed) const {
        const N over_cap = max(speed - N(cap_), N(0));
        const N bound = N(constant_) + speed * (N(linear_) + speed * N(squared_)) + over_cap * N(duration_);
        return select(speed <= N(stable_speed_), bound, N(infinity));
    }

private:
    // The bound is a quadratic in the speed, with these coefficients.
    double constant_ = 0;
    double linear_ = 0;
    double squared_ = 0;
    double cap_ = infinity;           ///< The flight's speed cap. Any speed over it is lost at once.
    double stable_speed_ = infinity;  ///< Above this speed there is no bound.
    double duration_ = 0;             ///< Seconds.
};

/// Whether a type's next tick may start from a higher speed than the one that it moves at.
inline bool has_pending_speed(const PreparedType& prepared) { return prepared.curves() || prepared.has_speed_curve(); }

/// Returns the larger of the speed that it moves at and the speed that its next tick starts from.
inline double speed_of(const PreparedType& prepared, const Vec3& velocity, const Vec3f& pending) {
    return has_pending_speed(prepared) ? max(norm(velocity), norm(velocity + widen(pending))) : norm(velocity);
}

}  // namespace deadeye::detail
