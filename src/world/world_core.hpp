#pragma once

#include "deadeye/world.hpp"
#include "scene/grid.hpp"
#include "scene/scene_core.hpp"
#include "world/outcomes.hpp"
#include "world/prepared_type.hpp"

namespace deadeye::detail {

/// Projectiles are worked on in runs of this many, so that a run's columns stay in the first-level cache from one pass
/// over them to the next.
inline constexpr std::uint32_t run_size = 256;

using EventSink = FunctionRef<void(const Event&)>;

template <Vector V>
DEADEYE_INLINE BasicEvent<V> narrow(const Event& e) {
    return {.kind = e.kind,
            .is_final = e.is_final,
            .time = e.time,
            .point = vec_cast<V>(e.point),
            .normal = vec_cast<V>(e.normal),
            .velocity = vec_cast<V>(e.velocity),
            .projectile = e.projectile,
            .label = e.label,
            .collider = e.collider,
            .id = e.id,
            .sequence = e.sequence,
            .part = e.part,
            .material = e.material};
}

inline Status validate(const ProjectileChange& change) {
    return require(change.lifetime.value_or(0) >= 0, Status::bad_time);
}

/// What a world is created with, and keeps whatever state it takes on.
struct WorldSettings {
    SceneOptions scene;
    bool is_flat;
    std::uint32_t max_projectiles, type_count, material_count;
    Simd simd;
    Level level;
    ContactRule rule;
    ContactRule2 flat_rule;  ///< In a 2D world.

    [[nodiscard]] bool has_rule() const { return rule || flat_rule; }
};

/// The world, in 3D. Its functions are in world_core.cpp (between ticks), tick.cpp, and world_state.cpp (copying,
/// hashing and saving).
struct WorldCore {
    SceneCore scene;  ///< First, so that the world's memory is a scene's too.
    WorldSettings settings;
    Projectiles projectiles;
    PreparedType* types = nullptr;
    Material* materials = nullptr;  ///< With a default one after the last.

    // Scratch for one tick.
    Grid grid;
    SolverOutcomes outcomes;
    bool* has_removals = nullptr;  ///< A flag for each run of projectiles.

    explicit WorldCore(const WorldSettings& given);
    void allocate(Arena& arena);
    /// Returns the world that a scene belongs to. It must belong to one, or be null.
    static const WorldCore* of(const SceneCore* own) { return reinterpret_cast<const WorldCore*>(own); }

    [[nodiscard]] double now() const { return scene.clock().now(); }
    /// An id that the world has no material for gets the default one.
    [[nodiscard]] const Material& material(MaterialId id) const {
        return materials[std::min<std::uint32_t>(id, settings.material_count)];
    }

    /// Creation goes through these too, so nothing else may be derived from the types or the materials and kept.
    Status set_type(std::uint32_t index, const ProjectileType& type);
    Status set_material(std::uint32_t index, const Material& material);

    /// Checks a time that a projectile is to fly from.
    [[nodiscard]] Status validate_start(double time) const {
        DEADEYE_TRY(require(abs(time - now()) <= longest_tick, Status::bad_time));
        return scene.validate_time(time);
    }
    [[nodiscard]] DEADEYE_INLINE Status validate(const Projectile& projectile) const {
        DEADEYE_TRY(require(projectile.label.type < settings.type_count, Status::bad_projectile_type));
        DEADEYE_TRY(check_in_range({projectile.position, projectile.velocity}));
        DEADEYE_TRY(require(!projectile.eye || is_in_range(*projectile.eye), Status::bad_position));
        DEADEYE_TRY(require(projectile.lifetime.value_or(0) >= 0, Status::bad_time));
        if (projectile.time) DEADEYE_TRY(validate_start(*projectile.time));
        return require(!projectile.homing_target || scene.find(projectile.homing_target), Status::stale_handle);
    }
    /// A valid projectile's first state, without a handle.
    [[nodiscard]] ProjectileState launch(const Projectile& projectile) const;
    /// The same, as if it had no eye.
    [[nodiscard]] ProjectileState at_muzzle(const Projectile& projectile) const;
    /// Flies a projectile without spawning it, and hands over `count` points that are evenly spaced in time.
    [[nodiscard]] Status preview(const Projectile& projectile, double duration, std::size_t count,
                                 FunctionRef<void(std::size_t, const Vec3&)> take_point, EventSink sink) const;

    Result<ProjectileHandle> spawn(const Projectile& projectile);
    /// Where a projectile is in the arrays.
    [[nodiscard]] Result<std::uint32_t> index_of(ProjectileHandle handle) const;
    /// Gives a projectile a body as of a time, or else as of the time that its body is at.
    Status redirect(ProjectileHandle handle, const Body& body, std::optional<double> time);
    Status change(ProjectileHandle handle, const ProjectileChange& change);
    Status home_on(ProjectileHandle handle, ColliderHandle target);
    [[nodiscard]] Result<ProjectileInfo> info(ProjectileHandle handle) const;

    /// The first half of a tick finds its events, and changes no state. The sink may be called from any thread.
    void plan(double end, const ParallelFor& jobs, EventSink sink);
    /// The second half moves everything as planned.
    void commit(double end, const ParallelFor& jobs);
    /// Drops a plan, in place of `commit`. Its looks ahead may have reached too far for a shorter tick.
    void abandon() const { projectiles.forget_clearances(); }

    Status copy_from(const WorldCore& other);
    /// A load needs a new world, and leaves it fit only to be destroyed if it fails.
    void transfer(Archive& archive, MeshFinder find_mesh, Past past = Past::kept);
};
static_assert(std::is_standard_layout_v<WorldCore>);

inline constexpr Archive::Format saved_world{"DEYW", 1};

}  // namespace deadeye::detail
