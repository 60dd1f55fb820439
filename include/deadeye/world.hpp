#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/callback.hpp"
#include "deadeye/collider.hpp"
#include "deadeye/flight.hpp"
#include "deadeye/projectile.hpp"
#include "deadeye/scene.hpp"
#include "deadeye/status.hpp"
#include "deadeye/weapon.hpp"

namespace deadeye {

/// How one kind of projectile flies, and what it does on contact.
template <Vector V>
struct BasicProjectileType {
    BasicFlight<V> flight{};
    double radius = 0;
    double lifetime = 10;             ///< Seconds.
    double arming_delay = 0;          ///< Seconds during which it passes through targets. Walls always count.
    std::uint32_t mask = 0xFFFFFFFF;  ///< It meets the colliders that have one of these layers.
    std::uint16_t pierce = 0;         ///< Targets that it passes through, each once. It stops in the next.
    std::uint16_t bounces = 0;        ///< Times that it bounces off walls. It stops in the next; 65,535 is no limit.
    double restitution = 0.5;         ///< The share of its speed into a wall that it gets back.
    double friction = 0;              ///< Coulomb's coefficient, at each bounce and while it slides.
    /// Radians a second towards its homing target. It steers once a tick of its flight's `tick_rate`.
    double turn_rate = 0;
    bool hits_owner = false;
    /// Whether starting inside a shape is a hit. If not, the projectile may leave it freely.
    bool hits_from_inside = true;
    /// How far the straight pieces that are tested for hits may stray from the curve. A bounce lower than this is a
    /// slide.
    double tolerance = 1e-3;
};
using ProjectileType = BasicProjectileType<Vec3>;
using ProjectileType2 = BasicProjectileType<Vec2>;

enum class EventKind : std::int32_t {
    hit,     ///< It met a target.
    wall,    ///< It stopped in a wall.
    bounce,  ///< It bounced off a wall.
    rest,    ///< It came to rest, and lies there until it expires or a target runs into it.
    expire,  ///< Its lifetime ended.
};

/// The name as written above.
const char* to_string(EventKind kind);

template <Vector V>
struct BasicEvent {
    EventKind kind = EventKind::hit;
    bool is_final = false;  ///< The projectile is gone, and its handle is stale.
    double time = 0;
    V point{};     ///< On the surface that was met; for `expire`, the projectile's position.
    V normal{};    ///< Out of that surface.
    V velocity{};  ///< The projectile's, as it arrived.
    ProjectileHandle projectile{};
    Label label{};
    ColliderHandle collider{};   ///< Names nothing for the host's level.
    EntityId id = no_entity;     ///< The collider's, or the one that the level gave.
    std::uint32_t sequence = 0;  ///< Counts this projectile's events within the tick.
    std::uint32_t part = 0;      ///< The index of a rig's part or of a mesh's face; 0 for anything else.
    MaterialId material = 0;     ///< Of that part, face or collider.
};
using Event = BasicEvent<Vec3>;
using Event2 = BasicEvent<Vec2>;

/// A target near a point.
template <Vector V>
struct BasicNeighbor {
    ColliderHandle collider{};
    EntityId id = no_entity;
    double distance = 0;     ///< From the point to the target's surface; negative inside it.
    V point{};               ///< The nearest on that surface.
    std::uint32_t part = 0;  ///< The nearest part of a rig, or face of a mesh.
};
using Neighbor = BasicNeighbor<Vec3>;
using Neighbor2 = BasicNeighbor<Vec2>;

/// One question to the host's level, and its answer. In 2D, z is 0.
struct LevelRay {
    Vec3 from{}, to{};
    double radius = 0;
    std::uint32_t mask = 0;
    /// To answer with a hit, set this below 1, to how far along the first contact is, and set the unit normal.
    double fraction = 1;
    Vec3 normal{};
    EntityId id = no_entity;
};

/// Answers a batch of rays, and acts as a wall. It must be pure and thread-safe: a ray may be asked twice.
using Level = Callback<void(std::span<LevelRay> rays)>;

/// The host's job system. It calls `job(i)` once for each i below `count`, on any threads, and returns when all are
/// done.
using ParallelFor = Callback<void(std::size_t count, const Callback<void(std::size_t)>& job)>;

template <Vector V>
struct BasicWorldOptions {
    std::span<const BasicProjectileType<V>> types{};  ///< Copied. When empty, there is one default type.
    std::uint32_t max_projectiles = 4096;
    std::uint32_t max_colliders = 256;  ///< Colliders, rigs and placed meshes together, as in SceneOptions.
    /// Ticks of the past that are kept for rewinding: 0, or 4 to 4,096. If they do not span `max_rewind`, a shot from
    /// before them is `history_too_short`.
    std::uint32_t history = 64;
    double max_rewind = 0.4;  ///< Seconds.
    double start_time = 0;
    Level level{};
    Allocator allocator{};
    std::uint32_t max_parts = 0;            ///< Of all rigs together. Set it to use rigs: 2,048 suits 64 players.
    bool rewinds_across_teleports = false;  ///< As in SceneOptions.
};
using WorldOptions = BasicWorldOptions<Vec3>;
using WorldOptions2 = BasicWorldOptions<Vec2>;

/// The live projectiles, for a renderer. Valid until the world next changes, which may also reorder them; but a loop
/// over them may `update` or `remove` the projectile that it has come to.
struct ProjectileArrays {
    Columns<const double> position{}, velocity{};
    std::span<const Label> label{};
    std::span<const ProjectileHandle> handle{};
};

/// Flies projectiles, and sweeps them against a scene. It allocates only at creation. A refused call changes nothing.
template <Vector V>
class BasicWorld {
public:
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

