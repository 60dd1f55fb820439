#pragma once

#include <deadeye/world.hpp>
#include <deque>
#include <unordered_map>
#include <vector>

#include "engine/frame.hpp"

namespace deadeye::godot {

/// A label's `user` is the id of the gun or the shooter, or this for neither. The network does not carry it.
inline constexpr std::uint64_t fired_by_no_node = 1;
inline bool is_networked(const Label& label) { return label.user == 0; }
/// The slot of every projectile that is not networked. The referee and the reconciler know a shot by its owner, slot
/// and number alone, so no networked gun may have this one.
inline constexpr std::uint8_t local_slot = 255;

/// A core World that grows as the scene does, so that nobody has to guess its capacities. It grows by loading its
/// saved state into a larger one, which keeps every handle and the history.
template <Vector V>
class Simulation {
public:
    /// Types and materials are filled in as they are met.
    static constexpr std::size_t type_slots = 256;
    static constexpr std::size_t material_slots = 1024;

    struct Options {
        double start_time = 0;
        double max_rewind = 0;
        double tick_rate = 0;
        /// On a network's client, its own player. Others' projectiles are in the present, so they pass through the
        /// targets, which are shown in the past.
        std::optional<EntityId> local_player{};
    };

    explicit Simulation(const Options& options);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    [[nodiscard]] BasicWorld<V>& world() { return world_; }
    [[nodiscard]] const BasicWorld<V>& world() const { return world_; }
    [[nodiscard]] bool is_a_clients() const { return local_player_.has_value(); }
    [[nodiscard]] std::size_t projectile_count() const { return world_.projectiles().handle.size(); }

    Result<ColliderHandle> add(const BasicCollider<V>& collider);
    Result<ColliderHandle> add_rig(const BasicRig<V>& rig, const BasicPose<V>& pose);
    Result<ColliderHandle> add_mesh(const BasicMesh<V>& mesh, const BasicPlacement<V>& placement);
    void remove(ColliderHandle handle);

    /// Makes room for so many more projectiles.
    Status reserve_projectiles(std::size_t more);

    /// Runs one tick. The events last until the next.
    Written<BasicEvent<V>> advance(double end, const ParallelFor& jobs = {});

private:
    struct RemovedMesh {
        BasicMesh<V> mesh;
        std::uint64_t tick;
    };

    template <class Add>
    Result<ColliderHandle> with_room(const Add& add);
    Result<BasicWorld<V>> create(BasicWorldOptions<V> options) const;
    Status grow_to(const BasicWorldOptions<V>& options);

    /// A rule slows every contact a little, so only a client's world has one.
    [[nodiscard]] BasicContactRule<V> contact_rule() const;

    std::optional<EntityId> local_player_;
    BasicWorldOptions<V> options_;
    BasicWorld<V> world_;
    std::vector<BasicEvent<V>> events_;
    std::uint64_t ticks_ = 0;
    /// A saved world only names its meshes, those in its history too. The first are by the index of their handle.
    std::unordered_map<std::uint32_t, BasicMesh<V>> placed_meshes_;
    std::deque<RemovedMesh> removed_meshes_;
};

/// Runs a query of the core's again with a longer array, if what it found did not fit.
template <class T, class Query>
Written<T> written_into(std::vector<T>& room, const Query& query) {
    const Written<T> first = query(std::span<T>(room));
    if (first.status != Status::full || first.needed <= room.size()) return first;
    room.resize(2 * first.needed);
    return query(std::span<T>(room));
}

}  // namespace deadeye::godot
