#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include "deadeye/allocator.hpp"
#include "deadeye/collider.hpp"
#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"

namespace deadeye {

/// The most faces that one mesh holds. Split a larger level into several meshes.
inline constexpr std::size_t max_mesh_faces = std::size_t{1} << 25U;

/// How a mesh is built.
struct MeshOptions {
    /// One for each face, or one for all. When empty, every face has material 0.
    std::span<const MaterialId> materials{};
    /// Cracks narrower than this are shut, such as those that rounding leaves at T-junctions: each face reaches this
    /// far past its edges. The default is 2^-22 of the face's largest coordinate, which covers a float's rounding. It
    /// is at most 2^-16 of the mesh's size for float vertices, and 2^-22 for doubles.
    std::optional<double> seam{};
    Allocator allocator{};  ///< Where its memory comes from.
};

namespace detail {

struct MeshCore;

/// Shares the ownership of a built mesh. Not part of the API.
class SharedMesh {
public:
    SharedMesh() = default;
    explicit SharedMesh(MeshCore* core);
    SharedMesh(const SharedMesh& other) : SharedMesh(other.core_) {}
    SharedMesh(SharedMesh&& other) noexcept;
    SharedMesh& operator=(const SharedMesh& other);
    SharedMesh& operator=(SharedMesh&& other) noexcept;
    ~SharedMesh();

    [[nodiscard]] MeshCore* get() const { return core_; }

private:
    MeshCore* core_ = nullptr;
};

}  // namespace detail

/// A level, or a piece of one: triangles in 3D and segments in 2D, indexed for casts.
///
/// It never changes. Copies share one mesh, which any number of scenes and threads may use, and which lasts as long as
/// any copy or scene has it. Faces stop shots from both sides. Their winding only says which side is solid: seen from
/// outside, a triangle's corners run counter-clockwise, as do a 2D outline's.
template <Vector V>
class BasicMesh {
public:
    using FloatVector = std::conditional_t<V::dimensions == 3, Vec3f, Vec2f>;

    /// Builds a mesh from three `indices` for each triangle, or two for each segment. The arrays are not kept.
    /// Faces without area are left out, and the others keep their numbers. The status is `no_faces` if none is left,
    /// and `bad_index` if an index is past the vertices or the last face is incomplete.
    static Result<BasicMesh> create(std::span<const V> vertices, std::span<const std::uint32_t> indices,
                                    const MeshOptions& options = {});
    static Result<BasicMesh> create(std::span<const FloatVector> vertices, std::span<const std::uint32_t> indices,
                                    const MeshOptions& options = {});

    /// False for a default mesh, which has no faces and cannot be placed.
    explicit operator bool() const { return shared_.get() != nullptr; }
    /// How many of its faces have area.
    [[nodiscard]] std::size_t face_count() const;
    /// The lowest corner of the axis-aligned box around it.
    [[nodiscard]] V low() const;
    /// The highest corner of that box.
    [[nodiscard]] V high() const;
    /// All the memory that it holds, in bytes.
    [[nodiscard]] std::size_t bytes() const;
    /// A hash of its faces in order, their materials and the seam, which is the same on every platform.
    [[nodiscard]] std::uint64_t hash() const;

    /// Not part of the API.
    [[nodiscard]] detail::MeshCore* core() const { return shared_.get(); }

private:
    friend struct detail::ForBindings;
    detail::SharedMesh shared_;
};
using Mesh = BasicMesh<Vec3>;
using Mesh2 = BasicMesh<Vec2>;

/// Where a mesh stands in a scene, and what it counts as. The fields mean what a collider's do.
template <Vector V>
struct BasicPlacement {
    V position{};              ///< Of the mesh's origin.
    V velocity{};              ///< Lengths a second. It moves by this during a tick.
    RotationOf<V> rotation{};  ///< About the mesh's origin.
    EntityId id = no_entity;   ///< What its contacts and events carry.
    std::uint32_t layers = 1;  ///< A bit for each layer that it is on.
    bool wall = true;          ///< If not, it is a target.
    bool rewinds = false;      ///< Whether, as a wall, it is rewound as targets are.
};
using Placement = BasicPlacement<Vec3>;
using Placement2 = BasicPlacement<Vec2>;

}  // namespace deadeye
