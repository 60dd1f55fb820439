#pragma once

// Draws a world's projectiles, with one MultiMesh and one buffer for each type.

#include <unordered_map>
#include <vector>

#include "simulation/catalog.hpp"
#include "simulation/trails.hpp"

namespace deadeye::godot {

/// The box around some points. It starts empty.
struct DrawnBounds {
    static constexpr float huge = std::numeric_limits<float>::max();
    Vec3f low{huge, huge, huge};
    Vec3f high = -low;

    void include(const Vec3f& point) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
    }
};

template <Vector V>
class Drawing {
public:
    Drawing(Object world_node, const BasicWorld<V>& world, const Catalog<V>& catalog)
        : world_node_(std::move(world_node)), world_(world), catalog_(catalog) {}
    Drawing(const Drawing&) = delete;
    Drawing& operator=(const Drawing&) = delete;
    ~Drawing();

    /// So that what a script has set on them outlasts a new start of the world.
    void take_nodes_of(Drawing& earlier) { batches_ = std::exchange(earlier.batches_, {}); }

    /// Notes where each projectile is, before a tick.
    void start_tick() { trails_.start_tick(world_); }
    void note_stuck(const BasicEvent<V>& event) { trails_.note_stuck(event); }
    /// Shows them so far through the last tick, from 0 to 1.
    void draw(double share, const ParallelFor& jobs);

    /// The MultiMeshInstance2D or MultiMeshInstance3D of a type.
    Object instance_of(const Ref<ProjectileResource<V>>& type) { return batch_of(type).instance; }

private:
    struct Batch {
        Ref<ProjectileResource<V>> type{};
        std::optional<std::uint64_t> revision{};
        Look<V> look{};
        Object instance{};
        Object multimesh{};
        Variant buffer{};
        std::size_t capacity = 0;
        std::size_t shown = 0;
        std::vector<std::uint32_t> members{};  ///< Into the world's arrays, for the present frame.
    };

    Batch& batch_of(const Ref<ProjectileResource<V>>& type);
    void dress(Batch& batch);
    void resize(Batch& batch, std::size_t count);
    void fill(Batch& batch, const ProjectileArrays& live, float share, const ParallelFor& jobs);
    /// Writes some projectiles' instances, `stride` floats apart. It touches nothing of the engine's.
    DrawnBounds write_instances(const Look<V>& look, std::span<const std::uint32_t> members,
                                const ProjectileArrays& live, float share, float* out, std::size_t stride);

    Object world_node_;
    const BasicWorld<V>& world_;
    const Catalog<V>& catalog_;
    Trails<V> trails_;
    std::unordered_map<ObjectId, Batch> batches_;
};

}  // namespace deadeye::godot
