#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/callback.hpp"
#include "deadeye/claim.hpp"
#include "deadeye/tracker.hpp"
#include "deadeye/world.hpp"

namespace deadeye {

/// Each own shot is either confirmed or withdrawn, and each predicted hit confirmed, corrected or withdrawn, once.
enum class ShotUpdateKind : std::int32_t {
    shot_confirmed,  ///< The server counts an own shot.
    shot_withdrawn,  ///< Its projectiles leave the world before the call that tells of it returns.
    hit_predicted,   ///< An own pellet has met a target here.
    hit_confirmed,   ///< It met that target and part on the server too.
    hit_corrected,   ///< It met that target on the server too, but in another part.
    hit_withdrawn,   ///< It did not meet that target on the server.
    hit_added,       ///< It met a target on the server that it has not met here.
    remote_shot,     ///< Someone else has fired, or the server has in this player's name. Any projectiles are in the
                     ///< world, and catch up in its next tick.
    /// Anyone's projectile has ended on the server, and leaves the world likewise: the place for an explosion.
    projectile_ended,
    remote_hit,  ///< Another's pellet has met a target. Only a referee that `shares_hits` tells of these.
    /// A projectile has been updated or changed through the referee, or its course has been sent because it has
    /// bounced off a target on the server. The world here has followed.
    projectile_changed,
    projectile_removed,  ///< The server has called `Referee::remove`. It leaves the world here too, with no explosion.
};

/// The name as written above.
const char* to_string(ShotUpdateKind update);

/// News of a shot. What does not apply to its kind is left at its default.
template <Vector V>
struct BasicShotUpdate {
    ShotUpdateKind kind = ShotUpdateKind::shot_confirmed;  ///< What the news is.
    /// The owner, slot and shot; for a hit or an end, also the pellet and type. Its `user` is always 0, as that is not
    /// sent.
    Label label{};
    Refusal refusal = Refusal::none;    ///< Why a shot was withdrawn, and its hits with it.
    EntityId id = no_entity;            ///< What was hit, or what a projectile ended in.
    std::uint32_t part = 0;             ///< The server's, where it has said.
    std::uint32_t predicted_part = 0;   ///< The part that was hit here.
    V point{}, normal{};                ///< Of a hit or an end; the server's, where it has said.
    EventKind ending = EventKind::hit;  ///< How a projectile ended.
    BasicShotMessage<V> shot{};         ///< A remote one. `pellet_of` gives its tracers.
    double time = 0;  ///< Of a hit, an end or a remote shot, on the server's clock; the server's, where it has said.
    MaterialId material = 0;  ///< Of what was hit, or what a projectile ended in.
    Label new_label{};        ///< Of a projectile that has changed, from now on. A new owner gives it a new `shot` too.
    /// The one that has changed, in the world here. It is a new one if the old had ended here, and null if there is no
    /// room for that. One whose new course is for a time that the world refuses is removed, and this is null too.
    ProjectileHandle projectile{};
};
using ShotUpdate = BasicShotUpdate<Vec3>;
using ShotUpdate2 = BasicShotUpdate<Vec2>;

/// What a Reconciler is created with.
template <Vector V>
struct BasicReconcilerOptions {
    ShotRules rules{};              ///< The same as the server's.
    EntityId shooter = no_entity;   ///< The local player. Its shots must have it as their owner.
    std::uint32_t max_shots = 256;  ///< That wait for a verdict, up to 65,535. All memory is taken at creation.
    std::uint32_t max_hits = 1024;  ///< Likewise. Beyond these, hits are not predicted.
    double timeout = 2;             ///< Seconds after which either is withdrawn as `unanswered`.
    /// The layers that other players' projectiles meet here, in place of their types'. Give it those of the walls, so
    /// that they pass the targets that are shown in the past, and end when the server says. Walls and targets both
    /// start in layer 1, so give the targets another.
    std::optional<std::uint32_t> remote_mask{};
    Callback<void(const BasicShotUpdate<V>&)> on_update{};  ///< It must not call the reconciler.
    Allocator allocator{};                                  ///< Where its memory comes from.
};
using ReconcilerOptions = BasicReconcilerOptions<Vec3>;
using ReconcilerOptions2 = BasicReconcilerOptions<Vec2>;

/// The client's side of shooting. It fires at once, claims each shot until the server's Referee has answered, and puts
/// right what turns out wrong.
///
/// It works on the client's own world, whose clock is the tracker's `game_time` and whose targets are posed as they
/// are shown. Run weapons on that clock too. Its projectiles there pass through any target that they would bounce off,
/// and take their new course when the server tells of such a bounce.
template <Vector V>
class BasicReconciler {
public:
    /// Takes all the memory that the reconciler will use.
    static Result<BasicReconciler> create(const BasicReconcilerOptions<V>& options);

    /// Takes the projectiles in a world for copies of the server's, and gives those of others the `remote_mask`. Call
    /// it after loading one.
    Status adopt(BasicWorld<V>& world) const;

    /// Fires a shot from `operate`, of one of the protocol's weapons, exactly as the server will. A muzzle that has
    /// poked through a wall is drawn back towards the `eye`. A hitscan's `events` are written, pellet by pellet, and
    /// projectiles go into the world. Their labels have the shot's `user`, which stays on this machine. `full` if the
    /// events do not fit, or `max_shots` are waiting.
    Written<BasicEvent<V>> fire(std::uint8_t weapon, const BasicWeaponEvent<V>& shot, const V& eye,
                                const BasicTracker<V>& tracker, BasicWorld<V>& world, std::span<BasicEvent<V>> events,
                                const ShotOverrides& overrides = {});
    /// Takes the events of each tick, to predict the hits of own projectiles, and gives up on what has timed out.
    Status report(std::span<const BasicEvent<V>> events, BasicWorld<V>& world);

    /// Writes the claims that have no verdict yet, the newest if not all fit. Send them unreliably, in every packet.
    /// `full` if not even one fits.
    Written<std::uint8_t> write(std::span<std::uint8_t> bytes) const;
    /// Takes the referee's notices in a packet, and passes over its other messages. It is safe on any bytes, and a
    /// packet that is refused changes nothing.
    Status read(std::span<const std::uint8_t> packet, BasicWorld<V>& world);

private:
    detail::Block memory_;
};
using Reconciler = BasicReconciler<Vec3>;
using Reconciler2 = BasicReconciler<Vec2>;

}  // namespace deadeye
