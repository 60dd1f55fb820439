#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "deadeye/projectile.hpp"
#include "deadeye/spread.hpp"
#include "deadeye/status.hpp"

namespace deadeye {

/// A reserve that never runs out.
inline constexpr std::uint32_t unlimited = 0xFFFFFFFF;

/// What holding the trigger does.
enum class FireMode : std::int32_t {
    automatic,       ///< For as long as the trigger is held.
    semi_automatic,  ///< Once a press. A press that comes too soon fires when it can, if it is still held.
    burst,           ///< `burst_count` shots a press, finished even if it is released.
};

/// What a weapon is. Times are seconds and angles are radians.
struct Weapon {
    FireMode mode = FireMode::automatic;  ///< What holding the trigger does.
    double interval = 0.1;          ///< Between shots. At least a microsecond. A change counts from the last shot.
    std::uint32_t burst_count = 3;  ///< Shots in a burst. At least 1.
    double burst_pause = 0;         ///< Seconds added to the interval after a burst, 0 or more.
    /// After a stall, shots are made up for only so many seconds back from the end of the tick. It must be above 0.
    double max_catch_up = detail::infinity;

    double speed = 100;                 ///< Lengths a second at the muzzle, or `instant` for a hitscan weapon.
    double inherit = 1;                 ///< The share of the muzzle's velocity that pellets gain.
    std::uint32_t pellets = 1;          ///< In each shot: 1 to 65,535.
    std::uint16_t projectile_type = 0;  ///< An index into the world's projectile types.

    std::uint32_t magazine = 0;         ///< The rounds that it holds. With 0, shots draw on the reserve directly.
    std::uint32_t reserve = unlimited;  ///< Rounds outside the magazine at the start, or `unlimited`.
    std::uint32_t ammo_per_shot = 1;    ///< Rounds that a shot uses, however many pellets it has.
    double reload_time = 0;             ///< Seconds that a reload takes, 0 or more.
    bool auto_reload = true;            ///< Whether an empty magazine starts a reload by itself.

