#include "level/form.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace deadeye::godot {

template <Vector V>
void Faces<V>::append(const Faces& other, const Frame<V>& frame) {
    const auto first_vertex = static_cast<std::uint32_t>(vertices.size());
    const std::size_t first_index = indices.size();
    for (const V& vertex : other.vertices) vertices.push_back(frame.point(vertex));
    for (const std::uint32_t index : other.indices) indices.push_back(first_vertex + index);
    if (frame.determinant() > 0) return;
    for (std::size_t i = first_index; i < indices.size(); i += V::dimensions) std::swap(indices[i], indices[i + 1]);
}

template <Vector V>
Result<BasicMesh<V>> Form<V>::mesh(const Frame<V>& stretch, MaterialId material) const {
    for (const Built& built : recent_) {
        if (built.material == material && is_same_stretch(built.stretch, stretch)) return {.value = built.mesh};
    }

    // As floats, which is what they were, so that the core shuts cracks as wide as a float's rounding.
    Faces<V> stretched;
    stretched.append(faces_, stretch);
    std::vector<FloatVector<V>> vertices;
    vertices.reserve(stretched.vertices.size());
    for (const V& vertex : stretched.vertices) vertices.push_back(vec_cast<FloatVector<V>>(vertex));
    std::vector<MaterialId> materials;
    materials.reserve(faces_.materials.size());
    for (const std::optional<MaterialId>& own : faces_.materials) materials.push_back(own.value_or(material));
    if (materials.empty()) materials.push_back(material);

    Result<BasicMesh<V>> made = BasicMesh<V>::create(vertices, stretched.indices, {.materials = materials});
    if (!made) return made;
    // Enough for the few sizes that a prop is placed in, and few enough to search when its scale is animated.
    constexpr std::size_t most_kept = 8;
    if (recent_.size() == most_kept) recent_.erase(recent_.begin());
    recent_.push_back({stretch, material, *made});
    return made;
}

Faces<Vec2> outline(std::vector<Vec2> corners) {
    Faces<Vec2> faces;
    const auto count = static_cast<std::uint32_t>(corners.size());
    double twice_the_area = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t next = (i + 1) % count;
        twice_the_area += dot(perpendicular(corners[i]), corners[next]);
        faces.indices.insert(faces.indices.end(), {i, next});
    }
    if (twice_the_area < 0) std::ranges::reverse(corners);
    faces.vertices = std::move(corners);
    return faces;
}

void remove_inner_edges(Faces<Vec2>& faces) {
    using Edge = std::tuple<double, double, double, double, std::optional<MaterialId>>;
    const auto edge_of = [&](std::size_t face, std::size_t first_end) {
        const Vec2& from = faces.vertices[faces.indices[2 * face + first_end]];
        const Vec2& to = faces.vertices[faces.indices[2 * face + 1 - first_end]];
        return Edge{from.x, from.y, to.x, to.y, faces.materials[face]};
    };
    // NaN cannot be sorted. The core refuses it later.
    if (std::ranges::any_of(faces.vertices, [](const Vec2& v) { return std::isnan(dot(v, v)); })) return;
    std::vector<Edge> edges(faces.count());
    for (std::size_t face = 0; face < edges.size(); ++face) edges[face] = edge_of(face, 0);
    std::sort(edges.begin(), edges.end());

    Faces<Vec2> kept;
    for (std::size_t face = 0; face < edges.size(); ++face) {
        if (std::binary_search(edges.begin(), edges.end(), edge_of(face, 1))) continue;
        for (const std::size_t end : {2 * face, 2 * face + 1}) {
            kept.indices.push_back(static_cast<std::uint32_t>(kept.vertices.size()));
            kept.vertices.push_back(faces.vertices[faces.indices[end]]);
        }
        kept.materials.push_back(faces.materials[face]);
        if (!faces.cells.empty()) kept.cells.push_back(faces.cells[face]);
    }
    faces = std::move(kept);
}

template struct Faces<Vec2>;
template struct Faces<Vec3>;
template class Form<Vec2>;
template class Form<Vec3>;

}  // namespace deadeye::godot
