#pragma once

#include <cstdint>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/cast.hpp"
#include "deadeye/collider.hpp"
#include "deadeye/mesh.hpp"
#include "deadeye/rig.hpp"
#include "deadeye/status.hpp"

namespace deadeye {

/// A scene's capacities, and how much of the past it keeps.
struct SceneOptions {
    /// Colliders, rigs and placed meshes together; at most 4,194,304. Up to 64 more are kept for the past once they are
    /// removed, and beyond that a removed one is forgotten when its room is needed.
    std::uint32_t max_colliders = 256;
    /// Of all rigs together, with removed ones that should still be hit; at most 4,194,304.
    std::uint32_t max_parts = 2048;
    /// Ticks of the past that are kept: 4 to 4,096, or 0 to judge every cast in the present. If they do not span
    /// `max_rewind`, a cast from before them is `history_too_short`.
    std::uint32_t history = 64;
    double max_rewind = 0.4;  ///< Seconds, 0 or more. An older cast is judged as if it were this old.
    double start_time = 0;    ///< Its clock's first time, in seconds.
    /// Whether a target that teleports can still be hit where it was before. If not, a teleport ends its past, so that
    /// a player who respawns is safe from the shots that were fired at their last life.
    bool rewinds_across_teleports = false;
    Allocator allocator{};  ///< Where its memory comes from.
};

template <Vector V>
class BasicWorld;
namespace detail {
class SceneCore;
}

/// Everything that can be hit, with its recent past: colliders, rigs and placed meshes.
///
/// Changes apply as of `time()`. So each tick, say where things are at that time, ask questions, and then `advance`.
/// Positions, sizes and speeds must be under 1e15. It allocates only at creation, and a refused call changes nothing.
/// Any number of threads may call its `const` functions while none is changing it.
template <Vector V>
class BasicScene {
public:
    /// Takes all the memory that the scene will use.
    static Result<BasicScene> create(const SceneOptions& options = {});

    BasicScene() = default;
    BasicScene(BasicScene&& other) noexcept = default;
    BasicScene& operator=(BasicScene&& other) noexcept;
    BasicScene(const BasicScene&) = delete;
    BasicScene& operator=(const BasicScene&) = delete;
    ~BasicScene();

    /// Adds a collider, which exists from now on. One that is added before the first tick has always been there. The
    /// status is `too_many_colliders` if the scene is full.
    Result<ColliderHandle> add(const BasicCollider<V>& collider);
    /// Replaces a collider as of now. Its past blends into this over the last tick, unless it is a `teleport`: see
    /// `rewinds_across_teleports`.
    Status update(ColliderHandle handle, const BasicCollider<V>& collider, bool teleport = false);
    /// Returns a collider as it is now. The status is `stale_handle` if it has been removed, and `wrong_kind` for a rig
    /// or a mesh.
    Result<BasicCollider<V>> collider(ColliderHandle handle) const;

    /// Adds a target with 1 to `max_rig_parts` hit boxes. The pose needs one bone for each. The status is
    /// `too_many_parts` if `max_parts` has no room for them.
    Result<ColliderHandle> add_rig(const BasicRig<V>& rig, const BasicPose<V>& pose);
    /// Poses all of a rig's parts as of now. Its past blends into this over the last tick, unless it is a `teleport`.
    Status pose(ColliderHandle handle, const BasicPose<V>& pose, bool teleport = false);
    /// Replaces all of a rig's parts as of now, on the same bones: to crouch, or to drop a shield. Their number cannot
    /// change.
    Status reshape(ColliderHandle handle, std::span<const BasicPart<V>> parts);

    /// Places a mesh in the scene, as a wall unless the placement says otherwise. The scene shares the mesh, so the
    /// caller need not keep it. A default mesh is `no_faces`.
    Result<ColliderHandle> add_mesh(const BasicMesh<V>& mesh, const BasicPlacement<V>& placement = {});
    /// Places a mesh anew as of now: a door that swings, or a lift.
    Status place(ColliderHandle handle, const BasicPlacement<V>& placement, bool teleport = false);

    /// The handle of something that has this id, or `unknown_id`: for a world that was loaded from another's bytes. It
    /// looks through all there is, so keep the answer.
    Result<ColliderHandle> find(EntityId id) const;

    /// Removes a collider, a rig or a mesh as of now. Its handle goes stale, but a cast into the past can still meet it
    /// if it is rewound.
    Status remove(ColliderHandle handle);

    /// Records the present, and moves everything by its velocity to the clock time `end`, up to 60 s on. The status is
    /// `time_not_later` unless `end` is after `time()`.
    Status advance(double end);
    /// The present, in seconds.
    [[nodiscard]] double time() const;
    /// The earliest time that casts are rewound to. If `history` is enough, it settles at `max_rewind` before now.
    [[nodiscard]] double earliest_time() const;

    /// The first contact, or `no_contact`. Of two at once, a wall comes first, and then the lower handle index.
    Result<BasicContact<V>> cast(const BasicCast<V>& cast) const;
    /// Whichever contact is found soonest, or `no_contact`. It is for asking whether there is one.
    Result<BasicContact<V>> cast_any(const BasicCast<V>& cast) const;
    /// Every contact in order, through walls too. `full` if they do not fit.
    Written<BasicContact<V>> cast_all(const BasicCast<V>& cast, std::span<BasicContact<V>> contacts) const;

    /// Answers each cast in the result of the same index. A bad cast fails alone, in its result. The status is
    /// `bad_length` if the two arrays differ in length.
    Status cast(std::span<const BasicCast<V>> casts, std::span<Result<BasicContact<V>>> results) const;
    /// The same for `cast_any`.
    Status cast_any(std::span<const BasicCast<V>> casts, std::span<Result<BasicContact<V>>> results) const;
    /// The first cast's contacts, then the second's, and so on. A bad cast fails them all.
    Written<BasicContact<V>> cast_all(std::span<const BasicCast<V>> casts, std::span<BasicContact<V>> contacts) const;

    /// `ok` if no wall of the `mask` layers is between two points, or else `blocked`. Either may lie on a wall.
    Status line_of_sight(const V& from, const V& to, std::optional<double> time = {},
                         std::uint32_t mask = all_layers) const;
    /// The targets that a blast reaches, nearest first, and each rig once. `full` if they do not fit.
    Written<BasicVictim<V>> splash(const BasicSplash<V>& splash, std::span<BasicVictim<V>> victims) const;

    /// Takes on the whole state of a scene with the same capacities and history. Any other is `bad_capacity`.
    Status copy_from(const BasicScene& other);
    /// A hash of all that `copy_from` copies, which is the same on every platform.
    [[nodiscard]] std::uint64_t hash() const;

    /// Not part of the API.
    [[nodiscard]] const detail::SceneCore* core() const;

private:
    friend class BasicWorld<V>;
    friend struct detail::ForBindings;
    static Result<BasicScene> create_as(bool is_flat, const SceneOptions& options);

    detail::Block memory_;
};
using Scene = BasicScene<Vec3>;
using Scene2 = BasicScene<Vec2>;

}  // namespace deadeye
