#pragma once

#include <memory>
#include <unordered_map>

#include "level/form.hpp"
#include "simulation/catalog.hpp"

namespace deadeye::godot {

/// The name of the metadata, or of a tile's custom data, that holds a DeadeyeMaterial.
inline constexpr const char* material_key = "deadeye_material";

/// The DeadeyeMaterial in an object's metadata, or none.
Ref<MaterialResource> material_in_metadata(const Object& object);

/// Whether a Shape2D or a Shape3D is of a kind that shots can meet.
bool is_supported_shape(const Object& shape);

/// Reads Shape2D, Shape3D and Mesh resources, each once until it changes.
template <Vector V>
class Shapes {
public:
    explicit Shapes(Catalog<V>& catalog) : catalog_(catalog) {}

    /// Null for a kind that is not supported, with a warning about the node that has it.
    std::shared_ptr<const Form<V>> form_of(const Object& resource, const Object& user);
    /// A mesh instance's mesh, with the materials that the instance draws it in.
    std::shared_ptr<const Form<V>> form_of_instance(const Object& instance);
    /// Reads a mesh afresh, with the materials of its surfaces. The instance that draws it may be none.
    Faces<V> read_mesh(const Object& mesh, const Object& instance);

private:
    struct Entry {
        std::weak_ptr<Form<V>> form;
        Connection on_change;
    };

    std::optional<Form<V>> read(const Object& resource);

    Catalog<V>& catalog_;
    std::unordered_map<ObjectId, Entry> entries_;
    std::size_t size_after_pruning_ = 0;
};

/// A CollisionPolygon2D or 3D as one solid. The engine cuts it into convex shapes, each of which would count as a hit.
template <Vector V>
Faces<V> collision_polygon_faces(const Object& node);

/// The faces of a box about the origin.
Faces<Vec3> box_faces(const Vec3& half_sizes);

}  // namespace deadeye::godot
