#pragma once

// What the learner does with the game's level: level_features.cpp senses it, and path_clipping.cpp keeps predictions
// out of its walls.

#include "deadeye/scene.hpp"
#include "track/learn/observation.hpp"

namespace deadeye::detail {

/// The size of the game's characters, and their gravity, as estimated from how they move. Valid when zeroed.
struct CharacterEstimate {
    /// A running estimate of a quantile.
    struct Quantile {
        float value;
        float samples;  ///< How many it rests on.
    };
    Quantile stand_height;  ///< How far a position is above the floor, when standing.
    Quantile radius;        ///< How near a position gets to a wall.
    Quantile gravity;       ///< Lengths a second squared.
};

/// How to get an entity's position out of the nearest faces. A position that was clamped or rounded can be right on a
/// face, or a little behind it, and a cast from there would take it for the other side. Valid when zeroed.
struct Depenetration {
    Vec3f offset;           ///< From its position to a point in the open.
    bool is_under_ceiling;  ///< The face just above it is one that it rose to, and not the floor that it stands on.
};

/// The walls of the game's scene, and the functions that use them.
///
/// Those are reached through pointers that only `make_level` sets, so that a program that never gives a tracker a level
/// links none of their code. Each is described below.
struct LevelWalls {
    const void* scene = nullptr;  ///< A Scene or a Scene2, or null if there is no level.
    std::uint32_t mask = 0;       ///< The layers that count.

    /// The first wall that a ray meets, or with a radius any that a sphere does.
    Result<Contact> (*cast)(const LevelWalls&, const Vec3& from, const Vec3& to, double radius) = nullptr;
    void (*set_features)(const LevelWalls&, const Vec3& position, const Vec3f& gaze, const CharacterEstimate&,
                         Observation&) = nullptr;
    void (*measure_character)(const LevelWalls&, const Vec3& position, const Observation&,
                              CharacterEstimate&) = nullptr;
    void (*depenetrate)(const LevelWalls&, const WorldFrame&, const std::optional<Vec3>& before, const Body&,
                        Depenetration&) = nullptr;
    void (*clip_path)(const LevelWalls&, const WorldFrame&, const Body& start, double duration, MeanVelocities&,
                      PathClipping&) = nullptr;
    Vec3 (*clip_move)(const LevelWalls&, const WorldFrame&, const Vec3& from, const Vec3& to) = nullptr;

    explicit operator bool() const { return scene != nullptr; }
};

template <Vector V>
LevelWalls make_level(const BasicScene<V>* scene, std::uint32_t mask);

/// Fills in the observation's level features, and adds to its motion key. `gaze` is where the entity looks, or 0.
void set_level_features(const LevelWalls& level, const Vec3& position, const Vec3f& gaze,
                        const CharacterEstimate& character, Observation& observation);
/// Takes one snapshot into the estimate.
void measure_character(const LevelWalls& level, const Vec3& position, const Observation& observation,
                       CharacterEstimate& character);
/// Updates a body's depenetration. `before` is the point in the open that it has come from, if any is known.
void depenetrate(const LevelWalls& level, const WorldFrame& world, const std::optional<Vec3>& before, const Body& body,
                 Depenetration& depenetration);
/// Bends a path that starts in the open so that it meets no wall for `duration` seconds, which may be infinite.
void clip_path(const LevelWalls& level, const WorldFrame& world, const Body& start, double duration,
               MeanVelocities& path, PathClipping& clipping);
/// `to`, or a point near it that can be reached from `from` in a straight line.
Vec3 clip_move(const LevelWalls& level, const WorldFrame& world, const Vec3& from, const Vec3& to);

}  // namespace deadeye::detail
