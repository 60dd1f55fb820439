#include "simulation/simulation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace deadeye::godot {

template <Vector V>
Simulation<V>::Simulation(const Options& options) : local_player_(options.local_player), events_(1024) {
    // The core's bounds on a history. A few ticks more than the rewind cover its two ends.
    const double ticks = std::clamp(std::ceil(options.max_rewind * options.tick_rate) + 4, 4.0, 4096.0);
    options_ = {.max_projectiles = 4096,
                .max_colliders = 256,
                .history = options.max_rewind > 0 ? static_cast<std::uint32_t>(ticks) : 0,
                .max_rewind = options.max_rewind,
                .start_time = options.start_time,
                .max_parts = 256,
                .contact_rule = local_player_ ? contact_rule() : BasicContactRule<V>()};
    // If there is no memory for it, every later call says `not_created`.
    world_ = *create(options_);
}

template <Vector V>
Result<BasicWorld<V>> Simulation<V>::create(BasicWorldOptions<V> options) const {
    const std::vector<BasicProjectileType<V>> types(type_slots);
    const std::vector<Material> materials(material_slots);
    options.types = types;
    options.materials = materials;
    return BasicWorld<V>::create(options);
}

template <Vector V>
Status Simulation<V>::grow_to(const BasicWorldOptions<V>& options) {
    Result<BasicWorld<V>> larger = create(options);
    if (!larger) return larger.status;

    std::vector<BasicMesh<V>> meshes;
    meshes.reserve(placed_meshes_.size() + removed_meshes_.size());
    for (const auto& placed : placed_meshes_) meshes.push_back(placed.second);
    for (const RemovedMesh& removed : removed_meshes_) meshes.push_back(removed.mesh);
    std::vector<std::uint8_t> bytes(world_.save({}).needed);
    const Status status = larger->load(world_.save(bytes), meshes);
    if (status != Status::ok) return status;

    world_ = *std::move(larger);
    options_ = options;
    return Status::ok;
}

template <Vector V>
template <class Add>
Result<ColliderHandle> Simulation<V>::with_room(const Add& add) {
    for (;;) {
        const Result<ColliderHandle> added = add();
        BasicWorldOptions<V> larger = options_;
        if (added.status == Status::too_many_colliders)
            larger.max_colliders *= 2;
        else if (added.status == Status::too_many_parts)
            larger.max_parts *= 2;
        else
            return added;
        if (grow_to(larger) != Status::ok) return added;
    }
}

template <Vector V>
Result<ColliderHandle> Simulation<V>::add(const BasicCollider<V>& collider) {
    return with_room([&] { return world_.add(collider); });
}

template <Vector V>
Result<ColliderHandle> Simulation<V>::add_rig(const BasicRig<V>& rig, const BasicPose<V>& pose) {
    return with_room([&] { return world_.add_rig(rig, pose); });
}

template <Vector V>
Result<ColliderHandle> Simulation<V>::add_mesh(const BasicMesh<V>& mesh, const BasicPlacement<V>& placement) {
    const Result<ColliderHandle> added = with_room([&] { return world_.add_mesh(mesh, placement); });
    if (added) placed_meshes_[added->index] = mesh;
    return added;
}

template <Vector V>
void Simulation<V>::remove(ColliderHandle handle) {
    if (world_.remove(handle) != Status::ok) return;
    if (auto placed = placed_meshes_.extract(handle.index)) removed_meshes_.push_back({placed.mapped(), ticks_});
}

template <Vector V>
BasicContactRule<V> Simulation<V>::contact_rule() const {
    return [this](const BasicEvent<V>& contact, const Reaction& usual) {
        const bool is_anothers = is_networked(contact.label) && contact.label.owner != local_player_;
        return is_anothers && contact.kind != EventKind::wall ? Reaction{ReactionKind::ignore} : usual;
    };
}

template <Vector V>
Status Simulation<V>::reserve_projectiles(std::size_t more) {
    const std::size_t wanted = projectile_count() + more;
    if (wanted <= options_.max_projectiles) return Status::ok;
    BasicWorldOptions<V> larger = options_;
    larger.max_projectiles = static_cast<std::uint32_t>(std::bit_ceil(wanted));
    return grow_to(larger);
}

template <Vector V>
Written<BasicEvent<V>> Simulation<V>::advance(double end, const ParallelFor& jobs) {
    ++ticks_;
    while (!removed_meshes_.empty() && removed_meshes_.front().tick + options_.history + 2 < ticks_)
        removed_meshes_.pop_front();
    return written_into(events_, [&](std::span<BasicEvent<V>> room) { return world_.advance(end, room, jobs); });
}

template class Simulation<Vec2>;
template class Simulation<Vec3>;

}  // namespace deadeye::godot
