#pragma once

#include "net/shared_session.hpp"

namespace deadeye::godot {

/// What a client says of one of its guns, whenever any of it changes. It names the supplies that the client has heard
/// of, because others may still be on their way.
struct AmmunitionReport {
    std::uint8_t referee_slot = 0;   ///< That the last refill named.
    std::uint32_t first_shot = 0;    ///< The number of the first shot after that refill.
    std::uint32_t rounds_added = 0;  ///< By every `add_ammo` since it joined. It wraps round.
    Ammunition rounds{};
    bool operator==(const AmmunitionReport&) const = default;
};

inline Message message_of(const AmmunitionReport& report) {
    const std::array counts{report.first_shot, report.rounds_added, report.rounds.loaded, report.rounds.reserve};
    return {.peer = server_peer,
            .type = MessageType::ammunition,
            .bytes = {report.referee_slot},
            .numbers = std::vector<double>(counts.begin(), counts.end())};
}

/// Absent for a message that no client would send.
inline std::optional<AmmunitionReport> report_in(const Message& message) {
    const auto is_count = [](double number) { return number >= 0 && number <= unlimited; };
    if (message.bytes.size() != 1 || message.bytes[0] >= referee_slots) return std::nullopt;
    if (message.numbers.size() != 4 || !std::ranges::all_of(message.numbers, is_count)) return std::nullopt;
    const auto count = [&](std::size_t i) { return static_cast<std::uint32_t>(message.numbers[i]); };
    return AmmunitionReport{.referee_slot = message.bytes[0],
                            .first_shot = count(0),
                            .rounds_added = count(1),
                            .rounds = {.loaded = count(2), .reserve = count(3)}};
}

}  // namespace deadeye::godot
