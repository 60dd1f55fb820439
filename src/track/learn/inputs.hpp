#pragma once

// What the learner is told about an entity at one snapshot.
//
// Vectors are in the entity's own frame (see Heading). Every input is a speed: a plain number is multiplied by the
// usual speed, so that nothing depends on the game's units. What the game does not supply is 0.

#include "math/base.hpp"

namespace deadeye::detail {

/// How it has been moving. Differences of neighbouring spans hold what the spans do, and are far less correlated.
struct MotionInputs {
    Vec3f velocity;
    std::array<Vec3f, 3> changes;  ///< Of velocity, over each of the last three spans: the keys that are held down.
    std::array<Vec3f, 7> drifts;   ///< How each span's mean velocity differs from the next shorter's: its rhythm.

    // Terms that let a linear model tell flying from walking, and starting from stopping.
    float constant;
    float airborne, rising, slow;
    float vertical_speed;
    float airborne_speed;  ///< There is no friction in the air,
    Vec3f airborne_change;
    float airborne_turn;  ///< and little steering.
    float paced_speed;    ///< Near the top speed, it can gain no more.
    float paced_gain, paced_turn;
    float forward_jolt, vertical_jolt;  ///< The size of the last change: a landing or a blow.
};

/// The nearest other entity, whom it is likely to be chasing, dodging or following.
struct RivalInputs {
    Vec3f direction;  ///< Towards it, and fading with distance, as do the rest.
    float nearness;
    float forward_velocity, side_velocity;
    float circling_forward, circling_side;  ///< The part of the entity's own velocity that goes round the rival.
};

/// Where it looks. Players turn their view before they turn their path, and speed up along it or across it.
struct ViewInputs {
    float forward, side;  ///< The view's direction on the level.
    float pitch;
    float turn, earlier_turn;         ///< The rate of yaw towards `side`: now, and over a longer span.
    float swing_forward, swing_side;  ///< How the view's direction is changing.
    float carried_side;               ///< How its velocity would change if it turned with the view.
};

inline constexpr std::size_t whisker_count = 10;
/// A coasting body is followed in this many steps, each about twice as long as the one before.
inline constexpr std::size_t coast_steps = 4;

/// The level around it.
struct LevelInputs {
    std::array<float, whisker_count> whiskers;  ///< The nearness of a wall in each direction.
    float opening_forward, opening_side;        ///< The way that has the most room, of those ahead.
    float gaze_forward, gaze_side;              ///< Along its view, by as much as there is room that way.
    /// What walls, floors and gravity would do to it if it coasted, by the end of each step.
    std::array<Vec3f, coast_steps> deflections;
    std::array<float, 2> grounded;  ///< How long it would have been on a floor after the first steps: time to jump.
    std::array<float, 3> floors;    ///< How far the floor drops after the first steps: stairs and ledges.
    float in_the_air;               ///< Whether there is a gap below it now. At the top of a jump, nothing else shows.
};

struct Inputs {
    MotionInputs motion;
    RivalInputs rival;
    ViewInputs view;
    LevelInputs level;
};

inline constexpr std::size_t input_count = sizeof(Inputs) / sizeof(float);
inline constexpr std::size_t motion_input_count = sizeof(MotionInputs) / sizeof(float);
/// The same, as the models read them.
using InputRow = std::array<float, input_count>;

}  // namespace deadeye::detail
