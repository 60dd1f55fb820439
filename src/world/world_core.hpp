#pragma once

#include "deadeye/world.hpp"
#include "motion/dynamics.hpp"
#include "scene/grid.hpp"
#include "scene/scene_core.hpp"
#include "world/projectiles.hpp"

namespace deadeye::detail {

/// A checked ProjectileType, with what follows from it.
struct PreparedType {
    ProjectileType type;
    Dynamics dynamics;
    bool has_ticks;  ///< It flies a straight line in each tick of its own, for a stepped preset or to steer.
    bool glides;     ///< It flies a parabola, so a tick without contact is one formula.
    double gravity;  ///< Its size.

    static Result<PreparedType> of(const ProjectileType& type);
};

/// Projectiles are worked on in runs of this many.
inline constexpr std::uint32_t run_size = 256;

using EventSink = FunctionRef<void(const Event&)>;

/// The world, in 3D.
struct WorldCore {
    SceneCore scene;  ///< First, so that the world's memory is a scene's too.
    std::uint32_t type_count;
    Projectiles projectiles;
    Grid grid;
    Level level;
    PreparedType* types = nullptr;
    bool* any_dies = nullptr;  ///< Scratch for one tick: a flag for each run of projectiles.

    void lay_out(Arena& arena) {
        scene.lay_out(arena);
        types = arena.take<PreparedType>(type_count);
        projectiles.lay_out(arena);
        grid.lay_out(arena);
        any_dies = arena.take<bool>(projectiles.capacity / run_size + 1);
    }

    [[nodiscard]] double now() const { return scene.clock().now(); }

    [[nodiscard]] Status validate(const Projectile& projectile) const;
    /// Where a projectile with an eye starts: just short of anything between the eye and the muzzle.
    [[nodiscard]] Vec3 clear_muzzle(const Projectile& projectile, double time) const;
    /// A valid projectile's first state, without a handle.
    [[nodiscard]] ProjectileState launch(const Projectile& projectile) const;
    [[nodiscard]] Status preview(const Projectile& projectile, double duration, std::size_t count,
                                 FunctionRef<void(std::size_t, const Vec3&)> take_point, EventSink sink) const;

    /// The first half of a tick finds its events, from any thread, and changes no state.
    void plan(double end, const ParallelFor& jobs, EventSink sink);
    /// The second half moves everything as planned.
    void commit(double end, const ParallelFor& jobs);

    Status copy_from(const WorldCore& other);
    [[nodiscard]] std::uint64_t hash() const;
};
static_assert(std::is_standard_layout_v<WorldCore>);

}  // namespace deadeye::detail
