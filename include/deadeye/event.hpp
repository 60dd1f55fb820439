#pragma once

#include <cstdint>

#include "deadeye/collider.hpp"
#include "deadeye/projectile.hpp"

namespace deadeye {

/// What happened to a projectile.
enum class EventKind : std::int32_t {
    hit,     ///< It met a target.
    wall,    ///< It stopped in a wall.
    bounce,  ///< It bounced off a wall, or off a target if its type `bounces_off_targets` or a contact rule said so.
    rest,    ///< It came to rest. It rides on what it lies on, and wakes if that tips or goes, or a wall knocks it.
    expire,  ///< Its lifetime ended, or its position or speed reached 1e15.
    enter,   ///< It went into a wall that it gets through. An `exit` follows at the same time, unless a target in there
             ///< stops it.
    exit,    ///< It came out of that wall.
    stick,   ///< It stuck to a wall or a target, and moves with it from now on.
    proximity,  ///< A target set off its fuse.
};

/// Returns the enumerator's name, such as "hit"; or "unknown" for any other value.
const char* to_string(EventKind kind);

/// Something that happened to a projectile or a hitscan.
template <Vector V>
struct BasicEvent {
    EventKind kind = EventKind::hit;  ///< What happened.
    bool is_final = false;            ///< The projectile is gone, and its handle is stale.
    double time = 0;                  ///< When, in seconds on the world's clock.
    V point{};     ///< On the surface that was met; for `expire` and `proximity`, the projectile's position.
    V normal{};    ///< Out of that surface, with length 1; zero for `expire`.
    V velocity{};  ///< The projectile's, as it arrived; for `exit`, as it leaves.
    /// The one that it happened to. It names nothing for a hitscan or a preview.
    ProjectileHandle projectile{};
    Label label{};               ///< Where that projectile came from.
    ColliderHandle collider{};   ///< Names nothing for the host's level.
    EntityId id = no_entity;     ///< The collider's, or the one that the level gave.
    std::uint32_t sequence = 0;  ///< Counts this projectile's events within the tick, from 0.
    std::uint32_t part = 0;      ///< The index of a rig's part or of a mesh's face; 0 for anything else.
    MaterialId material = 0;     ///< Of that part, face or collider.
};
using Event = BasicEvent<Vec3>;
using Event2 = BasicEvent<Vec2>;

}  // namespace deadeye
