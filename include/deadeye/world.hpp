#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/callback.hpp"
#include "deadeye/collider.hpp"
#include "deadeye/event.hpp"
#include "deadeye/material.hpp"
#include "deadeye/projectile.hpp"
#include "deadeye/projectile_type.hpp"
#include "deadeye/scene.hpp"
#include "deadeye/simd.hpp"
#include "deadeye/status.hpp"
#include "deadeye/weapon.hpp"

namespace deadeye {

/// A target near a point.
template <Vector V>
struct BasicNeighbor {
    ColliderHandle collider{};  ///< The target's collider, rig or mesh.
    EntityId id = no_entity;    ///< The target's id.
    double distance = 0;        ///< From the point to the target's surface; negative inside it.
    V point{};                  ///< The nearest point of that surface.
    std::uint32_t part = 0;     ///< The nearest part of a rig, or face of a mesh.
};
using Neighbor = BasicNeighbor<Vec3>;
using Neighbor2 = BasicNeighbor<Vec2>;

/// One question to the host's level, and its answer. In 2D, z is 0.
struct LevelRay {
    Vec3 from{};             ///< Where the projectile's centre starts.
    Vec3 to{};               ///< Where it ends, if nothing is in its way.
    double radius = 0;       ///< The projectile's.
    std::uint32_t mask = 0;  ///< The layers that it meets.
    /// To answer with a hit, set this below 1, to how far along the first contact is, and set the unit normal.
    double fraction = 1;
    Vec3 normal{};            ///< Of the answer: out of the surface that was hit, with length 1.
    EntityId id = no_entity;  ///< Of the answer: any id for what was hit, which its event then carries.
};

/// Answers a batch of rays, and acts as a wall. It must be pure and thread-safe: a ray may be asked twice.
using Level = Callback<void(std::span<LevelRay> rays)>;

/// The host's job system. It calls `job(i)` once for each i below `count`, on any threads, and returns when all are
/// done.
using ParallelFor = Callback<void(std::size_t count, const Callback<void(std::size_t)>& job)>;

/// Lets the game decide what a contact does. It gets a `hit`, `wall` or `proximity` event that has not happened yet,
/// and what would usually come of it.
///
/// It must be pure and thread-safe, and is also asked about contacts that are never reached. What it ignores is asked
/// about again for as long as the two overlap, so decide by ids, materials and the velocity, and not by the normal.
template <Vector V>
using BasicContactRule = Callback<Reaction(const BasicEvent<V>& contact, const Reaction& usual)>;
using ContactRule = BasicContactRule<Vec3>;
using ContactRule2 = BasicContactRule<Vec2>;

/// A world's capacities, projectile types, materials and callbacks.
template <Vector V>
struct BasicWorldOptions {
    std::span<const BasicProjectileType<V>> types{};  ///< Copied. When empty, there is one default type.
    std::uint32_t max_projectiles = 4096;             ///< The most that are live at one time, up to 2^28.
    std::uint32_t max_colliders = 256;  ///< Colliders, rigs and placed meshes together, as in SceneOptions.
    /// Ticks of the past that are kept for rewinding: 0, or 4 to 4,096. If they do not span `max_rewind`, a shot from
    /// before them is `history_too_short`.
    std::uint32_t history = 64;
    double max_rewind = 0.4;      ///< Seconds, 0 or more. An older shot meets targets as they were this long ago.
    double start_time = 0;        ///< Its clock's first time, in seconds.
    Level level{};                ///< The host's own geometry, as a wall that answers rays. A mesh is faster.
    Allocator allocator{};        ///< Where its memory comes from.
    std::uint32_t max_parts = 0;  ///< Of all rigs together. Set it to use rigs: 2,048 suits 64 players.
    bool rewinds_across_teleports = false;  ///< As in SceneOptions.
    /// Copied. A surface whose `MaterialId` is past the end is a default Material.
    std::span<const Material> materials{};
    BasicContactRule<V> contact_rule{};  ///< Lets the game decide what each contact does.
    Simd simd = Simd::automatic;         ///< The instructions that flights are stepped with. All give the same bits.
};
using WorldOptions = BasicWorldOptions<Vec3>;
using WorldOptions2 = BasicWorldOptions<Vec2>;

/// What a live projectile is doing.
enum class ProjectilePhase : std::uint8_t {
    waiting,   ///< No tick has reached its launch yet.
    flying,    ///< It touches nothing.
    sliding,   ///< It moves along a wall.
    resting,   ///< It lies still on a wall.
    stuck,     ///< It is fixed to a wall or a target.
    resuming,  ///< `update_as_of` has given it a body for another time, and no tick has flown it on from there yet.
};

/// All about a live projectile but its body.
struct ProjectileInfo {
    ProjectilePhase phase = ProjectilePhase::waiting;  ///< What it is doing.
    double launch_time = 0, expiry_time = 0;           ///< Seconds on the world's clock.
    std::uint32_t mask = 0;                            ///< The layers that it meets.
    Label label{};                                     ///< Where it came from.
    double penetration = 0;                            ///< How much of its type's penetration is left.
    ColliderHandle homing_target{};                    ///< What it steers at, if anything.
    ColliderHandle support{};  ///< What it rests on or is stuck to, unless that is the host's level.
    /// The clock time that its position and velocity are for. That is the present, unless it is waiting or resuming.
    double body_time = 0;
};

/// What to change about a projectile. Whatever is absent stays as it is.
struct ProjectileChange {
    /// Seconds from its launch, and not from now. If that has passed, it expires in the next tick.
    std::optional<double> lifetime{};
    std::optional<std::uint32_t> mask{};  ///< The layers that it meets.
    /// With a new one, it can hit its old owner and the targets that it has pierced, and stops homing on the new one.
    std::optional<EntityId> owner{};
    std::optional<std::uint32_t> shot{};  ///< The number in its label.
};

/// The live projectiles, for a renderer. Valid until the world next changes, which may also reorder them; but a loop
/// over them may call `update`, `update_as_of`, `change`, `home_on` or `remove` on the projectile that it has come to.
struct ProjectileArrays {
    Columns<const double> position{};            ///< One array for each axis. In 2D, z is empty.
    Columns<const double> velocity{};            ///< Likewise.
    std::span<const Label> label{};              ///< In the same order.
    std::span<const ProjectileHandle> handle{};  ///< In the same order.
};

/// Flies projectiles, and sweeps them against a scene. It allocates only in `create` and `load`. A refused call changes
/// nothing.
template <Vector V>
class BasicWorld {
public:
    /// Takes all the memory that the world will use.
    static Result<BasicWorld> create(const BasicWorldOptions<V>& options = {});

