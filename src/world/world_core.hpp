#pragma once

#include "deadeye/world.hpp"
#include "motion/dynamics.hpp"
#include "world/colliders.hpp"
#include "world/grid.hpp"
#include "world/projectiles.hpp"

namespace deadeye::detail {

/// A checked ProjectileType, with what follows from it.
struct Breed {
    ProjectileType type;
    Dynamics dynamics;
    bool has_ticks;  ///< It flies a straight line in each tick of its own, for a stepped preset or to steer.
    bool glides;     ///< It flies a parabola, so a tick without contact is one formula.
    double gravity;  ///< Its size.

    static Result<Breed> of(const ProjectileType& type);
};

/// Projectiles are worked on in runs of this many.
inline constexpr std::uint32_t run_size = 256;

using EventSink = FunctionRef<void(const Event&)>;

/// The world, in 3D.
struct WorldCore {
    std::uint32_t breed_count;
    Projectiles projectiles;
    Colliders colliders;
    Grid grid;
    double now, max_rewind;
    Level level;
    double last_tick = 0;
    Breed* breeds = nullptr;
    bool* any_dies = nullptr;  ///< Scratch for one tick: a flag for each run of projectiles.

    void lay_out(Arena& arena) {
        breeds = arena.take<Breed>(breed_count);
        projectiles.lay_out(arena);
        colliders.lay_out(arena);
        grid.lay_out(arena);
        any_dies = arena.take<bool>(projectiles.capacity / run_size + 1);
    }

    [[nodiscard]] Colliders::Pose pose_at(const Placed& placed, double time) const {
        return colliders.pose_at(placed, time, now, max_rewind);
    }

    /// A projectile's first state, without a handle.
    [[nodiscard]] Result<ProjectileState> prepare(const Projectile& projectile) const;
    [[nodiscard]] Status hitscan(const Projectile& shot, double range, EventSink sink) const;
    [[nodiscard]] Status preview(const Projectile& projectile, double duration, std::size_t count,
                                 FunctionRef<void(std::size_t, const Vec3&)> take_point, EventSink sink) const;

    /// The first half of a tick finds its events, from any thread, and changes no state.
    void plan(double end, const ParallelFor& jobs, EventSink sink);
    /// The second half moves everything as planned.
    void commit(double end, const ParallelFor& jobs);

    Status copy_from(const WorldCore& other);
    [[nodiscard]] std::uint64_t hash() const;
};

}  // namespace deadeye::detail
