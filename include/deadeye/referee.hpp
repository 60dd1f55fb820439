#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/callback.hpp"
#include "deadeye/claim.hpp"
#include "deadeye/world.hpp"

namespace deadeye {

/// How far a claim may be from what the server knows. Times are seconds, and the default distances suit metres.
struct RefereeTolerances {
    /// The oldest shot, and the oldest view, that counts. A view is about a round trip and 0.1 s old when its shot is
    /// judged, so this serves pings of a little under 300 ms. Raise the world's `max_rewind` and both `history`s with
    /// it.
    double max_rewind = 0.4;
    double early = 0.1;  ///< How far a client's clock may be ahead of the server's.
    /// How much older a view may be than the slowest round trip of the last 5 s explains.
    double view_behind = 0.1;
    /// How much newer it may be than the fastest round trip allows. For clients that shoot at present views, make it
    /// infinite.
    double view_ahead = 0.1;
    double fire_time = 0.002;    ///< How soon a shot may come. It does not add up over shots.
    double cone = 0.02;          ///< The share by which a cone may be too tight.
    double position = 0.25;      ///< Of the eye.
    double velocity = 2;         ///< Of the muzzle, for weapons that it matters to.
    double shooter_time = 0.05;  ///< A claim may match the shooter's state at any time this near its own.
    double reach = 1.5;          ///< From the eye to the muzzle.
    /// A hitscan is moved sideways by up to this, if it then meets the part that its shooter saw it meet. A client
    /// draws targets between snapshots, so never quite where they were. With 0, what it saw plays no part.
    double hit = 0.05;
    /// What comes of a shot that is within `max_rewind`, but older than the world's own limit. If true, it counts, and
    /// is judged at that limit, so a player on a slow link must lead its targets. If false, it is `history_too_short`.
    bool clamps_rewind = false;
};

/// How the server treats the shots of one weapon. Clients need not know these.
struct WeaponRules {
    /// A client may override a shot's speed with any from this up to the weapon's.
    double min_speed = detail::infinity;
    /// Seconds. A client may override a shot's lifetime with any in this range.
    double min_lifetime = 0, max_lifetime = 0;
    /// Whether its projectiles leave at the moment that their shooter was shown, so that they meet targets as the
    /// shooter sees them do. If not, they leave at the time of the shot: victims have longer to dodge, and a timed
    /// grenade goes off as long after the throw for a slow link as for a fast one.
    bool rewinds_projectiles = true;
};

/// A shooter at one moment, as the server has it.
template <Vector V>
struct BasicShooterState {
    double time = 0;       ///< On the server's clock.
    V eye{};               ///< Where the shooter looks from.
    V velocity{};          ///< The shooter's, in lengths a second.
    double stance = 1;     ///< As in a WeaponTick.
    double haste = 1;      ///< Divides its weapons' intervals.
    bool can_fire = true;  ///< False while it is dead or stunned.
};
using ShooterState = BasicShooterState<Vec3>;
using ShooterState2 = BasicShooterState<Vec2>;

/// What came of a shot. Its spans last until the callback returns.
template <Vector V>
struct BasicRuling {
    EntityId shooter = no_entity;                     ///< Whose shot it is.
    Refusal refusal = Refusal::none;                  ///< Why it does not count, or `none`.
    BasicShotClaim<V> claim{};                        ///< What the shooter said of it.
    std::span<const BasicEvent<V>> events{};          ///< Of a hitscan that counts, pellet by pellet.
    std::span<const ProjectileHandle> projectiles{};  ///< Of any other shot that counts. They are in the world.
};
using Ruling = BasicRuling<Vec3>;
using Ruling2 = BasicRuling<Vec2>;

/// A message for one client's Reconciler. Send it reliably and in order, alone or joined end to end with others.
struct RefereeNotice {
    EntityId to = no_entity;     ///< The client to send it to.
    EntityId about = no_entity;  ///< Whose shot it is. If that is not `to`, you may hold it back, to hide the shot.
    std::span<const std::uint8_t> bytes{};  ///< They last until the callback returns.
};

/// What a Referee is created with.
template <Vector V>
struct BasicRefereeOptions {
    ShotRules rules{};                ///< The same as the clients'.
    RefereeTolerances tolerances{};   ///< How far a claim may be off.
    std::uint32_t max_shooters = 64;  ///< All memory is taken at creation.
    std::uint32_t weapon_slots = 4;   ///< Of each shooter, up to 256.
    std::uint32_t history = 64;       ///< States kept for each, 4 to 4,096. They should span `max_rewind`.
    std::uint32_t max_events = 1024;  ///< Of all the pellets of one hitscan; and the most pellets of any other shot.
    /// Is told of each shot once: the place to deal damage. It may change the world, and call `record`, `arm`,
    /// `disarm`, `supply`, `update`, `update_as_of`, `change` and `remove`.
    Callback<void(const BasicRuling<V>&)> on_ruling{};
    Callback<void(const RefereeNotice&)> send{};  ///< It must not call the referee.
    Allocator allocator{};                        ///< Where its memory comes from.
    /// Whether every client is told of every hit, as `remote_hit`, for blood and tracer ends. Each costs it 44 bytes.
    bool shares_hits = false;
};
using RefereeOptions = BasicRefereeOptions<Vec3>;
using RefereeOptions2 = BasicRefereeOptions<Vec2>;

/// The server's side of shooting. It checks what clients claim, fires what is honest, and tells everyone.
///
/// Each tick, after posing the world: `record` the shooters, `receive` their packets, advance the world, and `report`
/// its events. The present is the world's time.
template <Vector V>
class BasicReferee {
public:
    /// Takes all the memory that the referee will use.
    static Result<BasicReferee> create(const BasicRefereeOptions<V>& options = {});