    Spread spread{};                      ///< The base cone. The terms below add to its half-angle.
    std::uint64_t seed = 0;               ///< For its spread. Machines that must agree need the same one.
    double bloom_per_shot = 0;            ///< Radians that each shot adds to the half-angle.
    double max_bloom = detail::infinity;  ///< The most that those add up to.
    double bloom_recovery = 0;            ///< Radians a second by which the bloom shrinks.
    double recovery_delay = 0;            ///< Seconds after a shot before the bloom starts to recover.
    double spread_per_speed = 0;          ///< Radians added for each unit of the muzzle's speed.
    /// Whether the first shot of a string has no spread. A string is a run of shots with no long gap between them.
    bool accurate_first_shot = false;
    /// (right, up) angles of each shot of a string. The last one repeats.
    std::span<const Vec2> recoil{};
    /// A shot more than so many seconds after the weapon was ready starts a new string.
    double string_gap = 0.25;
    /// Shot n is turned to the right, about the muzzle's up, by `turn + n * turn_per_shot`.
    double turn = 0, turn_per_shot = 0;
};

/// Bullet-hell patterns, as weapons that inherit no velocity. They spread in the plane across the muzzle's up.
Weapon fan_emitter(std::uint32_t bullets, double half_angle, double speed, double interval);
/// A full circle, with one bullet straight ahead.
Weapon ring_emitter(std::uint32_t bullets, double speed, double interval);
/// A ring that is turned by so many radians at each shot.
Weapon spiral_emitter(std::uint32_t arms, double turn_per_shot, double speed, double interval);

/// All that changes about a weapon. It is plain data, so copy it to save or roll back. A game may change
/// `loaded` and `reserve`, for pickups, and set `held` for an emitter that never stops. The rest is for `operate`.
struct WeaponState {
    std::uint32_t loaded = 0;         ///< Rounds in the magazine.
    std::uint32_t reserve = 0;        ///< Rounds outside it, or `unlimited`.
    std::uint32_t next_shot = 0;      ///< The number that the next shot will have.
    std::uint32_t string_length = 0;  ///< Shots so far in this string, which picks the recoil.
    std::uint32_t burst_left = 0;     ///< Shots still to come in this burst.
    /// The next shot is ready at `beat_start + beats * interval`, which unlike a running sum does not drift.
    std::uint32_t beats = 0;
    double beat_start = -detail::infinity;  ///< Seconds: what `beats` counts from.
    /// Seconds; minus infinity before the first shot.
    double last_shot_time = -detail::infinity;
    double reloaded_at = 0;      ///< Seconds: when the reload ends, while `reloading`.
    double bloom = 0;            ///< Radians, just after the last shot.
    bool held = false;           ///< Whether the trigger is down.
    bool press_pending = false;  ///< Whether a press is waiting for the weapon to be ready.
    bool reloading = false;      ///< Whether a reload is under way.
};

/// A full magazine, and the weapon's reserve.
WeaponState initial_state(const Weapon& weapon);

/// Writes a state as bytes that any platform can load. If they do not fit, the status is `full`, with the number
/// needed.
Written<std::uint8_t> save_weapon_state(const WeaponState& state, std::span<std::uint8_t> bytes);
/// Reads what `save_weapon_state` wrote. It is safe on untrusted bytes.
Result<WeaponState> load_weapon_state(std::span<const std::uint8_t> bytes);
/// No saved state takes more bytes than this.
inline constexpr std::size_t max_weapon_state_size = 96;

/// What a player can do to a weapon.
enum class WeaponInputKind : std::int32_t {
    press,    ///< Pulls the trigger.
    release,  ///< Lets go of it.
    reload,   ///< Starts a reload, if there is room in the magazine and a round for it.
    /// As when the weapon is put away. The magazine keeps what it had. With no reload, it does nothing.
    cancel_reload,
};

/// Something that the player did, at its own time. Repeating a press or a release does nothing, so a game that polls
/// its buttons can pass their state at the start of every tick.
struct WeaponInput {
    double time = 0;                                ///< Seconds, on the clock of the tick.
    WeaponInputKind kind = WeaponInputKind::press;  ///< What the player did.
};

/// Where a weapon's shots leave from.
template <Vector V>
struct BasicMuzzle {
    V position{};                ///< Where pellets start.
    V velocity{};                ///< Lengths a second. Pellets gain the weapon's `inherit` share of it.
    BasicFacing<V> facing{{1}};  ///< Which way it points.
};
using Muzzle = BasicMuzzle<Vec3>;
using Muzzle2 = BasicMuzzle<Vec2>;

/// One tick in a weapon's life, from `start` up to but not including `end`.
template <Vector V>
struct BasicWeaponTick {
    double start = 0;         ///< Seconds, on any clock.
    double end = 0;           ///< Not before the start.
    BasicMuzzle<V> muzzle{};  ///< At the start.
    /// At the end, for shots in between to be interpolated. Without it the muzzle moves at its velocity.
    std::optional<BasicMuzzle<V>> muzzle_at_end{};
    std::span<const WeaponInput> inputs{};  ///< In order of time. One from before the tick counts at its start.
    double stance = 1;                      ///< Multiplies the cone, for crouching, jumping or aiming down sights.
    EntityId owner = no_entity;             ///< Who holds the weapon. Its shots pass through the targets with this id.
    std::uint8_t slot = 0;                  ///< Which of the owner's weapons it is.
    std::uint64_t user = 0;                 ///< Any number of the game's own, which its projectiles' labels carry.
};
using WeaponTick = BasicWeaponTick<Vec3>;
using WeaponTick2 = BasicWeaponTick<Vec2>;

/// What a weapon did.
enum class WeaponEventKind : std::int32_t {
    shot,              ///< It fired.
    dry_fire,          ///< The trigger was pulled with no round to fire.
    reload_started,    ///< By an input, or by itself.
    reloaded,          ///< The magazine has been filled.
    reload_cancelled,  ///< By a `cancel_reload`.
};

/// The name as written above.
const char* to_string(WeaponEventKind action);

/// What a weapon did. With the Weapon, a `shot` settles all of its pellets.
template <Vector V>
struct BasicWeaponEvent {
    WeaponEventKind kind = WeaponEventKind::shot;  ///< What it did.
    double time = 0;                               ///< When, on the clock of its tick.
    BasicMuzzle<V> muzzle{};                       ///< At that time, with recoil.
    double half_angle = 0;                         ///< Of the shot's cone, in radians, with bloom, speed and stance.
    std::uint32_t shot = 0;                        ///< Counts the weapon's shots.
    EntityId owner = no_entity;                    ///< From the tick.
    std::uint8_t slot = 0;                         ///< From the tick.
    std::uint64_t user = 0;                        ///< From the tick.
    std::uint64_t seed = 0;  ///< Mixed into the weapon's. `operate` leaves it 0, and `decode_shot` sets the protocol's.
};
using WeaponEvent = BasicWeaponEvent<Vec3>;
using WeaponEvent2 = BasicWeaponEvent<Vec2>;

/// Runs the weapon through a tick, and writes what it did in order of time.
/// If that does not fit, the status is `full` and the state is as it was.
template <class V = Vec3>
Written<BasicWeaponEvent<V>> operate(const Weapon& weapon, WeaponState& state, const BasicWeaponTick<V>& tick,
                                     std::type_identity_t<std::span<BasicWeaponEvent<V>>> events);

/// One pellet of a shot, ready for `World::spawn`, or from an `instant` weapon for `World::hitscan`. A hitscan's
/// velocity has length 1.
/// An index that is not below the weapon's `pellets` is `bad_pellet`, and an event that is no shot is `bad_option`.
template <class V = Vec3>
Result<BasicProjectile<V>> pellet_of(const Weapon& weapon, const BasicWeaponEvent<V>& shot, std::uint32_t index);

/// The half-angle, in radians, that a shot at `time` would have, for a crosshair.
Result<double> present_half_angle(const Weapon& weapon, const WeaponState& state, double time, double muzzle_speed = 0,
                                  double stance = 1);

}  // namespace deadeye
