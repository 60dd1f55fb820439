#pragma once

// What a client's Reconciler and the server's Referee say to each other.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/cast.hpp"
#include "deadeye/codec.hpp"

namespace deadeye {

/// Targets that clients show with a delay of their own: one of a tracker's groups.
struct TargetGroup {
    std::uint32_t layers = 0;  ///< Its targets have one of these, and no others do.
    double interval = 0;       ///< Seconds between its snapshots.
};

/// What the server and its clients must have the same. What the spans refer to must outlast all that is given these.
struct ShotRules {
    Protocol protocol{};                    ///< As agreed in the handshake.
    double range = detail::infinity;        ///< Of hitscans.
    std::uint32_t wall_mask = all_layers;   ///< The walls that a muzzle may not poke through.
    std::span<const TargetGroup> groups{};  ///< A tracker's groups from 1 on. The rest is in group 0.
};

/// The first target that one pellet of a hitscan met, as its shooter saw it.
struct SeenHit {
    std::uint16_t pellet = 0;  ///< Which pellet of the shot.
    EntityId id = no_entity;   ///< The target's.
    std::uint32_t part = 0;    ///< Of its rig; 0 for a collider.
};
/// The most pellets of one shot whose hits are claimed.
inline constexpr std::size_t max_seen_hits = 32;

/// What one shot's projectiles have in place of their weapon's and their type's own. A hitscan ignores these.
struct ShotOverrides {
    std::optional<double> speed{};     ///< Above 0: for a soft throw, or the speed that `aim_bank` chose.
    std::optional<double> lifetime{};  ///< Seconds, above 0: for a grenade that was held before it was thrown.
};

/// What a client says of one of its shots. All times are on the server's clock.
template <Vector V>
struct BasicShotClaim {
    std::uint8_t weapon = 0;      ///< Into the protocol's weapons.
    BasicWeaponEvent<V> event{};  ///< The shot, as `operate` gave it.
    V eye{};                      ///< Where the shooter looked from.
    /// The moment that each group was shown at, from 7 s before the shot to 1 s after it. Others are sent as those.
    std::array<double, max_groups> shown_times{};
    std::array<SeenHit, max_seen_hits> hits{};  ///< What the pellets of a hitscan met, as the shooter saw it.
    std::uint32_t hit_count = 0;                ///< How many of `hits` count.
    ShotOverrides overrides{};                  ///< The weapon's WeaponRules must allow them.
};
using ShotClaim = BasicShotClaim<Vec3>;
using ShotClaim2 = BasicShotClaim<Vec2>;

/// No claim takes more. One without hits or further groups takes 54 bytes, and each hit 10 more.
inline constexpr std::size_t max_claim_bytes = 404;

/// A Reconciler and a Referee do this for you. The precision is that of `encode_shot`.
template <class V = Vec3>
Written<std::uint8_t> encode_claim(const ShotRules& rules, const BasicShotClaim<V>& claim,
                                   std::span<std::uint8_t> bytes);

/// Reads one claim from the front of the bytes. It is safe on any.
template <class V = Vec3>
Result<BasicShotClaim<V>> decode_claim(const ShotRules& rules, std::span<const std::uint8_t> bytes);

/// Why a shot does not count. Values are only ever appended.
enum class Refusal : std::int32_t {
    none,            ///< It counts.
    repeat,          ///< It has been judged before, or one that is 128 or more shots later has.
    wrong_owner,     ///< It is in another's name.
    wrong_weapon,    ///< The shooter does not have that weapon in that slot.
    too_early,       ///< Its time has not come yet.
    too_late,        ///< It, or what its shooter saw, is further back than the rewind limit.
    view_delay,      ///< The shooter's link cannot have shown the game at that moment.
    cannot_fire,     ///< The shooter was not able to fire then.
    fire_rate,       ///< It came too soon after another shot, or before a reload could have ended.
    ammunition,      ///< There was none left.
    cone,            ///< Its spread is tighter than the weapon's was.
    position,        ///< The shooter's eye was not there then.
    velocity,        ///< The muzzle did not move like that then.
    reach,           ///< The muzzle is too far from the eye.
    muzzle_blocked,  ///< A wall is between the eye and the muzzle.
    no_room,         ///< It was honest, but `max_events`, or the server world's room, fell short.
    unanswered,      ///< No verdict came in time. Only a client says this.
    /// It was honest, but the server's world does not rewind so far. Make the world's `max_rewind` as long as the
    /// referee's, and its `history` span that.
    history_too_short,
    not_allowed,  ///< It has overrides that its weapon's WeaponRules do not allow.
};

/// The name as written above.
const char* to_string(Refusal refusal);

}  // namespace deadeye
