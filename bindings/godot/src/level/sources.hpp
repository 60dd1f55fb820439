#pragma once

// Which nodes shots can meet, and what their shapes are.

#include <optional>
#include <span>

#include "level/shapes.hpp"

namespace deadeye::godot {

/// The groups that change what a node counts as. Each holds for the node's descendants too.
namespace group {
inline constexpr const char* ignored = "deadeye_ignore";
inline constexpr const char* meshes = "deadeye_meshes";
inline constexpr const char* targets = "deadeye_targets";
inline constexpr const char* walls = "deadeye_walls";
}  // namespace group

/// What a class of node is to a level.
enum class Source {
    none,
    static_body,
    animatable_body,
    moving_body,  ///< A character or a rigid body.
    bone,         ///< Of a ragdoll.
    area,
    shape,  ///< A collision shape or polygon, which is a part of its parent.
    hit_box,
    csg,
    map,   ///< A GridMap or a TileMapLayer.
    mesh,  ///< A mesh instance or a Polygon2D.
    unsupported,
};

template <Vector V>
Source source_of(const Object& node);

/// The settings of a world that say what it takes from the scene.
struct LevelOptions {
    std::uint32_t collision_mask = all_layers;
    bool collides_with_areas = false;
    std::uint32_t mesh_layer = 1;
    double teleport_speed = 0;
    std::uint32_t checks_per_tick = 128;
};

enum class Role { left_out, wall, target };
Role role_of(const Object& node, Source source, bool has_hit_boxes, const LevelOptions& options);

/// The body that a node is a hit box of; or none. Beside the add-on's own, that is an area in the group of targets
/// below a character or a rigid body: the "hurt box" of many games.
template <Vector V>
Object body_of_hit_box(const Object& node);

/// A cheap sign of a node's shapes and layers. The engine has no signal for most changes to them.
struct Fingerprint {
    std::uint64_t hash = 0;
    std::size_t cost = 1;  ///< Of taking it, in shapes.
};

template <Vector V>
Fingerprint fingerprint_of(const Object& node, Source source, std::span<const Object> hit_boxes);

/// Reads the solids of nodes.
template <Vector V>
class SolidReader {
public:
    explicit SolidReader(Catalog<V>& catalog) : catalog_(catalog), shapes_(catalog) {}

    /// A node that has hit boxes is made of those alone.
    std::vector<Solid<V>> read(const Object& node, Source source, std::span<const Object> hit_boxes,
                               const LevelOptions& options);

private:
    std::vector<Solid<V>> read_shapes(const Object& node, Source source, std::uint32_t mesh_layer);
    std::vector<Solid<V>> read_collision_object(const Object& node, Source source);
    std::vector<Solid<V>> read_hit_boxes(const Object& node, Source source, std::span<const Object> hit_boxes);
    std::shared_ptr<const Form<V>> read_mesh(const Object& node);

    Catalog<V>& catalog_;
    Shapes<V> shapes_;
};

}  // namespace deadeye::godot
