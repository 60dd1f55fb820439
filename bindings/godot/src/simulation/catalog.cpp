#include "simulation/catalog.hpp"

namespace deadeye::godot {

template <Vector V>
void Catalog<V>::update(const V& gravity, double tick_rate) {
    if (gravity != gravity_ || tick_rate != tick_rate_) newest_type_of_.clear();
    gravity_ = gravity;
    tick_rate_ = tick_rate;
    for (const MaterialId id : std::exchange(changed_materials_, {})) put_material(id);
}

template <Vector V>
BasicProjectileType<V> Catalog<V>::type_of(const TypeRef& resource) const {
    return resource ? resource->type(gravity_, tick_rate_) : BasicProjectileType<V>{};
}

template <Vector V>
Status Catalog<V>::put_type(std::uint16_t index, const TypeRef& resource) {
    TypeSlot& slot = types_[index];
    const Status status = slot.is_pinned ? Status::busy : simulation_.world().set_type(index, type_of(resource));
    if (status != Status::ok) return status;
    const auto evicted = newest_type_of_.find(slot.resource.id());
    if (evicted != newest_type_of_.end() && evicted->second == index) newest_type_of_.erase(evicted);
    slot = {resource, resource->type_revision()};
    newest_type_of_[resource.id()] = index;
    return Status::ok;
}

// Projectiles in the air keep their type, so a resource that has changed takes another slot. Slots are tried in turn,
// and one is free again once its last projectile has gone.
template <Vector V>
std::optional<std::uint16_t> Catalog<V>::type_index(const TypeRef& resource) {
    if (!resource) return 0;
    const auto known = newest_type_of_.find(resource.id());
    if (known != newest_type_of_.end() && types_[known->second].revision == resource->type_revision())
        return known->second;

    Status status = Status::busy;
    for (std::size_t tried = 1; tried < types_.size() && status == Status::busy; ++tried) {
        last_filled_ = static_cast<std::uint16_t>(last_filled_ % (types_.size() - 1) + 1);
        status = put_type(last_filled_, resource);
    }
    if (status == Status::ok) return last_filled_;
    warn_once(resource, status == Status::busy
                            ? "it cannot be fired while 255 other types, or earlier states of it, are in the air."
                            : std::string("it cannot be fired: ") + describe(status) + ".");
    return std::nullopt;
}

template <Vector V>
void Catalog<V>::unpin_all() {
    for (TypeSlot& slot : types_) slot.is_pinned = false;
}

template <Vector V>
void Catalog<V>::put_material(MaterialId id) {
    const Ref<MaterialResource>& resource = materials_[id].resource;
    const Status status = simulation_.world().set_material(id, resource->material());
    if (status != Status::ok) warn_once(resource, std::string("its values are ignored: ") + describe(status) + ".");
}

template <Vector V>
MaterialId Catalog<V>::material_id(const Object& resource) {
    if (resource.native<MaterialResource>() == nullptr) return 0;
    if (const auto known = material_ids_.find(resource.id()); known != material_ids_.end()) return known->second;
    // When all slots are taken, one whose resource nothing else holds is used again.
    const auto is_abandoned = [](const MaterialSlot& slot) {
        return slot.resource.call("get_reference_count"_name).template as<int>() == 1;
    };
    const bool has_room = materials_.size() < Simulation<V>::material_slots;
    const auto slot = has_room ? materials_.emplace(materials_.end()) : std::ranges::find_if(materials_, is_abandoned);
    if (slot == materials_.end()) {
        warn_once(resource, "it is ignored, because a world holds 1,023 materials at once. Let nodes share them.");
        return 0;
    }
    const auto id = static_cast<MaterialId>(slot - materials_.begin());
    material_ids_.erase(slot->resource.id());
    const auto note_change = [this, id](const Variant&) {
        if (std::ranges::count(changed_materials_, id) == 0) changed_materials_.push_back(id);
    };
    *slot = {resource, Connection(resource, "changed"_name, note_change)};
    material_ids_[resource.id()] = id;
    put_material(id);
    return id;
}

template <Vector V>
Ref<MaterialResource> Catalog<V>::material_of(MaterialId id) const {
    return id < materials_.size() ? materials_[id].resource : Ref<MaterialResource>();
}

template class Catalog<Vec2>;
template class Catalog<Vec3>;

}  // namespace deadeye::godot
