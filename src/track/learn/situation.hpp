#pragma once

#include "track/learn/horizons.hpp"
#include "track/learn/inputs.hpp"
#include "track/learn/jobs.hpp"
#include "track/timeline.hpp"

namespace deadeye::detail {

/// An entity's own frame: x along its heading, z up, and y towards the side that it is turning to. So a manoeuvre looks
/// the same whichever way it faces, and mirrored.
struct Heading {
    Vec3f forward, side, up;

    [[nodiscard]] Vec3f local(const Vec3f& v) const { return {dot(v, forward), dot(v, side), dot(v, up)}; }
    [[nodiscard]] Vec3f local(const Vec3& v) const { return local(vec_cast<Vec3f>(v)); }
    [[nodiscard]] Vec3f world(const Vec3f& v) const { return forward * v.x + side * v.y + up * v.z; }
};

/// The seed of each of the learner's random choices.
struct Draw {
    enum : std::uint8_t { first_weight, batch, rung, training, trial };
};

/// An outcome as a row of a matrix, which is whole blocks long.
inline constexpr std::size_t padded_outcome_size = 2 * jobs::learner_block;
static_assert(outcome_size <= padded_outcome_size && input_count % jobs::learner_block == 0);

/// A point that is near the keys of alike moments.
using Key = std::array<float, jobs::key_size>;
/// The rest of a key of place is 0.
inline constexpr std::size_t place_key_size = 6;

/// What the learner knows of an entity at one of its snapshots.
struct Situation {
    Heading heading;
    Vec3f place;  ///< Its position, from the learner's origin.
    float usual_speed;
    Inputs inputs;
    Key move_key;   ///< By the way that it moves.
    Key place_key;  ///< By where it is, and is going.

    [[nodiscard]] const Vec3f& velocity() const { return inputs.motion.velocity; }
    [[nodiscard]] Vec3f acceleration() const;
};

/// The scale and bearings that make situations comparable.
struct Bearings {
    Vec3 up, origin;
    double usual_speed;
};

/// Where an entity looks, in radians, and how fast that turns.
struct Gaze {
    Vec3f direction;  ///< At right angles to up, and of length 1. It is 0 if the game gives no yaw.
    float pitch;
    float turn, earlier_turn;  ///< About up, in a second: since the last snapshot, and smoothed.
};

/// Reads the newest knot of the trail and what came before it. Only the motion inputs are filled in.
Situation situation_of(const Timeline& trail, const Bearings& bearings);

/// `offset` is from the entity to the rival.
RivalInputs rival_inputs(const Situation& situation, const Vec3f& offset, const Vec3f& velocity);
ViewInputs view_inputs(const Situation& situation, const Gaze& gaze);

/// What followed a situation, as far as it is known.
struct Sequel {
    Outcome outcome;
    std::size_t known;  ///< How many of the horizons.
};

/// What followed a moment of the trail, in the given frame.
Sequel sequel_of(const Timeline& trail, double time, const Vec3& position, const Heading& heading);

}  // namespace deadeye::detail
