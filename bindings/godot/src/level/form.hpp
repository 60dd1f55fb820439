#pragma once

// Geometry as it is read from a Godot resource or node, in its own frame and before any scale.

#include <algorithm>
#include <deadeye/mesh.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/object.hpp"

namespace deadeye::godot {

/// A shape that the core has exactly. The fields mean what a collider's do.
template <Vector V>
struct Primitive {
    Shape shape = Shape::sphere;
    V position{};
    double radius = 0;
    V extent{};
};

/// Triangles in 3D and segments in 2D, wound as the core wants them.
template <Vector V>
struct Faces {
    std::vector<V> vertices{};
    std::vector<std::uint32_t> indices{};
    std::vector<std::optional<MaterialId>> materials{};  ///< For each face, if any has one of its own.
    std::vector<Cell<V::dimensions>> cells{};            ///< For each face, if they come from a map.

    [[nodiscard]] std::size_t count() const { return indices.size() / V::dimensions; }
    /// Adds another's vertices and indices, through a frame that may mirror them.
    void append(const Faces& other, const Frame<V>& frame);
};

/// Either a primitive or faces. Many solids may share one. One with no vertices is waiting to be filled, and one with
/// vertices but no faces is degenerate.
template <Vector V>
class Form {
public:
    explicit Form(const Primitive<V>& primitive) : primitive_(primitive) {}
    explicit Form(Faces<V> faces) : faces_(std::move(faces)) {}

    [[nodiscard]] const std::optional<Primitive<V>>& primitive() const { return primitive_; }
    [[nodiscard]] const Faces<V>& faces() const { return faces_; }

    /// The faces as a mesh. The core cannot scale one, so each stretch is built anew. `material` is for the faces that
    /// have none.
    Result<BasicMesh<V>> mesh(const Frame<V>& stretch, MaterialId material) const;

    /// Whether a resource that it was read from has changed since.
    [[nodiscard]] bool is_stale() const {
        return is_stale_ || std::ranges::any_of(sources_, [](const auto& source) { return source->is_stale(); });
    }
    void mark_stale() { is_stale_ = true; }
    /// It is stale whenever that one is.
    void depend_on(std::shared_ptr<const Form> source) { sources_.push_back(std::move(source)); }

private:
    struct Built {
        Frame<V> stretch;
        MaterialId material;
        BasicMesh<V> mesh;
    };

    std::optional<Primitive<V>> primitive_;
    Faces<V> faces_;
    mutable std::vector<Built> recent_;
    bool is_stale_ = false;
    std::vector<std::shared_ptr<const Form>> sources_;
};

/// One shape of a body.
template <Vector V>
struct Solid {
    std::shared_ptr<const Form<V>> form{};
    Frame<V> frame{};  ///< In the body's.
    /// The node that an impact names as the part.
    Object part{};
    /// Whether `frame` is in the part's instead, whose place is read at every tick.
    bool is_hit_box = false;
    std::uint32_t layers = 1;  ///< None while it is disabled, so that the other parts keep their numbers.
    MaterialId material = 0;
    Cell<V::dimensions> cell{};  ///< For a primitive in a map.
};

/// The triangles around some points, wound outwards. If the points are in one plane, they make a polygon.
Faces<Vec3> convex_hull(std::span<const Vec3> points);
/// A closed polygon, whichever way round its corners are given.
Faces<Vec2> outline(std::vector<Vec2> corners);
/// Takes out each pair of segments of one material that run opposite ways between the same points, as those of two
/// neighbouring tiles do. It needs a material for each.
void remove_inner_edges(Faces<Vec2>& faces);

}  // namespace deadeye::godot