    /// For casts, splash and line of sight. It knows nothing of the host's `Level`.
    [[nodiscard]] const BasicScene<V>& scene() const { return scene_; }

    /// \name What there is to hit
    /// Each of these does what the scene's function of the same name does.
    /// @{
    Result<ColliderHandle> add(const BasicCollider<V>& collider);
    Status update(ColliderHandle handle, const BasicCollider<V>& collider, bool teleport = false);
    Result<BasicCollider<V>> collider(ColliderHandle handle) const;
    Result<ColliderHandle> add_rig(const BasicRig<V>& rig, const BasicPose<V>& pose);
    Status pose(ColliderHandle handle, const BasicPose<V>& pose, bool teleport = false);
    Status reshape(ColliderHandle handle, std::span<const BasicPart<V>> parts);
    Result<ColliderHandle> add_mesh(const BasicMesh<V>& mesh, const BasicPlacement<V>& placement = {});
    Status place(ColliderHandle handle, const BasicPlacement<V>& placement, bool teleport = false);
    Status remove(ColliderHandle handle);
    /// @}

    /// Replaces one of the types that the world was created with. It is `busy` while a projectile of that type is live,
    /// and `bad_projectile_type` for an index past the end. The type is copied, with its speed curve.
    Status set_type(std::uint16_t index, const BasicProjectileType<V>& type);
    /// Replaces one of the materials that the world was created with, for all later contacts. What already rests or is
    /// stuck stays so. It is `bad_index` for an index past the end.
    Status set_material(MaterialId index, const Material& material);

    /// Adds a projectile, which first moves in `advance`. Its launch time may be up to 60 s either side of the present.
    /// The status is `too_many_projectiles` if the world is full.
    Result<ProjectileHandle> spawn(const BasicProjectile<V>& projectile);
    /// Spawns `projectile(i)` for each i below `count`, or none if any would be refused. Each is asked for twice.
    Status spawn_all(std::uint32_t count, const Callback<Result<BasicProjectile<V>>(std::uint32_t)>& projectile);
    /// Spawns all the pellets of a shot, or none. An `instant` weapon is `bad_speed`: its pellets are for `hitscan`.
    Status fire(const Weapon& weapon, const BasicWeaponEvent<V>& shot);
    /// The same, and writes the pellets' handles in order. If they do not fit, the status is `full` and none is
    /// spawned.
    Written<ProjectileHandle> fire(const Weapon& weapon, const BasicWeaponEvent<V>& shot,
                                   std::span<ProjectileHandle> handles);
    /// Moves or redirects a projectile as of its `body_time`, which is now unless it is waiting or resuming. It keeps
    /// its age and its label. One that rests or is stuck comes loose.
    Status update(ProjectileHandle handle, const BasicBody<V>& body);
    /// The same as of a `time` up to 60 s either side of the present, which works as a launch's does. From an earlier
    /// time it catches up in the next tick, against rewound targets, with events at their true times. For a later time
    /// it waits at its new position, and meets nothing.
    ///
    /// What it has already met is not undone, and its expiry stays. A time before its launch becomes its launch time.
    Status update_as_of(ProjectileHandle handle, const BasicBody<V>& body, double time);
    /// Changes a live projectile's lifetime, mask or owner.
    Status change(ProjectileHandle handle, const ProjectileChange& change);
    /// Takes a projectile away, with no event.
    Status remove(ProjectileHandle handle);
    /// Makes a projectile steer at a target, if its type has a `turn_rate`. A default `target` ends the homing.
    Status home_on(ProjectileHandle handle, ColliderHandle target);
    /// Returns a projectile's position and velocity now, or `stale_handle` if it is gone.
    Result<BasicBody<V>> body(ProjectileHandle handle) const;
    /// Returns all else about a projectile, or `stale_handle` if it is gone.
    Result<ProjectileInfo> info(ProjectileHandle handle) const;
    /// Returns the live projectile that has this label's owner, slot, shot and pellet, or `unknown_id` if none has.
    /// Those four name it on every machine of a networked game. It searches all the projectiles.
    Result<ProjectileHandle> find(const Label& label) const;
    /// Returns every live projectile, in no particular order.
    [[nodiscard]] ProjectileArrays projectiles() const;

