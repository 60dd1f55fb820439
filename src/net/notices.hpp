#pragma once

#include "net/claims.hpp"

namespace deadeye::detail {

/// What a referee tells a reconciler. Only the fields of its kind are sent.
struct Notice {
    enum class Kind : std::uint8_t {
        verdict,  ///< To the shooter. It follows the hits of a hitscan, and so settles them.
        hit,      ///< To the shooter, and to everyone if the referee shares hits.
        shot,     ///< To everyone else.
        end,      ///< To everyone, after a projectile's hits.
        change,   ///< To everyone, as are the next two.
        move,     ///< A change of its body. That is sent with any change, for a client whose copy has ended.
        removal,
    };
    Kind kind = Kind::verdict;
    Label label{};
    Refusal refusal = Refusal::none;

    EventKind ending = EventKind::hit;
    EntityId id = no_entity;
    std::uint32_t part = 0;
    MaterialId material = 0;
    Vec3 point{}, normal{};

    SentShot shot{};
    /// Of a contact or a move, or when a shot's projectiles were launched.
    double time = 0;

    // A projectile after a change.
    EntityId new_owner = no_entity;
    std::uint32_t new_shot = 0;
    double expiry_time = 0;
    std::uint32_t mask = 0;
    std::uint16_t bounce_count = 0;
    Body body{};  ///< At `time`.

    template <Vector V>
    static Notice of(Kind kind, const BasicEvent<V>& event) {
        return {.kind = kind,
                .label = event.label,
                .ending = event.kind,
                .id = event.id,
                .part = event.part,
                .material = event.material,
                .point = widen(event.point),
                .normal = widen(event.normal),
                .time = event.time};
    }
};
/// Room for the longest, which is a change or a move.
using NoticeBytes = std::array<std::uint8_t, 94>;

/// A point or a time outside the protocol's bounds is sent as the nearest inside them.
Written<std::uint8_t> encode_notice(const Protocol& protocol, const Notice& notice, NoticeBytes& bytes);
Result<Notice> decode_notice(const Protocol& protocol, Bytes bytes);

}  // namespace deadeye::detail
