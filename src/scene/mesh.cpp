// The public mesh, which is a counted reference to a MeshCore. mesh_build.cpp builds that.

#include "deadeye/mesh.hpp"

#include "math/traps.hpp"
#include "scene/mesh_arrays.hpp"
#include "scene/mesh_core.hpp"

namespace deadeye {
namespace detail {
namespace {

template <Vector V>
Status build_from(SharedMesh& mesh, std::span<const V> vertices, std::span<const std::uint32_t> indices,
                  const MeshOptions& options) {
    const auto vertex = [vertices](std::size_t i) { return widen(vertices[i]); };
    return build_mesh(mesh, {.vertex_count = vertices.size(),
                             .vertex = vertex,
                             .indices = indices,
                             .corners_per_face = V::dimensions,
                             .is_float = std::is_same_v<ScalarOf<V>, float>,
                             .options = options});
}

}  // namespace

void MeshCore::release() {
    const std::uint32_t owners_before = owners->fetch_sub(1, std::memory_order_acq_rel);
    assert(owners_before > 0);
    if (owners_before > 1) return;
    // The core lies in the block, so the block has to leave it before it is freed.
    const Block last_of_it = std::move(memory);
}

SharedMesh::SharedMesh(MeshCore* core) : core_(core) {
    if (core_) core_->retain();
}

SharedMesh::SharedMesh(SharedMesh&& other) noexcept : core_(std::exchange(other.core_, nullptr)) {}

SharedMesh& SharedMesh::operator=(const SharedMesh& other) {
    if (this != &other) *this = SharedMesh(other);
    return *this;
}

SharedMesh& SharedMesh::operator=(SharedMesh&& other) noexcept {
    SharedMesh taken(std::move(other));
    std::swap(core_, taken.core_);
    return *this;
}

SharedMesh::~SharedMesh() {
    if (core_) core_->release();
}

}  // namespace detail

template <Vector V>
Result<BasicMesh<V>> BasicMesh<V>::create(std::span<const V> vertices, std::span<const std::uint32_t> indices,
                                          const MeshOptions& options) {
    DEADEYE_MASK_TRAPS(create(vertices, indices, options));
    Result<BasicMesh> mesh;
    mesh.status = detail::build_from(mesh->shared_, vertices, indices, options);
    return mesh;
}

template <Vector V>
Result<BasicMesh<V>> BasicMesh<V>::create(std::span<const FloatVector> vertices, std::span<const std::uint32_t> indices,
                                          const MeshOptions& options) {
    DEADEYE_MASK_TRAPS(create(vertices, indices, options));
    Result<BasicMesh> mesh;
    mesh.status = detail::build_from(mesh->shared_, vertices, indices, options);
    return mesh;
}

template <Vector V>
std::size_t BasicMesh<V>::face_count() const {
    return core() ? core()->face_count : 0;
}

template <Vector V>
V BasicMesh<V>::low() const {
    return core() ? vec_cast<V>(core()->bounds.low) : V{};
}

template <Vector V>
V BasicMesh<V>::high() const {
    return core() ? vec_cast<V>(core()->bounds.high) : V{};
}

template <Vector V>
std::size_t BasicMesh<V>::bytes() const {
    return core() ? core()->memory.size() : 0;
}

template <Vector V>
std::uint64_t BasicMesh<V>::hash() const {
    return core() ? core()->hash : 0;
}

template class BasicMesh<Vec2>;
template class BasicMesh<Vec3>;

}  // namespace deadeye
