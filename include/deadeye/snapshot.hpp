#pragma once

#include <cstdint>
#include <optional>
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

/// An entity's state at one moment of the sender's clock. Rates that are left out are estimated.
template <Vector V>
struct BasicSnapshot {
    double time = 0;
    V position{};
    std::optional<V> velocity{};
    std::optional<V> acceleration{};
    std::optional<RotationOf<V>> rotation{};  ///< Kept to float precision.
    std::optional<SpinOf<V>> angular_velocity{};
    std::uint32_t epoch = 0;  ///< Raise it at each teleport or respawn. Nothing is smoothed across a change.
};
using Snapshot = BasicSnapshot<Vec3>;
using Snapshot2 = BasicSnapshot<Vec2>;

/// An entity as it should be shown or judged.
template <Vector V>
struct BasicView {
    double time = 0;  ///< The moment that this stands for, on the sender's clock.
    V position{}, velocity{};
    RotationOf<V> rotation{};
    std::uint32_t epoch = 0;
    bool stale = false;  ///< Snapshots have stopped for longer than extrapolation may last.
};
using View = BasicView<Vec3>;
using View2 = BasicView<Vec2>;

/// Ways to carry a snapshot forward in time.
enum class Model : std::int32_t {
    hold,
    linear,
    quadratic,  ///< Stops where the acceleration would turn the body back on itself.
    learned,    ///< Learns from the snapshots of all the tracker's entities, and falls back on the best of the above.
};

}  // namespace deadeye
