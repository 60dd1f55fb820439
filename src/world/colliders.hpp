#pragma once

#include "track/timeline.hpp"
#include "world/handles.hpp"
#include "world/solid.hpp"

namespace deadeye::detail {

struct Placed {
    Collider collider;
    Solid solid;
    ColliderHandle handle;
};

/// The world's colliders, densely, with the targets' recent past.
class Colliders {
public:
    Colliders(std::uint32_t capacity, std::uint32_t history)
        : capacity_(capacity), history_(history), pasts_(history > 0 ? capacity : 0, history, true) {}
    void lay_out(Arena& arena);

    Result<ColliderHandle> add(const Collider& collider);
    Status update(ColliderHandle handle, const Collider& collider, bool teleport);
    Status remove(ColliderHandle handle);
    [[nodiscard]] const Placed* find(ColliderHandle handle) const;
    [[nodiscard]] std::span<const Placed> all() const { return {placed_, count_}; }

    /// Notes where the targets are `now`, and moves everything on by its velocity.
    void advance(double now, double duration);

    struct Pose {
        Vec3 position;
        Quat rotation;
    };
    /// Before `now` this is a target's rewound past. After it, and for walls, the collider keeps its velocity.
    [[nodiscard]] Pose pose_at(const Placed& placed, double time, double now, double max_rewind) const;

    [[nodiscard]] bool is_like(const Colliders& other) const {
        return capacity_ == other.capacity_ && history_ == other.history_;
    }
    void copy_from(const Colliders& other);
    void hash(Hasher& hasher) const;

private:
    std::uint32_t capacity_, history_, count_ = 0;
    Placed* placed_ = nullptr;
    HandleTable<ColliderHandle> handles_;
    Timelines pasts_;  ///< By handle index.
};

}  // namespace deadeye::detail
