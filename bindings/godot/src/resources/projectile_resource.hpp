#pragma once

#include <cstdint>
#include <deadeye/projectile_type.hpp>
#include <vector>

#include "engine/instance.hpp"

namespace deadeye::godot {

/// What a weapon holds, as a weapon serves in both 2D and 3D.
class AnyProjectileResource : public Instance {
public:
    static constexpr const char* class_name = "DeadeyeProjectileType";
    static void describe();
};

/// How a type of projectile is drawn.
template <Vector V>
struct Look {
    bool is_visible = true;
    Ref<std::conditional_t<is_3d<V>, Builtin<"Mesh">, Builtin<"Texture2D">>> model{};
    Ref<Builtin<"Material">> material{};
    Color color{};
    double scale = 1;
    bool faces_velocity = true;
    bool casts_shadow = false;  ///< In 3D.
};

template <Vector V>
class ProjectileResource : public AnyProjectileResource {
public:
    using Dimensions = V;
    static constexpr const char* class_name = by_dimension<V>("DeadeyeProjectileType2D", "DeadeyeProjectileType3D");
    static void describe();

    /// It refers to this resource's speed curve.
    [[nodiscard]] BasicProjectileType<V> type(const V& gravity, double tick_rate) const;
    [[nodiscard]] double radius() const { return type_.radius; }
    [[nodiscard]] double blast_radius() const { return blast_radius_; }
    [[nodiscard]] std::uint32_t cover_mask() const { return cover_mask_; }
    [[nodiscard]] const Look<V>& look() const { return look_; }

    /// These rise at each change, so that a world can tell what it must take up again.
    [[nodiscard]] std::uint64_t type_revision() const { return type_revision_; }
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

private:
    void changed();
    void type_changed();
    [[nodiscard]] std::vector<Vec2> speed_curve() const;
    void set_speed_curve(const std::vector<Vec2>& points);

    BasicProjectileType<V> type_{.tolerance = ProjectileType{}.tolerance * metre<V>};
    double gravity_scale_ = 1;
    std::vector<SpeedKey> speed_keys_;
    double blast_radius_ = 0;
    std::uint32_t cover_mask_ = 0xFFFFFFFF;
    Look<V> look_;
    std::uint64_t type_revision_ = 0;
    std::uint64_t revision_ = 0;
};

}  // namespace deadeye::godot
