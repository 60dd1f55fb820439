#pragma once

// The messages about a networked gun's rounds and reloads. Nothing here needs the engine, so that it can be fuzzed.
//
// Each `read` is safe on any message, and gives nothing for one that `to_message` would not have made.

#include <algorithm>
#include <cmath>
#include <deadeye/weapon.hpp>

#include "packet.hpp"

namespace deadeye::godot {

/// The guns that the referee keeps for one client.
inline constexpr std::uint32_t gun_slots = 16;
/// Each gun has two of the referee's slots, and goes over to the other at a refill. So a shot says whose ammunition it
/// used. The first of the two has the gun's own number.
inline constexpr std::uint32_t referee_slots = 2 * gun_slots;
inline std::uint8_t gun_slot_of(std::uint8_t referee_slot) { return referee_slot % gun_slots; }
inline std::uint8_t other_slot_of(std::uint8_t referee_slot) { return (referee_slot + gun_slots) % referee_slots; }

/// Whether every number of a message is whole, and from 0 to `most`.
inline bool has_only_counts(const Message& message, std::uint32_t most) {
    const auto is_count = [most](double number) {
        return number >= 0 && number <= most && number == std::floor(number);
    };
    return std::ranges::all_of(message.numbers, is_count);
}

inline std::uint32_t count_at(const Message& message, std::size_t index) {
    return static_cast<std::uint32_t>(message.numbers[index]);
}

/// What a client says of one of its guns, whenever any of it changes. It names the supplies that the client has heard
/// of, because others may still be on their way.
struct AmmunitionReport {
    std::uint8_t referee_slot = 0;   ///< That the last refill named.
    std::uint32_t first_shot = 0;    ///< The number of the first shot after that refill.
    std::uint32_t rounds_added = 0;  ///< By every `add_ammo` since it joined. It wraps round.
    std::uint32_t loaded = 0;
    std::uint32_t reserve = 0;  ///< Or `unlimited`.
    bool operator==(const AmmunitionReport&) const = default;

    [[nodiscard]] Message to_message(PeerId peer) const {
        const std::array counts{first_shot, rounds_added, loaded, reserve};
        return {peer, MessageType::ammunition, {referee_slot}, std::vector<double>(counts.begin(), counts.end())};
    }

    static std::optional<AmmunitionReport> read(const Message& message) {
        if (message.bytes.size() != 1 || message.bytes[0] >= referee_slots) return std::nullopt;
        if (message.numbers.size() != 4 || !has_only_counts(message, unlimited)) return std::nullopt;
        return AmmunitionReport{.referee_slot = message.bytes[0],
                                .first_shot = count_at(message, 0),
                                .rounds_added = count_at(message, 1),
                                .loaded = count_at(message, 2),
                                .reserve = count_at(message, 3)};
    }
};

/// Tells a client of an `add_ammo` or a `refill`.
struct SupplyNews {
    std::uint8_t referee_slot = 0;          ///< That the gun fires from now.
    std::optional<std::uint32_t> rounds{};  ///< Absent for a refill.

    [[nodiscard]] Message to_message(PeerId peer) const {
        Message message{peer, MessageType::supply, {referee_slot}};
        if (rounds) message.numbers.push_back(*rounds);
        return message;
    }

    static std::optional<SupplyNews> read(const Message& message) {
        if (message.bytes.size() != 1 || message.bytes[0] >= referee_slots) return std::nullopt;
        if (message.numbers.size() > 1 || !has_only_counts(message, unlimited - 1)) return std::nullopt;
        SupplyNews news{.referee_slot = message.bytes[0]};
        if (!message.numbers.empty()) news.rounds = count_at(message, 0);
        return news;
    }
};

/// Tells a client that joins again of all the rounds that a gun had when it left.
struct LeftoverNews {
    std::uint8_t gun_slot = 0;
    std::uint32_t rounds = 0;

    [[nodiscard]] Message to_message(PeerId peer) const {
        return {peer, MessageType::leftover, {gun_slot}, {static_cast<double>(rounds)}};
    }

    static std::optional<LeftoverNews> read(const Message& message) {
        if (message.bytes.size() != 1 || message.bytes[0] >= gun_slots) return std::nullopt;
        if (message.numbers.size() != 1 || !has_only_counts(message, unlimited - 1)) return std::nullopt;
        return LeftoverNews{.gun_slot = message.bytes[0], .rounds = count_at(message, 0)};
    }
};

/// Tells of the start or the end of a reload.
struct ReloadNews {
    EntityId owner = 0;  ///< Of the gun. The server goes by who sent the message instead.
    std::uint8_t gun_slot = 0;
    WeaponEventKind step = WeaponEventKind::reload_started;

    [[nodiscard]] Message to_message(PeerId peer) const {
        return {peer, MessageType::reload, {gun_slot, static_cast<std::uint8_t>(step)}, {static_cast<double>(owner)}};
    }

    static std::optional<ReloadNews> read(const Message& message) {
        constexpr std::array steps{WeaponEventKind::reload_started, WeaponEventKind::reloaded,
                                   WeaponEventKind::reload_cancelled};
        if (message.bytes.size() != 2 || message.bytes[0] >= gun_slots) return std::nullopt;
        if (message.numbers.size() != 1 || !has_only_counts(message, no_entity - 1)) return std::nullopt;
        const auto step = static_cast<WeaponEventKind>(message.bytes[1]);
        if (std::ranges::count(steps, step) == 0) return std::nullopt;
        return ReloadNews{.owner = count_at(message, 0), .gun_slot = message.bytes[0], .step = step};
    }
};

}  // namespace deadeye::godot
