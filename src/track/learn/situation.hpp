#pragma once

#include "track/learn/horizons.hpp"
#include "track/timeline.hpp"

namespace deadeye::detail {

/// An entity's own frame: x along its heading, z up, and y towards the side that it is turning to. So a manoeuvre looks
/// the same whichever way it faces, and mirrored.
struct Heading {
    Vec3f forward, side, up;

    [[nodiscard]] Vec3f local(const Vec3f& v) const { return {dot(v, forward), dot(v, side), dot(v, up)}; }
    [[nodiscard]] Vec3f world(const Vec3f& v) const { return forward * v.x + side * v.y + up * v.z; }
};

inline constexpr std::size_t feature_count = 48, key_size = 16;
using Features = std::array<float, feature_count>;
using Key = std::array<float, key_size>;

/// What the learner knows of an entity at one of its snapshots.
struct Situation {
    Heading heading;
    Vec3 position;
    Vec3f velocity, acceleration;  ///< In its own frame.
    Features features;
    /// Points that are near one another for alike moments: by the way that it moves, and by where it is and is going.
    Key move_key, place_key;
};

/// The scale and bearings that make situations comparable.
struct Surroundings {
    Vec3 up, origin;
    double usual_speed;
};

/// Reads knot i of the trail and what came before it.
Situation situation_at(const Timeline& trail, std::uint32_t i, const Surroundings& surroundings);

/// What followed knot i, in the given frame. The trail must reach the last horizon.
Outcome outcome_after(const Timeline& trail, std::uint32_t i, const Heading& heading);

}  // namespace deadeye::detail
