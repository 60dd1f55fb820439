#pragma once

#include "deadeye/aim.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

Status check(const Turret& turret);

/// How a barrel must point for its line to pass through a place.
struct BarrelAim {
    Vec3 direction;              ///< Its length is 1.
    double distance;             ///< From the muzzle to the place. It is negative if the barrel reaches past it.
    double blind_distance;       ///< If positive, no line of the barrel passes through the place, by about this far.
    bool is_overturned = false;  ///< An offset barrel is past the vertical, where its offsets change sides.
};

/// A turret's geometry: where its muzzle is, where it may point, and how it gets there.
class Mount {
public:
    /// A checked turret, or null for a bare muzzle.
    Mount(const Turret* turret, const Vec3& gravity, bool flat);

    [[nodiscard]] const Turret& turret() const { return turret_; }
    [[nodiscard]] bool is_flat() const { return flat_; }
    [[nodiscard]] bool is_offset() const { return right_ != 0 || turret_.barrel_up != 0; }
    /// Where the muzzle is from the pivot, for a barrel along a unit direction.
    [[nodiscard]] Vec3 muzzle(const Vec3& direction) const;

    /// Points the barrel at a place, which is relative to the pivot. A barrel that sits above its pivot can cover what
    /// is nearly overhead in a second way, which is by facing away from it: `leans_back`.
    [[nodiscard]] BarrelAim aim_at(const Vec3& place, bool leans_back = false) const;
    /// Whether a direction is about steep enough for that.
    [[nodiscard]] bool may_lean_back(const Vec3& direction, double distance) const;

    /// The radians by which a direction is outside the limits; not positive inside them.
    [[nodiscard]] double pitch_excess(const Vec3& direction) const;
    [[nodiscard]] double yaw_excess(const Vec3& direction) const;

    /// The seconds until the barrel is within its tolerance of a direction. It is negative if it is so already.
    [[nodiscard]] double swing_time(const Vec3& direction) const {
        const Vec2 times = swing_times(direction);
        return max(times.x, times.y);
    }
    /// The same for the yaw and for the pitch. If they do not turn apart, the first is for both.
    [[nodiscard]] Vec2 swing_times(const Vec3& direction) const;
    /// The most seconds that a swing to any direction takes. It is 0 for a barrel that turns at once.
    [[nodiscard]] double longest_swing() const { return longest_swing_; }
    /// The barrel's direction after swinging for a time, which ends within the limits.
    [[nodiscard]] Vec3 swung_towards(const Vec3& direction, double seconds) const;

private:
    struct Angles {
        double yaw, pitch;  ///< Radians.
    };
    /// The shortest way between two directions that keeps within the pitch limits: along a great circle to the limit,
    /// round on it, and along another great circle. Lengths are radians.
    struct Detour {
        double length;
        double to_limit = 0;
        double on_limit = 0;
        Angles joins{};  ///< Where it comes onto the limit.
        double yaw_on_limit = 0;
    };

    void choose_axes(const Vec3& gravity);
    void choose_yaw_limits();
    [[nodiscard]] bool limits_yaw() const { return min_yaw_ > -infinity; }
    [[nodiscard]] double pitch_of(const Vec3& direction) const;
    [[nodiscard]] double yaw_of(const Vec3& direction) const;
    [[nodiscard]] Vec3 direction_of(const Angles& angles) const;
    /// The angles that are nearest to a direction and within the limits.
    [[nodiscard]] Angles within_limits(const Vec3& direction) const;
    [[nodiscard]] double yaw_change_to(double yaw) const;
    [[nodiscard]] Detour way_to(const Vec3& direction) const;

    const Turret& turret_;
    bool flat_;                                           ///< Whether it is 2D.
    double right_;                                        ///< The barrel's offset to the right, which is 0 in 2D.
    Vec3 up_{};                                           ///< Where the pitch is a quarter turn.
    Vec3 forward_{}, left_{};                             ///< Where the yaw is 0, and a quarter turn.
    double min_yaw_ = -infinity, max_yaw_ = infinity;     ///< Radians. In 2D they may stand for a pitch limit.
    Vec3 start_{};                                        ///< The barrel's direction now.
    Angles start_angles_{};                               ///< The same, for a barrel that takes time to turn.
    bool has_two_axes_ = false;                           ///< Yaw and pitch turn apart, and not along a great circle.
    double yaw_rate_ = infinity, pitch_rate_ = infinity;  ///< Radians a second.
    double longest_swing_ = 0;                            ///< Seconds.
};

}  // namespace deadeye::detail
