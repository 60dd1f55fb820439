#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <type_traits>

#include "deadeye/vec.hpp"

namespace deadeye {

/// The caller's name for an entity. Any value will do.
using EntityId = std::uint32_t;

/// The owner of a shot that has none, and the id of a wall.
inline constexpr EntityId no_entity = 0xFFFFFFFF;

/// An orientation: a quaternion in 3D, and radians in 2D.
template <Vector V>
using RotationOf = std::conditional_t<V::dimensions == 3, Quat, double>;

/// Radians a second: about the world's axes in 3D.
template <Vector V>
using SpinOf = std::conditional_t<V::dimensions == 3, Vec3, double>;

/// How one of the game's own values goes from one snapshot to the next.
enum class ValueKind : std::int32_t {
    number,  ///< In a straight line: health, or how far a player has crouched.
    angle,   ///< The short way round, and is given back within half a period of 0: view yaw and pitch.
    cycle,   ///< The short way round, and is given back from 0 up to its period: the phase of a looping animation.
    state,   ///< Not at all. It is a whole number that holds until the next snapshot: the weapon in hand.
};

/// Describes one of the game's own values, which travels with each entity.
struct GameValue {
    ValueKind kind = ValueKind::number;    ///< How it is interpolated.
    double step = 1. / 1024;               ///< The precision that a stream sends it with. A `state` is sent exactly.
    double period = 2 * std::numbers::pi;  ///< Of an `angle` or a `cycle`.
};
/// The most values of the game's own that an entity has.
inline constexpr std::size_t max_game_values = 32;

/// The most groups that a tracker has. Each is shown with a delay of its own.
inline constexpr std::uint32_t max_groups = 8;

/// An entity's state at one moment of the sender's clock. Rates that are left out are estimated.
template <Vector V>
struct BasicSnapshot {
    double time = 0;                              ///< Seconds on the sender's clock.
    V position{};                                 ///< Where it was then.
    std::optional<V> velocity{};                  ///< Lengths a second.
    std::optional<V> acceleration{};              ///< Lengths a second squared.
    std::optional<RotationOf<V>> rotation{};      ///< Kept to float precision.
    std::optional<SpinOf<V>> angular_velocity{};  ///< Radians a second, about the world's axes.
    std::uint32_t epoch = 0;  ///< Raise it at each teleport or respawn. Nothing is smoothed across a change.
    std::uint8_t group = 0;   ///< Which of a tracker's `groups` shows it. Entities that are sent as often share one.
    /// One number for each of the game's values, in their order. They are copied, and ignored where none are declared.
    std::span<const double> values{};
};
using Snapshot = BasicSnapshot<Vec3>;
using Snapshot2 = BasicSnapshot<Vec2>;

/// An entity as it should be shown or judged.
template <Vector V>
struct BasicView {
    double time = 0;           ///< The moment that this stands for, on the sender's clock.
    V position{};              ///< Where it is at that moment.
    V velocity{};              ///< Lengths a second.
    RotationOf<V> rotation{};  ///< How it is turned.
    std::uint32_t epoch = 0;   ///< That of its snapshots. A change is a teleport or a respawn.
    bool stale = false;        ///< Snapshots have stopped for longer than extrapolation may last.
    bool absent = false;       ///< It has not arrived by this moment, or has left. Do not draw it or shoot at it.
};
using View = BasicView<Vec3>;
using View2 = BasicView<Vec2>;

/// Ways to carry a snapshot forward in time.
enum class Model : std::int32_t {
    hold,       ///< Stays where it was.
    linear,     ///< Keeps its velocity.
    quadratic,  ///< Stops where the acceleration would turn a moving body back on itself.
    learned,    ///< Learns from the snapshots of all the tracker's entities, and falls back on the best of the above.
    turning,    ///< Keeps its rate of turn and its change of speed, as a car or an aircraft does.
};

}  // namespace deadeye
