#pragma once

// The features: what the learner's models are told about an entity at one snapshot.
//
// Vectors are in the entity's LocalFrame. Every feature is a speed: a plain number is multiplied by the typical speed,
// so that nothing depends on the game's units. What the game does not supply is 0.
//
// Their order and meaning are fixed by the format of a saved model.

#include "math/base.hpp"

namespace deadeye::detail {

/// How it has been moving, over windows that reach from 0.05 s to 2 s back. Differences of neighbouring windows hold
/// all that the windows do, and are far less correlated.
struct MotionFeatures {
    Vec3f velocity;
    /// How the velocity changed in each of the three shortest windows, newest first: the keys that are held down.
    std::array<Vec3f, 3> changes;
    /// How each window's mean velocity differs from the next shorter's: the rhythm of the movement.
    std::array<Vec3f, 7> mean_differences;

    // These terms let a linear model tell flying from walking, and starting from stopping.
    float bias;      ///< Always 1.
    float airborne;  ///< 1 while it rises or falls, and otherwise 0.
    float rising;    ///< 1 while it rises.
    float slow;      ///< 1 at rest, and falls towards 0 with its speed.
    float vertical_speed;
    // These are 0 on the ground. In the air there is no friction, and little steering.
    float airborne_speed;
    Vec3f airborne_change;
    float airborne_turn;
    // These grow with its speed. Near the top speed, it can gain no more.
    float fast_speed;
    float fast_forward_change;
    float fast_side_change;
    // The size of the last change, which shows a landing or a blow.
    float forward_jolt;
    float vertical_jolt;
};

/// The nearest other entity, which it is likely to be chasing, dodging or following. All fade with the distance.
struct RivalFeatures {
    Vec3f direction;  ///< Towards the rival.
    float nearness;
    // The rival's velocity.
    float forward_velocity;
    float side_velocity;
    // The component of the entity's own velocity that goes round the rival.
    float circling_forward;
    float circling_side;
};

/// Where it looks. Players turn their view before they turn their path, and speed up along it or across it.
struct GazeFeatures {
    // The horizontal direction of its gaze.
    float forward;
    float side;
    float pitch;
    float turn;           ///< The rate of yaw towards its side.
    float smoothed_turn;  ///< The same over a longer time.
    // How the direction is changing.
    float swing_forward;
    float swing_side;
    float side_change;  ///< How its velocity would change if it turned with its gaze.
};

/// Whiskers are horizontal rays that are cast in a fan around the entity.
inline constexpr std::size_t whisker_count = 10;
/// A coasting body is followed in this many steps, each about twice as long as the one before.
inline constexpr std::size_t coast_steps = 4;

/// The level around it.
struct LevelFeatures {
    std::array<float, whisker_count> whiskers;  ///< The nearness of a wall in each direction.
    // The direction that has the most room, of those ahead.
    float opening_forward;
    float opening_side;
    // The direction of its gaze, scaled by how much room there is that way.
    float gaze_forward;
    float gaze_side;
    /// What walls, floors and gravity would do to its mean velocity if it coasted, by the end of each step.
    std::array<Vec3f, coast_steps> deflections;
    std::array<float, 2> grounded;     ///< How long it would have been on a floor after the first steps: time to jump.
    std::array<float, 3> floor_drops;  ///< How far the floor drops after the first steps: stairs and ledges.
    float above_floor;                 ///< 1 if there is a gap below it. At the top of a jump, nothing else shows that.
};

struct Features {
    MotionFeatures motion;
    RivalFeatures rival;
    GazeFeatures gaze;
    LevelFeatures level;
};

inline constexpr std::size_t feature_count = sizeof(Features) / sizeof(float);
inline constexpr std::size_t motion_feature_count = sizeof(MotionFeatures) / sizeof(float);
/// The same bits as Features, as the models read them.
using FeatureVector = std::array<float, feature_count>;

}  // namespace deadeye::detail