    /// Runs one tick, of up to 60 s, to the clock time `end`. The status is `time_not_later` unless `end` is after
    /// `time()`.
    ///
    /// Events are ordered by time, then by projectile handle index, then by sequence. If they do not fit, the status is
    /// `full`, and the world has not moved. Any `jobs` give the same result.
    Written<BasicEvent<V>> advance(double end, std::span<BasicEvent<V>> events, const ParallelFor& jobs = {});

    /// Judges an instant shot along `shot.velocity`, against the targets as they were at `shot.time`.
    /// It follows its type's radius, mask, piercing, penetration and ricochets, but not `bounces`, and stops where a
    /// projectile would stick. The range is along its whole path, and may be infinite. Events and `full` are as for
    /// `advance`.
    Written<BasicEvent<V>> hitscan(const BasicProjectile<V>& shot, double range, std::span<BasicEvent<V>> events) const;
    /// The same, for a shooter who was shown some targets at other times. `layer_times` is as for a cast.
    Written<BasicEvent<V>> hitscan_as_seen(const BasicProjectile<V>& shot, double range,
                                           std::span<const LayerTime> layer_times,
                                           std::span<BasicEvent<V>> events) const;

    /// Where a projectile would be at even times from its launch to `duration` later, if colliders keep their
    /// velocities. It bounces as the real one would, and stays where it stops. `duration` is 0 to 60 s, and the first
    /// point is the launch.
    Status preview(const BasicProjectile<V>& projectile, double duration, std::span<V> points) const;
    /// The events of that same flight: where a grenade will land, or whether a wall is in the line of fire.
    Written<BasicEvent<V>> preview_events(const BasicProjectile<V>& projectile, double duration,
                                          std::span<BasicEvent<V>> events) const;

    /// The targets that have one of the `mask` layers and are within `radius` of a point now, nearest first: for
    /// grazing or a tower's range. Walls neither count nor shield, as they do for the scene's `splash`. `full` if they
    /// do not fit.
    Written<BasicNeighbor<V>> neighbors(const V& point, double radius, std::span<BasicNeighbor<V>> found,
                                        std::uint32_t mask = 0xFFFFFFFF) const;

    /// Takes on the whole state of a world with the same capacities, history and numbers of types and materials.
    /// Any other is `bad_capacity`. The level and the contact rule stay.
    Status copy_from(const BasicWorld& other);
    /// A hash of all that `copy_from` copies, which is the same on every platform.
    [[nodiscard]] std::uint64_t hash() const;
    /// The present, in seconds.
    [[nodiscard]] double time() const;

    /// Writes all that `copy_from` copies, as bytes that any platform can load. Meshes are only named, by their
    /// content. If the bytes do not fit, the status is `full`, with the number needed.
    Written<std::uint8_t> save(std::span<std::uint8_t> bytes) const;
    /// The same without the history, which is most of the bytes: for a client that joins late. The world that loads
    /// them must have a `history` of 0.
    Written<std::uint8_t> save_present(std::span<std::uint8_t> bytes) const;
    /// Takes on a saved state. This world needs the same history and numbers of types and materials, and room for what
    /// was saved. Each mesh must be among `meshes`, or be placed in this world now.
    ///
    /// It is safe on untrusted bytes. It builds a second world with this one's allocator, and keeps it on success.
    Status load(std::span<const std::uint8_t> bytes, std::span<const BasicMesh<V>> meshes = {});

private:
    friend struct detail::ForBindings;
    static Result<BasicWorld> create_as(bool is_flat, const BasicWorldOptions<V>& options);
    /// As `advance`, but `cancelled` if `is_cancelled` says so once the tick has been planned.
    Written<BasicEvent<V>> advance_unless(const Callback<bool()>& is_cancelled, double end,
                                          std::span<BasicEvent<V>> events, const ParallelFor& jobs);

    BasicScene<V> scene_;  ///< Its memory holds the rest of the world too.
};
using World = BasicWorld<Vec3>;
using World2 = BasicWorld<Vec2>;

}  // namespace deadeye