    /// Replaces the rules of one of the protocol's weapons. Each starts with the default WeaponRules.
    Status set_weapon_rules(std::uint8_t weapon, const WeaponRules& rules);

    /// Adds a client, by the id of its player. From now on it is told of everyone's shots.
    Status add_shooter(EntityId shooter);
    /// Forgets a client, and tells it nothing more.
    Status remove_shooter(EntityId shooter);
    /// Puts one of the protocol's weapons in a slot, as of the shooter's last recorded state. It has so many `rounds`
    /// in its magazine and reserve together, or else all that the weapon starts with.
    ///
    /// Call it again at a respawn. A slot's shots are numbered on through all its weapons and lives, so the client must
    /// keep its `next_shot`. A client hears late that it was given the same weapon afresh. So for the next
    /// `max_rewind`, a shot that the old ammunition could have paid for is charged to that, and `ammunition` may be a
    /// few too high.
    Status arm(EntityId shooter, std::uint8_t slot, std::uint8_t weapon, std::optional<std::uint32_t> rounds = {});
    /// Empties a slot, so that its shots are refused.
    Status disarm(EntityId shooter, std::uint8_t slot);
    /// Adds to a slot's reserve, as for a pickup. Then tell the client to add to its `WeaponState::reserve`.
    Status supply(EntityId shooter, std::uint8_t slot, std::uint32_t rounds);
    /// What a slot has left in its magazine and reserve together, or `unlimited`. A shot that was lost or refused used
    /// up a round on the client, so it is charged here too when a later shot counts.
    Result<std::uint32_t> ammunition(EntityId shooter, std::uint8_t slot) const;

    /// States of one shooter must come in order of time.
    Status record(EntityId shooter, const BasicShooterState<V>& state);
    /// Says that a packet which arrived at `now` acknowledged the snapshots of `snapshot_time`. Call it before
    /// `receive`, for every packet: these round trips are what view delays are checked against. Until the first call,
    /// any view within `max_rewind` is accepted.
    Status note_round_trip(EntityId shooter, double snapshot_time, double now);

    /// Rules on each new claim in a packet, and passes over its other messages. It is safe on any bytes, and a packet
    /// that is refused changes nothing.
    Status receive(EntityId shooter, std::span<const std::uint8_t> packet, BasicWorld<V>& world);
    /// Fires a shot of the server's own, such as a bot's or a turret's, with no checks and no view delay, and tells
    /// everyone. Its owner need not be a shooter.
    ///
    /// In an event that did not come from `operate`, set the `time`, and count the `shot` up: clients tell projectiles
    /// apart by owner, slot and number. A shot numbered 0 is `duplicate_id` while another with the same three still
    /// flies.
    Status fire(std::uint8_t weapon, const BasicWeaponEvent<V>& shot, BasicWorld<V>& world,
                const ShotOverrides& overrides = {});
    /// Takes the events of the tick that the world has just run. Shooters are told of their projectiles' hits. Everyone
    /// is told where each ended, and the course of one that has bounced off a target: then, and at each later bounce or
    /// rest.
    Status report(std::span<const BasicEvent<V>> events, BasicWorld<V>& world);

    /// Moves or redirects a projectile as `World::update` does, and tells everyone. Clients hear of no change that is
    /// made to the world directly.
    Status update(ProjectileHandle handle, const BasicBody<V>& body, BasicWorld<V>& world);
    /// Redirects a projectile as `World::update_as_of` does, makes any `change` to it as well, and tells everyone of
    /// both in one notice. It suits a parry, as of the moment that the player made it.
    Status update_as_of(ProjectileHandle handle, const BasicBody<V>& body, double time, BasicWorld<V>& world,
                        const ProjectileChange& change = {});
    /// Changes a projectile as `World::change` does, and tells everyone. A lifetime of 0 sets it off in the next tick.
    /// With a new owner and no `shot`, it is given a number that counts down from 2^32 - 1, to tell it from that
    /// owner's own shots.
    Status change(ProjectileHandle handle, const ProjectileChange& change, BasicWorld<V>& world);
    /// Takes a projectile away with no event, and tells everyone.
    Status remove(ProjectileHandle handle, BasicWorld<V>& world);

    /// The checks alone, for a game that fires shots and tells of them in its own way. The shot is counted.
    Result<Refusal> judge(EntityId shooter, const BasicShotClaim<V>& claim, const BasicScene<V>& scene);

private:
    detail::Block memory_;
};
using Referee = BasicReferee<Vec3>;
using Referee2 = BasicReferee<Vec2>;

}  // namespace deadeye
