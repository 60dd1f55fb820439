#pragma once

#include "aim/problem.hpp"
#include "deadeye/line_of_fire.hpp"
#include "scene/search.hpp"

namespace deadeye::detail {

/// Where a target is, some seconds from now.
inline Vec3 position_of(const Target& target, double time) {
    return target.path ? target.path(time)
                       : after(Motion{target.position, target.velocity, target.acceleration}, time).position;
}

/// Whether an object that is no wall is around a point, some seconds from now. A rig is if a part or its first bone is
/// there.
bool is_around(const SceneCore& scene, const SceneObject& object, const Vec3& point, double time);

/// Follows a request's shots through a scene.
class FlightSweep {
public:
    /// How a flight ends.
    struct End {
        bool is_blocked = false;
        Contact contact{};  ///< With what blocks it, or else with the line's target if it meets that.
    };

    /// The collider `passed` does not block a shot.
    FlightSweep(const SceneCore& scene, const AimRequest& request, const LineOfFire& line, ColliderHandle passed);

    /// The point of the scene, as it is now, that moves with the request's target.
    [[nodiscard]] Vec3 anchor() const;
    /// If a part is given, any other part of the line's target blocks the shot.
    [[nodiscard]] End follow(const Shot& shot, std::optional<std::uint32_t> part) const;

private:
    /// A straight line between two points of a flight.
    struct Chord {
        double start = 0, stop = 0;  ///< Seconds from the launch.
        Vec3 from, to;
    };

    /// Seconds from now until the shot leaves.
    [[nodiscard]] double launch_time(const Shot& shot) const;
    [[nodiscard]] Query query_along(const Shot& shot, const Chord& chord, double radius) const;
    [[nodiscard]] Touch on_target(const Shot& shot, const Chord& chord, double radius) const;
    /// The share of the chord after which a curve within `sag` of it may touch something; above 1 if it cannot.
    [[nodiscard]] double first_near(const Shot& shot, const Chord& chord, double sag) const;
    /// How the flight ends, if it does on this chord. For all but the target, the shot's radius is wider by `margin`.
    [[nodiscard]] std::optional<End> end_within(const Shot& shot, const Chord& chord, double margin) const;
    [[nodiscard]] End follow_curve(const Shot& shot) const;

    const SceneCore& scene_;
    const AimRequest& request_;
    const LineOfFire& line_;
    Dynamics dynamics_;
    const SceneObject* target_;
    ObjectKey passed_;
};

}  // namespace deadeye::detail
