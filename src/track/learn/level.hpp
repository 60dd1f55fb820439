#pragma once

#include "deadeye/scene.hpp"
#include "track/learn/situation.hpp"

namespace deadeye::detail {

/// How the game's characters sit in a level. Each is a running quantile of what has been seen. Valid when zeroed.
struct Physique {
    struct Quantile {
        float value, samples;
    };
    Quantile stand_height;  ///< Of a position above the floor, when standing.
    Quantile radius;        ///< How near a position gets to a wall.
    Quantile gravity;
};

/// Which side of the nearest faces an entity is on. A position that was clamped or rounded can be right on a face, or a
/// little behind it, and a cast from there would take it for the other side. Valid when zeroed.
struct Footing {
    Vec3f nudge;  ///< From its position to a point in the open.
    bool is_under_ceiling;
};

/// The walls of the game's scene, and what the learner does with them.
///
/// Those jobs are reached through pointers that only `level_of` sets, so that a program that never gives a tracker a
/// level links none of their code.
struct LevelWalls {
    const void* scene = nullptr;
    std::uint32_t mask = 0;

    /// The first wall that a ray meets, or any that a sphere does.
    Result<Contact> (*cast)(const LevelWalls&, const Vec3& from, const Vec3& to, double radius) = nullptr;
    /// Fills in the situation's level inputs. `gaze` is the direction in which the entity looks, or 0.
    void (*sense)(const LevelWalls&, const Vec3& position, const Vec3f& gaze, const Physique&, Situation&) = nullptr;
    /// Takes one snapshot into the physique.
    void (*measure)(const LevelWalls&, const Vec3& position, const Situation&, Physique&) = nullptr;
    /// Renews a footing for a body that has come from a point in the open, if any is known.
    void (*find_footing)(const LevelWalls&, const Bearings&, const std::optional<Vec3>& before, const Body&,
                         Footing&) = nullptr;
    /// Bends a path that starts in the open so that it meets no wall for `duration` seconds, which may be infinite.
    void (*confine)(const LevelWalls&, const Bearings&, const Body& start, double duration, Outcome&,
                    Confinement&) = nullptr;
    /// `to`, or a point near it that can be reached from `from` in a straight line.
    Vec3 (*reach)(const LevelWalls&, const Bearings&, const Vec3& from, const Vec3& to) = nullptr;

    explicit operator bool() const { return scene != nullptr; }
};

template <Vector V>
LevelWalls level_of(const BasicScene<V>* scene, std::uint32_t mask);

void sense_level(const LevelWalls& level, const Vec3& position, const Vec3f& gaze, const Physique& physique,
                 Situation& situation);
void measure_physique(const LevelWalls& level, const Vec3& position, const Situation& situation, Physique& physique);
void renew_footing(const LevelWalls& level, const Bearings& bearings, const std::optional<Vec3>& before,
                   const Body& body, Footing& footing);
void confine_path(const LevelWalls& level, const Bearings& bearings, const Body& start, double duration, Outcome& path,
                  Confinement& confinement);
Vec3 reach_point(const LevelWalls& level, const Bearings& bearings, const Vec3& from, const Vec3& to);

}  // namespace deadeye::detail
