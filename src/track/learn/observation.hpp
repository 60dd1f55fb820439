#pragma once

// Turns an entity's recent snapshots, its trail, into what the models learn from: an observation at one moment, and the
// ground truth of what followed.

#include "track/learn/features.hpp"
#include "track/learn/horizons.hpp"
#include "track/learn/jobs.hpp"
#include "track/timeline.hpp"

namespace deadeye::detail {

/// An entity's own frame: x along its heading, z up, and y towards the side that it is turning to. So a manoeuvre looks
/// the same whichever way it faces, and mirrored. The axes are unit vectors in the world.
struct LocalFrame {
    Vec3f forward, side, up;

    [[nodiscard]] Vec3f to_local(const Vec3f& v) const { return {dot(v, forward), dot(v, side), dot(v, up)}; }
    [[nodiscard]] Vec3f to_local(const Vec3& v) const { return to_local(vec_cast<Vec3f>(v)); }
    [[nodiscard]] Vec3f to_world(const Vec3f& v) const { return forward * v.x + side * v.y + up * v.z; }
};

/// What the learner knows of the game's coordinates, which makes observations comparable.
struct WorldFrame {
    Vec3 up;               ///< A unit vector.
    Vec3 origin;           ///< A point near the action, from which positions are precise enough in float.
    double typical_speed;  ///< The root mean square of the entities' speeds, which is above 0.
};

/// The seed of each of the learner's random choices.
struct LearnerSeed {
    enum : std::uint8_t { initial_weight, batch, tolerance_bucket, training, evaluation };
};

/// The outputs as a row of a matrix, which is whole blocks long.
inline constexpr std::size_t padded_output_count = 2 * jobs::learner_block;
static_assert(output_count <= padded_output_count && feature_count % jobs::learner_block == 0);

/// A point for the nearest-neighbour search. Similar observations have keys that are close.
using SearchKey = std::array<float, jobs::key_dimensions>;
/// The rest of a position key is 0.
inline constexpr std::size_t position_key_dimensions = 6;

/// What the learner knows of an entity at one of its snapshots.
struct Observation {
    LocalFrame frame;
    Vec3f position;  ///< From the WorldFrame's origin.
    float typical_speed;
    Features features;
    SearchKey motion_key;    ///< Of how it moves, in its own frame.
    SearchKey position_key;  ///< Of where it is, and its velocity in the world.

    // Both are in its own frame.
    [[nodiscard]] const Vec3f& velocity() const { return features.motion.velocity; }
    [[nodiscard]] Vec3f acceleration() const;
};

/// Where an entity looks, and how fast that turns.
struct Gaze {
    Vec3f direction;      ///< A horizontal unit vector, or 0 if the game gives no yaw.
    float pitch;          ///< The sine of the angle.
    float turn;           ///< Radians a second about up, since the last snapshot.
    float smoothed_turn;  ///< The same over a longer time.
};

/// Reads the newest keyframe of the trail and what came before it. Only the motion features are filled in.
Observation observation_of(const Timeline& trail, const WorldFrame& world);

/// `offset` is from the entity to its rival, or 0 if it has none, and `velocity` is the rival's. Both are in the world.
RivalFeatures rival_features(const Observation& observation, const Vec3f& offset, const Vec3f& velocity);
GazeFeatures gaze_features(const Observation& observation, const Gaze& gaze);

/// What followed an observation, in its frame, as far as that is known.
struct GroundTruth {
    MeanVelocities path;
    std::size_t known_horizons;  ///< The rest of the path is 0.
};

/// What the trail shows after the entity was at `position` at `time`.
GroundTruth ground_truth_of(const Timeline& trail, double time, const Vec3& position, const LocalFrame& frame);

}  // namespace deadeye::detail
