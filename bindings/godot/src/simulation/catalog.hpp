#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "resources/material_resource.hpp"
#include "resources/projectile_resource.hpp"
#include "simulation/simulation.hpp"

namespace deadeye::godot {

/// Gives projectile types and materials their numbers in a world, and keeps the world's copies up to date.
template <Vector V>
class Catalog {
public:
    using TypeRef = Ref<ProjectileResource<V>>;

    explicit Catalog(Simulation<V>& simulation) : simulation_(simulation) {}

    /// Takes up the project's settings, for shots from now on, and any changes to materials.
    void update(const V& gravity, double tick_rate);
    [[nodiscard]] const V& gravity() const { return gravity_; }

    /// The type of a resource as it is now, or without one the default. Absent, with a warning, if it is not valid.
    std::optional<std::uint16_t> type_index(const TypeRef& resource);
    /// Keeps a type as it is from now on, for a network's rules.
    void pin(std::uint16_t index) { types_[index].is_pinned = true; }
    void unpin_all();
    [[nodiscard]] BasicProjectileType<V> type_of(const TypeRef& resource) const;
    [[nodiscard]] const TypeRef& resource_of(std::uint16_t index) const { return types_[index].resource; }

    /// 0, which is the default material, for anything but a DeadeyeMaterial.
    MaterialId material_id(const Object& resource);
    [[nodiscard]] Ref<MaterialResource> material_of(MaterialId id) const;

private:
    struct TypeSlot {
        TypeRef resource{};
        std::uint64_t revision = 0;
        bool is_pinned = false;
    };
    struct MaterialSlot {
        Ref<MaterialResource> resource{};
        Connection on_change{};
    };

    Status put_type(std::uint16_t index, const TypeRef& resource);
    void put_material(MaterialId id);

    Simulation<V>& simulation_;
    V gravity_{};
    double tick_rate_ = 0;

    /// The first of each stays the default.
    std::vector<TypeSlot> types_ = std::vector<TypeSlot>(Simulation<V>::type_slots);
    std::vector<MaterialSlot> materials_ = std::vector<MaterialSlot>(1);
    std::uint16_t last_filled_ = 0;
    std::unordered_map<ObjectId, std::uint16_t> newest_type_of_;
    std::unordered_map<ObjectId, MaterialId> material_ids_;
    std::vector<MaterialId> changed_materials_;
};

}  // namespace deadeye::godot
