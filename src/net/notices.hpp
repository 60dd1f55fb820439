#pragma once

#include "net/claims.hpp"

namespace deadeye::detail {

/// What a referee tells a reconciler. Only the fields of its kind are sent.
struct Notice {
    enum class Kind : std::uint8_t {
        verdict,  ///< To the shooter. It follows the hits of a hitscan, and so settles them.
        hit,      ///< To the shooter.
        shot,     ///< To everyone else.
        end,      ///< To everyone, after a projectile's hits.
    };
    Kind kind = Kind::verdict;
    Label label{};
    Refusal refusal = Refusal::none;

    EventKind ending = EventKind::hit;
    EntityId id = no_entity;
    std::uint32_t part = 0;
    Vec3 point{}, normal{};

    ShotBytes shot{};
    double launch_time = 0;

    template <Vector V>
    static Notice of(Kind kind, const BasicEvent<V>& event) {
        return {.kind = kind,
                .label = event.label,
                .ending = event.kind,
                .id = event.id,
                .part = event.part,
                .point = widen(event.point),
                .normal = widen(event.normal)};
    }
};
using NoticeBytes = std::array<std::uint8_t, 48>;

/// A point outside the protocol's bounds is sent as the nearest inside them.
Written<std::uint8_t> encode_notice(const Protocol& protocol, const Notice& notice, NoticeBytes& bytes);
Result<Notice> decode_notice(const Protocol& protocol, Bytes bytes);

}  // namespace deadeye::detail
