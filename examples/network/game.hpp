#pragma once

// What the server and the clients both know: the level, the weapons and how a player's body moves. Lengths are metres,
// and z is up.

#include <array>
#include <cstdint>
#include <deadeye/deadeye.hpp>
#include <numbers>

namespace game {

inline constexpr deadeye::EntityId bot_count = 64, max_clients = 2, max_players = bot_count + max_clients;
inline constexpr double tick_length = 1. / 64;

// Each weapon has the slot of its own number.
inline constexpr std::uint8_t rifle = 0, launcher = 1, weapon_count = 2;
inline constexpr std::uint32_t wall_layer = 1, player_layer = 2;

/// Stops the program if something that should work did not.
void check(deadeye::Status status);

template <class T>
T checked(deadeye::Result<T> result) {
    check(result.status);
    return std::move(*result);
}

deadeye::Mesh build_level();
deadeye::ShotRules shot_rules(const deadeye::Protocol& protocol);
/// A server keeps a history to rewind by, and a client needs none.
deadeye::World create_world(std::uint32_t history);

/// The game's own values, which travel with each player.
struct Value {
    static constexpr std::size_t yaw = 0, pitch = 1, crouch = 2, stride = 3, is_dead = 4, count = 5;
};
inline constexpr std::array<deadeye::GameValue, Value::count> value_kinds{
    {{.kind = deadeye::ValueKind::angle},
     {.kind = deadeye::ValueKind::angle},
     {.kind = deadeye::ValueKind::number, .step = 1. / 256},
     {.kind = deadeye::ValueKind::cycle, .step = 1. / 128},
     {.kind = deadeye::ValueKind::state}}};
inline constexpr deadeye::StreamFormat stream_format{.max_entities = max_players, .values = value_kinds};

/// All that a player's hit boxes are posed from.
struct Stance {
    deadeye::Vec3 position, velocity;  ///< Of the feet.
    std::array<double, Value::count> values{};

    [[nodiscard]] deadeye::Vec3 eye() const;
    /// Held out towards a point.
    [[nodiscard]] deadeye::Muzzle muzzle(const deadeye::Vec3& towards) const;
};

/// Stands in for a game's own movement, which a client predicts and the server checks. Each life has another route.
Stance stance_at(deadeye::EntityId id, std::uint32_t life, double time);

inline constexpr std::uint32_t head_part = 0;
deadeye::ColliderHandle add_player(deadeye::World& world, deadeye::EntityId id, const Stance& stance);
void pose_player(deadeye::World& world, deadeye::ColliderHandle rig, const Stance& stance, bool teleport = false);

}  // namespace game
