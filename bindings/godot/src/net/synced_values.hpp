#pragma once

// What travels with an entity, beside its place.

#include <array>
#include <deadeye/snapshot.hpp>

namespace deadeye::godot {

/// A stream has the same values for all its entities, so each gets this many of each kind. Those that an entity does
/// not use stay 0, and cost next to nothing.
namespace value_slot {
inline constexpr std::size_t numbers = 0;
inline constexpr std::size_t angles = 8;
/// The slots from here up to `animation_phase` change in steps.
inline constexpr std::size_t states = 12;
inline constexpr std::size_t animation = 16;  ///< Its place in the player's list, from 1; or 0 for none.
inline constexpr std::size_t flip = 17;
inline constexpr std::size_t cannot_fire = 18;
inline constexpr std::size_t out_of_play = 19;
inline constexpr std::size_t animation_phase = 20;  ///< From 0 to 1 over one cycle of it.
inline constexpr std::size_t animation_pace = 21;   ///< What the phase gains in a second.
/// Dates the last step: it is `step_memory` at that moment, and falls by 1 a second until it is 0.
inline constexpr std::size_t step_countdown = 22;
inline constexpr std::size_t count = 23;
}  // namespace value_slot
using Values = std::array<double, value_slot::count>;

/// Seconds for which snapshots date a step. It is many times as long as the usual gap between two that arrive.
inline constexpr double step_memory = 0.25;
/// Seconds. That date is sent as exactly as a shot's time.
inline constexpr double step_precision = 1. / 8192;

inline std::array<GameValue, value_slot::count> value_kinds() {
    std::array<GameValue, value_slot::count> kinds{};
    for (std::size_t i = value_slot::angles; i < value_slot::states; ++i) kinds[i].kind = ValueKind::angle;
    for (std::size_t i = value_slot::states; i < value_slot::animation_phase; ++i) kinds[i].kind = ValueKind::state;
    kinds[value_slot::animation_phase] = {.kind = ValueKind::cycle, .step = 1. / 4096, .period = 1};
    kinds[value_slot::step_countdown].step = step_precision;
    return kinds;
}

}  // namespace deadeye::godot