    /// The launch time may be up to 60 s either side of the present.
    Result<ProjectileHandle> spawn(const BasicProjectile<V>& projectile);
    /// Spawns `projectile(i)` for each i below `count`, or none if any would be refused. Each is asked for twice.
    Status spawn_all(std::uint32_t count, const Callback<Result<BasicProjectile<V>>(std::uint32_t)>& projectile);
    /// Spawns all the pellets of a shot, or none. An `instant` weapon is `bad_speed`: its pellets are for `hitscan`.
    Status fire(const Weapon& weapon, const BasicWeaponEvent<V>& shot);
    /// Moves or redirects a projectile as of now, or before its launch as of then. It keeps its age and its label.
    Status update(ProjectileHandle handle, const BasicBody<V>& body);
    Status remove(ProjectileHandle handle);
    /// A default `target` ends the homing.
    Status home_on(ProjectileHandle handle, ColliderHandle target);
    Result<BasicBody<V>> body(ProjectileHandle handle) const;
    [[nodiscard]] ProjectileArrays projectiles() const;

    /// Runs one tick, of up to 60 s, to the clock time `end`.
    ///
    /// Events are ordered by time, then by projectile handle index, then by sequence. If they do not fit, the status is
    /// `full`, and the world has not moved. Any `jobs` give the same result.
    Written<BasicEvent<V>> advance(double end, std::span<BasicEvent<V>> events, const ParallelFor& jobs = {});

    /// Judges an instant shot along `shot.velocity`, against the targets as they were at `shot.time`.
    /// It follows its type's radius, mask and piercing, and does not bounce. The range may be infinite. Events and
    /// `full` are as for `advance`.
    Written<BasicEvent<V>> hitscan(const BasicProjectile<V>& shot, double range, std::span<BasicEvent<V>> events) const;

    /// Where a projectile would be at even times from its launch to `duration` later, if colliders keep their
    /// velocities. It bounces as the real one would, and stays where it stops.
    Status preview(const BasicProjectile<V>& projectile, double duration, std::span<V> points) const;
    /// The events of that same flight: where a grenade will land, or whether a wall is in the line of fire.
    Written<BasicEvent<V>> preview_events(const BasicProjectile<V>& projectile, double duration,
                                          std::span<BasicEvent<V>> events) const;

    /// The targets that have one of the `mask` layers and are within `radius` of a point now, nearest first: for
    /// grazing or a tower's range. Walls neither count nor shield, as they do for the scene's `splash`. `full` if they
    /// do not fit.
    Written<BasicNeighbor<V>> neighbors(const V& point, double radius, std::span<BasicNeighbor<V>> found,
                                        std::uint32_t mask = 0xFFFFFFFF) const;

    /// Takes on the whole state of a world with the same capacities, history and number of types. The level stays.
    Status copy_from(const BasicWorld& other);
    /// Of all that `copy_from` copies, and the same on every platform.
    [[nodiscard]] std::uint64_t hash() const;
    [[nodiscard]] double time() const;

private:
    BasicScene<V> scene_;  ///< Its memory holds the rest of the world too.
};
using World = BasicWorld<Vec3>;
using World2 = BasicWorld<Vec2>;

}  // namespace deadeye
